"""The default verifier."""

from hearsay.params.section import Section


class Verifier(Section):
    pass
