"""The models that `--model` names."""

import os
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.params import Params
from hearsay.scoring.scores import Trained
from hearsay.training.verifier.start import Start

Fit = Callable[[pl.DataFrame, Embeddings, Params, int], Trained]

# Modules go by name, so that a run whose folds are all cached never imports TensorFlow.
MODELS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "stories": ("training.verifier.fitting", "fit", {}),
    "majority": ("papers.kochkina.baselines", "fit_majority", {}),
    "random": ("papers.kochkina.baselines", "fit_random", {}),
    "niletmrg": ("papers.kochkina.baselines", "fit_niletmrg", {}),
    "branchlstm": ("papers.kochkina.networks", "fit", {"heads": ("veracity",)}),
    "mtl2-stance": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "stance")}),
    "mtl2-detection": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "detection")}),
    "mtl3": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "stance", "detection")}),
}
WITHOUT_TENSORFLOW = ("papers.kochkina.baselines",)


def check_model(name: str) -> None:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")


def fitter(name: str, start: Start | None = None) -> Fit:
    """Only `stories` can be given a start."""
    check_model(name)
    module, function, settings = MODELS[name]
    if module not in WITHOUT_TENSORFLOW:
        _start_tensorflow()
    return partial(
        getattr(import_module(f"hearsay.{module}"), function), **settings, **({"start": start} if start else {})
    )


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
