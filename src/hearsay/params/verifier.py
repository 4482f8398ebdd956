"""The default verifier."""

from hearsay.params.section import Positive, Section, Share


class Grouping(Section):
    wording: Share
    hours: Positive
    threshold: Share
    caution: Share


class Verifier(Section):
    grouping: Grouping
