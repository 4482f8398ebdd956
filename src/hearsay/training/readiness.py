"""Mistakes in the settings that are refused at once, before a server starts or a post is read."""

from hearsay.errors import InputError
from hearsay.evaluation.outcomes import CLASSES
from hearsay.evaluation.splits import check_protocol
from hearsay.params import Params
from hearsay.timeline.moments import check_choices
from hearsay.training.models import MODELS, check_model

MEASURES = [f"{task}_{name}" for task in CLASSES for name in ("macro_f1", "accuracy")]


def check_train(params: Params) -> None:
    check_model(params.experiment.model)
    check_protocol(params.experiment.protocol)


def check_run(params: Params) -> None:
    check_train(params)
    check_choices(params)
    model = params.experiment.model
    if MODELS[model][0] == "papers.kochkina.baselines":
        raise InputError(f"{model} is a baseline and cannot be served. Use `hearsay train --model {model}`.")
    if MODELS[model][0] == "papers.kochkina.networks" and params.paper.word2vec:
        raise InputError("A model on word2vec features cannot be served. Use `hearsay train`, or unset paper.word2vec.")
    for name in (params.promotion.measure, *params.promotion.guards):
        if name not in MEASURES:
            raise InputError(f"The setting promotion names the measure {name!r}. Choose from: {', '.join(MEASURES)}.")
