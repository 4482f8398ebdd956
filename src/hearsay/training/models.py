"""The models that `--model` names."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.params import Params
from hearsay.scoring.scores import Trained

Fit = Callable[[pl.DataFrame, Embeddings, Params, int], Trained]

# Modules go by name, so that a run whose folds are all cached never imports TensorFlow.
MODELS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "stories": ("training.verifier.network", "fit", {}),
    "majority": ("papers.kochkina.baselines", "fit_majority", {}),
    "random": ("papers.kochkina.baselines", "fit_random", {}),
    "niletmrg": ("papers.kochkina.baselines", "fit_niletmrg", {}),
    "branchlstm": ("papers.kochkina.networks", "fit", {"heads": ("veracity",)}),
    "mtl2-stance": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "stance")}),
    "mtl2-detection": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "detection")}),
    "mtl3": ("papers.kochkina.networks", "fit", {"heads": ("veracity", "stance", "detection")}),
}


def check_model(name: str) -> None:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")


def fitter(name: str) -> Fit:
    check_model(name)
    module, function, settings = MODELS[name]
    return partial(getattr(import_module(f"hearsay.{module}"), function), **settings)
