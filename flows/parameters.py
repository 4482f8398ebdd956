"""The parameters of a flow run, as Prefect's page offers them."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from prefect.runtime import deployment

from hearsay.evaluation.splits import PROTOCOLS
from hearsay.params import Params, override
from hearsay.training.models import MODELS

if TYPE_CHECKING:
    ModelName = str
    ProtocolName = str
else:
    ModelName, ProtocolName = Literal[*MODELS], Literal[*PROTOCOLS]


def with_choices(params: Params, model: ModelName | None, protocol: ProtocolName | None, seed: int | None) -> Params:
    return override(params, {"experiment.model": model, "experiment.protocol": protocol, "experiment.seed": seed})


def located(path: Path, folder: Path) -> Path:
    """Whoever starts a deployment has no current folder there, so a relative path starts from the working folder."""
    return folder / path if deployment.id else path
