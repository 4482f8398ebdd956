"""The service's limits."""

from hearsay.params.section import Section


class Service(Section):
    pass
