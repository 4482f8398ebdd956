"""What `moments` and `analyse` do when no option says otherwise."""

from typing import Annotated

from msgspec import Meta

from hearsay.durations import seconds
from hearsay.params.section import Count, Section
from hearsay.zones import zone_named


class Moments(Section):
    window: str | None
    detector: str
    ranker: str
    top: Annotated[int, Meta(ge=1, le=1000)]

    def __post_init__(self) -> None:
        if self.window is not None:
            seconds(self.window)


class Budget(Section):
    threads: Count | None
    posts: Count | None


class Places(Section):
    gazetteer: str | None


class Display(Section):
    timezone: str | None

    def __post_init__(self) -> None:
        zone_named(self.timezone)
