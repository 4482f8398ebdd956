"""The paper's search for a network's sizes."""

from pathlib import Path
from typing import Any

import msgspec

from hearsay import params as settings_file
from hearsay.evaluation.splits import Fold
from hearsay.flows.steps.experimenting import run_experiments, run_folds
from hearsay.flows.steps.parameters import read_options
from hearsay.flows.steps.preparing import combine, features, ingest_with_stored, validate
from hearsay.flows.steps.tasks import log, recorded_flow, retried_step
from hearsay.folder import Folder
from hearsay.papers.kochkina import search, trials
from hearsay.params import Params
from hearsay.params.paper import Sizes
from hearsay.training import tracking
from hearsay.training.datasets import Dataset
from hearsay.training.folds import jobs


@recorded_flow
def tune(
    files: list[Path] | None = None,
    folder: Path = Path(),
    event: str | None = None,
    reading: dict[str, Any] | None = None,
    settings: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Search for a network's sizes, and then run the whole protocol with the best.

    Args:
        files: Posts to train on, beside the fetched data set in the folder's data/.
        folder: The working folder.
        event: The event that trials are scored on. By default Charlie Hebdo, or RumourEval's development set.
        reading: How to read the files: columns, encoding, timezone, day_first.
        settings: Changes to params.yaml, which must name a network, as in {"experiment.model": "mtl3"}.
    """
    home, params = Folder(folder.resolve()), settings_file.load(folder, settings)
    trials.check_tune(params)
    tracking.check_store(home)

    validated = validate(home, combine(ingest_with_stored(home, files or [], read_options(reading), params)), params)
    dataset = features(home, validated, params)
    fold = search.development_fold(dataset.threaded, params.experiment.protocol, event)
    tried = search.search(
        lambda proposals: _score(home, dataset, fold, params, proposals),
        params.reproduction.trials,
        params.reproduction.trials_at_once,
        params.experiment.seed,
    )
    best = min(tried, key=lambda trial: trial.objective)
    [experiment] = run_experiments(home, dataset, [trials.with_sizes(params, best.sizes)], validated.result)
    return experiment.summary() | {
        "trials": msgspec.to_builtins(tried),
        "best": msgspec.to_builtins(best),
        "tuned_on": fold.name,
        "metrics_without_tuning_event": trials.without_event(experiment, dataset.threaded, fold.name),
    }


def _score(folder: Folder, dataset: Dataset, fold: Fold, params: Params, proposals: dict[int, Sizes]) -> list[float]:
    brief = settings_file.override(params, {"paper.epochs": params.reproduction.trial_epochs})
    planned = {sizes: jobs.plan(dataset, fold, trials.with_sizes(brief, sizes)) for sizes in proposals.values()}
    results = dict(zip(planned, run_folds(folder, dataset, list(planned.values())), strict=True))
    objectives = []
    for number, sizes in proposals.items():
        objectives.append(_record(folder, dataset, number, planned[sizes], results[sizes]))
        log.info(f"Trial {number} of {params.reproduction.trials}: {objectives[-1]:.4f} with {trials.spell(sizes)}")
    return objectives


_record = retried_step(trials.record, name="log to MLflow")
