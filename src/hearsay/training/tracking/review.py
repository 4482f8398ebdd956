"""The reviewer's two questions: how do two runs differ, and how does the champion do on my posts?"""

from typing import Any

import polars as pl
from mlflow.entities import Run

from hearsay.encoders.cache import CachedEncoder
from hearsay.errors import InputError
from hearsay.evaluation import comparison
from hearsay.evaluation.measures import measure
from hearsay.evaluation.splits import event_name, has_label
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.posts.table import unlabelled
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import find_champion, load_champion
from hearsay.scoring.judge import judge
from hearsay.training import datasets, tracking
from hearsay.training.provenance import table_hash
from hearsay.training.release import bundles
from hearsay.training.tracking import experiments

# The tags that say where a run came from, by what they are about.
ORIGINS = {
    "data": {"data": "posts", "scored": "scored labels", "synthetic": "synthetic"},
    "code": {
        "code": "model's source",
        "mlflow.source.git.commit": "commit",
        "uncommitted_changes": "uncommitted changes",
        "mlflow.source.name": "release",
    },
}


def compare_runs(folder: Folder, first: str, second: str) -> dict[str, Any]:
    """The second run less the first, on the posts that both scored, and all else that differs between them."""
    runs = [tracking.find_run(folder, wanted) for wanted in (first, second)]
    compared = comparison.compare(*(experiments.read_predictions(folder, run) for run in runs))
    seen = [
        f"{run.info.run_name} trained on {count} of the threads that it was scored on."
        for run in runs
        if (count := run.data.tags.get("threads_trained_on", "0")) != "0"
    ]
    differences = {"parameters": _differing(*(run.data.params for run in runs))}
    for about, names in ORIGINS.items():
        differences[about] = _differing(*({names[tag]: run.data.tags.get(tag) for tag in names} for run in runs))
    return {
        "first": _identity(runs[0]),
        "second": _identity(runs[1]),
        "measures": {name: difference._asdict() for name, difference in compared.measures.items()},
        "differences": differences,
        "notes": [*compared.notes, *seen],
    }


def evaluate_champion(folder: Folder, posts: pl.DataFrame, params: Params) -> dict[str, Any]:
    """Score the champion on the labelled events among `posts`, and log the figures beside those of experiments."""
    threaded = build_threads(posts).filter(has_label.any().over("event"))
    if threaded.is_empty():
        raise InputError("The posts have no `rumour`, `veracity` or `stance` label to score against. Add some.")
    champion = load_champion(folder, params)
    scores = judge(*CachedEncoder(folder, params.encoder).encode(unlabelled(threaded)), champion.predictor, params)
    metrics = measure(*scores, threaded)

    models, manifest = find_champion(folder)
    seen = bundles.threads_trained_on(models / manifest.folder, threaded)
    events = sorted(
        {*seen.select(event_name).to_series()} | {*datasets.event_names(threaded)} & {*manifest.trained_on["events"]}
    )
    synthetic = datasets.is_synthetic(threaded)
    name = f"evaluate {manifest.title}" + " on synthetic posts" * synthetic + " (seen in training)" * bool(events)
    tags = {"kind": "evaluation", "model": manifest.name, "data": table_hash(threaded), "threads_trained_on": len(seen)}
    # Figures on what the champion trained on flatter it, so they are never in a table with held-out ones.
    mlflow_experiment = "seen in training: " * bool(events) + experiments.experiment_name(threaded)
    with tracking.open_run(folder, mlflow_experiment, name, tags=tags) as run:
        experiments.log_scores(run, name, scores, threaded, metrics)
        run.log(params={"champion": manifest.title}, tags={"synthetic": str(synthetic).lower()})
    return {
        "run": run.id,
        "name": name,
        "model": manifest.title,
        "synthetic": synthetic,
        "metrics": metrics,
        "trained_on": {"threads": len(seen), "events": events},
    }


def _identity(run: Run) -> dict[str, str]:
    return {"run": run.info.run_id, "name": run.info.run_name}


def _differing(first: dict[str, Any], second: dict[str, Any]) -> dict[str, list[Any]]:
    pairs = {name: [first.get(name), second.get(name)] for name in sorted({*first, *second})}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
