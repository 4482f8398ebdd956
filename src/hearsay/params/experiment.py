"""What is trained, on what data, and when it is promoted."""

from hearsay.params.section import Section


class Experiment(Section):
    pass


class Validation(Section):
    pass


class Promotion(Section):
    pass
