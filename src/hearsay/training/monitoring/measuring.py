"""Measuring the champion in use, and logging that as a run in MLflow."""

from typing import Any

import msgspec
import polars as pl

from hearsay.encoders.encoder import Encoder
from hearsay.folder import Folder, check_format
from hearsay.params import Params
from hearsay.posts.table import unlabelled
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import damaged, find_champion, load_champion
from hearsay.scoring.judge import judge
from hearsay.training import datasets, tracking
from hearsay.training.monitoring import decisions, drift
from hearsay.training.release import bundles

EXPERIMENT = "monitoring"
LATEST_POSTS = 20_000  # enough for a mean and a distribution, and they bound the time


def measure_drift(folder: Folder, posts: pl.DataFrame, encoder: Encoder, params: Params) -> dict[str, float | None]:
    models, manifest = find_champion(folder)
    marked, embeddings = encoder.encode(unlabelled(build_threads(posts.top_k(LATEST_POSTS, by="time"))))
    threads = judge(marked, embeddings, load_champion(folder, params).predictor, params).threads
    trained = None
    try:
        held_out = bundles.held_out_threads(models)
        if (path := models / manifest.folder / drift.FILE).exists():
            trained = msgspec.json.decode(path.read_bytes(), type=drift.Profile)
            check_format(trained.hearsay, str(path), drift.FORMAT)
    except (OSError, msgspec.DecodeError, pl.exceptions.PolarsError) as error:
        raise damaged(models) from error
    of_posts = drift.of_posts(drift.profile(marked, embeddings), trained)
    return {"posts": len(marked), **of_posts, **drift.of_scores(threads, held_out)}


def measure_decisions(scores: pl.DataFrame) -> dict[str, float | None]:
    """Over all the desk's decisions, and where it has had several models, for each as `FIGURE/MODEL`."""
    decided = decisions.when_decided(scores)
    figures = decisions.figures(decided)
    if decided["model"].n_unique() > 1:
        for (model,), own in decided.partition_by("model", as_dict=True).items():
            figures |= {f"{name}/{model}": value for name, value in decisions.figures(own).items()}
    return figures


def record(folder: Folder, posts: pl.DataFrame, figures: dict[str, float | None]) -> dict[str, Any]:
    title, synthetic = find_champion(folder)[1].title, datasets.is_synthetic(posts)
    metrics = {name: value for name, value in figures.items() if value is not None}
    name = f"monitor {title}" + " on synthetic posts" * synthetic
    tags = {"kind": "monitoring", "champion": title, "latest_post": posts["time"].max()}
    return {
        "run": tracking.log_run(folder, EXPERIMENT, name, metrics=metrics, tags=tags),
        "name": name,
        "metrics": metrics,
    }
