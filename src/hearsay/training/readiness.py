"""Mistakes in the settings that are refused at once, before a server starts or a post is read."""

from hearsay.errors import InputError
from hearsay.evaluation.comparison import HIGHER_IS_BETTER, MEASURES
from hearsay.evaluation.splits import check_protocol
from hearsay.params import Params
from hearsay.timeline.moments import check_choices
from hearsay.training.models import BASELINE, PAPER_NETWORK, family_of


def check_train(params: Params) -> None:
    family_of(params.experiment.model)
    check_protocol(params.experiment.protocol)


def check_run(params: Params) -> None:
    check_train(params)
    check_choices(params)
    model = params.experiment.model
    if family_of(model) == BASELINE:
        raise InputError(f"{model} is a baseline and cannot be served. Use `hearsay train --model {model}`.")
    if family_of(model) == PAPER_NETWORK and params.paper.word2vec:
        raise InputError("A model on word2vec features cannot be served. Use `hearsay train`, or unset paper.word2vec.")
    rule = params.promotion
    for name, known in [(rule.measure, HIGHER_IS_BETTER), *((guard, MEASURES) for guard in rule.guards)]:
        if name not in known:
            raise InputError(f"The setting promotion names the measure {name!r}. Choose from: {', '.join(known)}.")
