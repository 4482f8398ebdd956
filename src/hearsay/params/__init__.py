"""params.yaml as typed, frozen settings."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from hearsay.errors import InputError
from hearsay.folder import check_format, shipped
from hearsay.params import migrations
from hearsay.params.analysis import Budget, Display, Moments, Places
from hearsay.params.desk import Desk
from hearsay.params.detectors import Detectors, Live
from hearsay.params.encoder import EncoderParams
from hearsay.params.evidence import EvidenceParams
from hearsay.params.experiment import ExperimentParams, Promotion, Validation
from hearsay.params.paper import Paper, Reproduction
from hearsay.params.section import Section
from hearsay.params.service import Service
from hearsay.params.summaries import Summaries
from hearsay.params.verifier import Verifier


class Params(Section):
    hearsay: int
    moments: Moments
    analysis: Budget
    display: Display
    places: Places
    detectors: Detectors
    live: Live
    summaries: Summaries
    encoder: EncoderParams
    evidence: EvidenceParams
    experiment: ExperimentParams
    validation: Validation
    promotion: Promotion
    verifier: Verifier
    paper: Paper
    reproduction: Reproduction
    desk: Desk
    service: Service


def load(root: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Params:
    """The shipped settings, then those of the folder `root`, then `overrides`, such as {"moments.top": 5}."""
    written = _read(root / "params.yaml") if root is not None else {}
    if root is not None and isinstance(gazetteer := written.get("places.gazetteer"), str) and gazetteer:
        written["places.gazetteer"] = str((root / Path(gazetteer).expanduser()).resolve())
    return override(_typed(_changed(_defaults(), written)), overrides or {})


def override(params: Params, overrides: Mapping[str, Any]) -> Params:
    """`params` with other values under dotted names. None stands for an option that was not given."""
    given = {name: value for name, value in overrides.items() if value is not None}
    if not given:
        return params
    return _typed(
        _changed(msgspec.to_builtins(params), migrations.without_removed(dotted(given), "the settings given"))
    )


def dotted(settings: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """{"moments": {"top": 5}} as {"moments.top": 5}."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        name = f"{prefix}{key}"
        flat |= dotted(value, f"{name}.") if isinstance(value, dict) and value else {name: value}
    return flat


def _read(path: Path) -> dict[str, Any]:
    """What a working folder's file changes, in today's format. A file that names no format has the first."""
    if not (path.is_file() and is_ours(written := _parse(path))):
        return {}
    found = written.pop("hearsay", 1)
    if (found := int(found) if str(found).isdecimal() else found) != 1:  # it may be in quotes
        check_format(found, str(path), migrations.FORMAT)
    changes = migrations.without_removed(dotted(written), str(path))
    return migrations.without_old_defaults(changes, str(path)) if found == 1 else changes


def _changed(settings: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    for name, value in changes.items():
        for key in reversed(name.split(".")):
            value = {key: value}
        settings = _merge(settings, value)
    return settings


def is_ours(written: Any) -> bool:
    """Many projects keep a params.yaml. Ours has the key `hearsay`, or most of its sections are ours, typos allowed."""
    if not isinstance(written, dict):
        return False
    known = sum(bool(get_close_matches(str(key), [*_defaults(), *migrations.REMOVED], cutoff=0.8)) for key in written)
    return "hearsay" in written or 2 * known > len(written)


@cache
def _defaults() -> dict[str, Any]:
    return _parse(shipped("params.yaml"))


def _parse(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}. Correct it.") from error


def _merge(settings: dict[str, Any], changes: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    merged = dict(settings)
    for key, value in changes.items():
        if key not in settings:
            near = get_close_matches(str(key), settings, n=1)
            remedy = f"Did you mean {prefix}{near[0]}?" if near else f"Choose from: {', '.join(settings)}."
            raise InputError(f"There is no setting {prefix}{key} in params.yaml. {remedy}")
        if isinstance(settings[key], dict) and isinstance(value, dict | None):
            value = _merge(settings[key], value or {}, f"{prefix}{key}.")
        merged[key] = value
    return merged


def _typed(settings: dict[str, Any]) -> Params:
    try:
        return msgspec.convert(settings, Params, strict=False)  # YAML reads 1e-3 as text
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise InputError(
            f"The setting {name.rstrip('`') or 'in params.yaml'} is wrong: {problem.rstrip('.')}."
        ) from error
