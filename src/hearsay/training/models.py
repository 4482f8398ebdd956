"""The models that `--model` names."""

import os
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.params import Params
from hearsay.scoring.scores import Trained
from hearsay.training.verifier.start import Start

Fit = Callable[[pl.DataFrame, Embeddings, Params, int], Trained]


class Family(NamedTuple):
    """Models that one module fits. It goes by name, so that a run whose folds are cached never imports TensorFlow."""

    module: str
    settings: tuple[str, ...]  # those that it and `judge` read. No other setting redoes a fold


VERIFIER = Family("hearsay.training.verifier.fitting", ("verifier",))
PAPER_NETWORK = Family("hearsay.papers.kochkina.networks", ("verifier.grouping", "paper"))
BASELINE = Family("hearsay.papers.kochkina.baselines", ("verifier.grouping", "paper"))

# Each model's family, the function there that fits it, and that function's options.
MODELS: dict[str, tuple[Family, str, dict[str, Any]]] = {
    "stories": (VERIFIER, "fit", {}),
    "majority": (BASELINE, "fit_majority", {}),
    "random": (BASELINE, "fit_random", {}),
    "niletmrg": (BASELINE, "fit_niletmrg", {}),
    "branchlstm": (PAPER_NETWORK, "fit", {"heads": ("veracity",)}),
    "mtl2-stance": (PAPER_NETWORK, "fit", {"heads": ("veracity", "stance")}),
    "mtl2-detection": (PAPER_NETWORK, "fit", {"heads": ("veracity", "detection")}),
    "mtl3": (PAPER_NETWORK, "fit", {"heads": ("veracity", "stance", "detection")}),
}


def family_of(name: str) -> Family:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name][0]


def fitter(name: str, start: Start | None = None) -> Fit:
    """Only `stories` can be given a start."""
    if family_of(name) != BASELINE:
        _start_tensorflow()
    family, function, options = MODELS[name]
    return partial(getattr(import_module(family.module), function), **options, **({"start": start} if start else {}))


@cache
def _start_tensorflow() -> None:
    """As it loads and looks for a GPU it writes to standard error, whatever its log level. Level 0 shows that."""
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
        return
    errors = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        import_module("tensorflow").config.list_physical_devices()
    finally:
        os.dup2(errors, 2)
        os.close(errors)
