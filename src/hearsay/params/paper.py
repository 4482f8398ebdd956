"""The networks of Kochkina et al."""

from hearsay.params.section import Section


class Paper(Section):
    pass
