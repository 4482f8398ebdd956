"""The rankers' constants."""

from typing import Annotated

from msgspec import Meta

from hearsay.params.section import Positive, Section


class TextRank(Section):
    damping: Annotated[float, Meta(gt=0, lt=1)]
    tolerance: Positive


class Summaries(Section):
    textrank: TextRank
