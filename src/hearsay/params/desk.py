"""The desk's settings."""

from hearsay.durations import seconds
from hearsay.params.section import Count, Section, Share


class Alerts(Section):
    top_share: Share
    doubts: Count
    doubted_share: Share
    posts: Count
    stream_share: Share


class Desk(Section):
    retention: str | None
    address: str | None
    alerts: Alerts

    def __post_init__(self) -> None:
        if self.retention is not None:
            seconds(self.retention)
