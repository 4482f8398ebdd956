"""How fact-checks and statements are matched, and fetched."""

from hearsay.params.section import Count, Positive, Section, Share


class EvidenceParams(Section):
    trusted: tuple[str | int, ...]
    accept: Share
    settle: Share
    statement_hours: Positive
    megabytes: Positive
    seconds: Positive
    pages: Count
