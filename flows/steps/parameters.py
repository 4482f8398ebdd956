"""The parameters of a flow run, as Prefect's page offers them."""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import yaml
from prefect.runtime import deployment

from hearsay.errors import InputError
from hearsay.evaluation.splits import PROTOCOLS
from hearsay.params import Params, override
from hearsay.sources import ReadOptions
from hearsay.training.models import MODELS
from hearsay.zones import zone_named

if TYPE_CHECKING:
    ModelName = str
    ProtocolName = str
else:
    ModelName, ProtocolName = Literal[*MODELS], Literal[*PROTOCOLS]

# Prefect's form has no input for an object, so it may also come as YAML text.
Choices = str | dict[str, Any] | None


def as_mapping(choices: Choices) -> dict[str, Any]:
    with suppress(yaml.YAMLError):
        if isinstance(given := (yaml.safe_load(choices) if isinstance(choices, str) else choices) or {}, dict):
            return given
    raise InputError(f"{choices!r} names no values. Write a line of NAME: VALUE for each, as in `paper.dropout: 0.3`.")


def read_options(reading: Choices) -> ReadOptions:
    given, known = as_mapping(reading), [field.name for field in fields(ReadOptions)]
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"`reading` has no option {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return ReadOptions(**given)


def with_zone(params: Params, reading: ReadOptions) -> Params:
    """The zone of the posts' times is also the one that the report shows."""
    zone_named(reading.timezone)  # so that a mistyped option is not called a setting
    return override(params, {"display.timezone": reading.timezone})


def with_choices(params: Params, model: ModelName | None, protocol: ProtocolName | None, seed: int | None) -> Params:
    return override(params, {"experiment.model": model, "experiment.protocol": protocol, "experiment.seed": seed})


def located(path: Path, folder: Path) -> Path:
    """Whoever starts a deployment has no current folder there, so a relative path starts from the working folder."""
    return folder / path if deployment.id else path
