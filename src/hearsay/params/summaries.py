"""The rankers' constants."""

from hearsay.params.section import Section


class Summaries(Section):
    pass
