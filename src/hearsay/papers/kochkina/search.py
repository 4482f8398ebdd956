"""The search of Kochkina et al. (section 5.1): TPE over the networks' sizes, scored on a development set."""

from collections.abc import Callable, Sequence

import msgspec
import optuna
import polars as pl
from optuna.distributions import CategoricalDistribution, IntDistribution

from hearsay.errors import InputError
from hearsay.evaluation import splits
from hearsay.params.paper import Sizes

SPACE = {
    "lstm_layers": IntDistribution(1, 2),
    "lstm_units": IntDistribution(100, 300, step=100),
    "dense_layers": IntDistribution(1, 4),
    "dense_units": IntDistribution(300, 600, step=100),
    "l2": CategoricalDistribution([1e-4, 1e-3]),
}
DEVELOPMENT_EVENT = "charliehebdo"


class Trial(msgspec.Struct, frozen=True):
    number: int
    sizes: Sizes
    objective: float


def development_fold(threaded: pl.DataFrame, protocol: str, event: str | None) -> splits.Fold:
    """RumourEval's development set, or else one event: by default the paper's, Charlie Hebdo."""
    if protocol == "rumoureval":
        if event is not None:
            raise InputError("RumourEval has a development set of its own. Leave out --event.")
        return splits.by_split(threaded, ("train",), "dev")
    folds = {fold.name: fold for fold in splits.folds(threaded, protocol)}
    if (wanted := event or DEVELOPMENT_EVENT) not in folds:
        raise InputError(
            f"There is no labelled event {wanted} to tune on. Choose with --event from: {', '.join(folds)}."
        )
    return folds[wanted]


def search(
    objectives: Callable[[dict[int, Sizes]], Sequence[float]], trials: int, at_once: int, seed: int
) -> list[Trial]:
    """`objectives` scores a round of numbered proposals.

    The proposals follow from the seed and the scores so far. So a search that was killed needs no state of its own: run
    again, it makes the same proposals, and finds those that it had scored in the cache of folds.
    """
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    done: list[Trial] = []
    while len(done) < trials:
        asked = [study.ask(SPACE) for _ in range(min(at_once, trials - len(done)))]
        proposals = {trial.number + 1: Sizes(**trial.params) for trial in asked}
        for trial, (number, sizes), objective in zip(asked, proposals.items(), objectives(proposals), strict=True):
            study.tell(trial, objective)
            done.append(Trial(number, sizes, objective))
    return done
