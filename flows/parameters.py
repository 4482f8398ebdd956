"""The choices that Prefect's page offers for a run of `run` or `train`."""

from typing import TYPE_CHECKING, Literal

from hearsay.evaluation.splits import PROTOCOLS
from hearsay.params import Params, override
from hearsay.training.models import MODELS

if TYPE_CHECKING:
    Model = str
    Protocol = str
else:
    Model, Protocol = Literal[*MODELS], Literal[*PROTOCOLS]


def with_choices(params: Params, model: Model | None, protocol: Protocol | None, seed: int | None) -> Params:
    return override(params, {"experiment.model": model, "experiment.protocol": protocol, "experiment.seed": seed})
