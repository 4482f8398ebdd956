"""Settings of the training flows."""

from typing import Annotated

from msgspec import Meta

from hearsay.params.section import Count, Section, Share


class ExperimentParams(Section):
    model: str
    protocol: str
    from_champion: bool
    seed: Annotated[int, Meta(ge=0, lt=2**31)]
    scheduler: str | None


class Validation(Section):
    events: Annotated[int, Meta(ge=2)]
    threads_per_class: Count
    rejected: Share


class Promotion(Section):
    measure: str
    margin: Share
    guards: tuple[str, ...]
    wrongly_cleared: Share
    threads: Count
