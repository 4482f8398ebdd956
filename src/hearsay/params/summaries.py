"""The rankers' constants."""

from typing import Annotated

from msgspec import Meta

from hearsay.params.section import Positive, Section, Share


class TextRank(Section):
    damping: Annotated[float, Meta(gt=0, lt=1)]
    tolerance: Positive


class Salient(Section):
    model: str | None
    alike: Share
    common: Share
    topical: float
    rumour: Share
    copies: float
    reactions: float
    reply: float
    redundancy: float
    chatter: float


class Summaries(Section):
    salient: Salient
    textrank: TextRank
