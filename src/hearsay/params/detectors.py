"""The detectors' constants."""

from hearsay.params.section import Section


class Detectors(Section):
    pass
