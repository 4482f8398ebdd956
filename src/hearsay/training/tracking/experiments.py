"""An experiment as the reviewer meets it in MLflow: one run with the pooled figures, and a child for each fold."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import polars as pl
from mlflow.entities import Run

from hearsay.errors import InputError
from hearsay.evaluation.comparison import Predictions
from hearsay.evaluation.measures import measure
from hearsay.evaluation.outcomes import CLASSES, confusion, outcomes, scored_hash
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.scoring.scores import Scores
from hearsay.training import datasets, markdown, tracking
from hearsay.training.folds import FoldResult, jobs
from hearsay.training.folds.stored_tables import parquet
from hearsay.training.provenance import digest, source_hash, table_hash
from hearsay.training.tracking import views

OUTCOMES = "outcomes.parquet"
SHOWN_AS_TABLE = '[{"path": "outcomes.json", "type": "table"}]'  # MLflow's page shows no Parquet
LONGEST_TAG = 8000  # MLflow's limit
LEGEND = "`FIGURE/EVENT` is a figure on one event. `lone_FIGURE` is on first posts with no replies or author data."


class Experiment(msgspec.Struct, frozen=True):
    """`scores` pools the folds, so each thread in it was judged by a model that never saw its story.

    `recipe` is a hash of the data, the code and the settings, but for the seed.
    """

    run: str
    name: str
    metrics: dict[str, float]
    scores: Scores
    synthetic: bool
    recipe: str

    def summary(self) -> dict[str, Any]:
        """What the commands print."""
        return {"run": self.run, "name": self.name, "synthetic": self.synthetic, "metrics": self.metrics}


def record(
    folder: Folder,
    dataset: datasets.Dataset,
    params: Params,
    folds: Sequence[tuple[jobs.Job, FoldResult]],
    artifacts: Mapping[str, bytes],
    links: Mapping[str, str],
) -> Experiment:
    """Log the experiment, unless the store already has a finished run of exactly these folds."""
    tables = zip(*(result.scores for _, result in folds), strict=True)
    scores = Scores(*(pl.concat(parts, how="diagonal_relaxed") for parts in tables))
    scored = dataset.threaded.join(scores.threads, on=["event", "thread"], how="semi", nulls_equal=True)
    metrics, seconds = measure(*scores, scored), sum(result.seconds for _, result in folds)
    lone = pl.concat([result.lone for _, result in folds], how="diagonal_relaxed")
    lone_figures = markdown.pooled(measure(lone, scores.stances.clear(), scored, intervals=False))
    metrics |= {f"lone_{name}": value for name, value in lone_figures.items()}
    model, protocol, seed = params.experiment.model, params.experiment.protocol, params.experiment.seed
    synthetic = datasets.is_synthetic(dataset.threaded)
    # Another kind of machine may round differently, and then has a run of its own on a shared server.
    key = digest([job.key for job, _ in folds], table_hash(scores.threads), protocol, source_hash(__name__))
    name = f"{model} seed {seed} ({'synthetic, ' * synthetic}{key[:4]})"
    settings = jobs.settings_used(params) | {"experiment.protocol": protocol, "encoder": dataset.encoder}
    settings |= {"started_from": dataset.started_from} if dataset.start else {}
    recipe = digest(dataset.hash, folds[0][0].code, settings | {"experiment": model})

    mlflow_experiment = experiment_name(scored)
    if earlier := tracking.finished_runs(folder, mlflow_experiment, "key", key):
        return Experiment(earlier[0].info.run_id, name, metrics, scores, synthetic, recipe)

    tags = {"model": model, "data": dataset.hash, "code": folds[0][0].code, "synthetic": str(synthetic).lower()}
    with tracking.open_run(folder, mlflow_experiment, name, tags={**tags, "kind": "experiment", "key": key}) as run:
        log_scores(run, name, scores, scored, metrics)
        run.log(params=settings, metrics={"seconds": seconds}, tags={**links, "recipe": recipe}, artifacts=artifacts)
        if histories := {job.fold.name: result.history for job, result in folds if result.history}:
            from hearsay.training.tracking.charts import learning_curves

            run.log(artifacts={"learning-curves.png": learning_curves(histories, name)})
        for job, result in folds:
            held_out = dataset.threaded.filter(job.fold.test)
            # Under the pooled names, an easy event would top any table that is sorted by score.
            own = markdown.pooled(measure(*result.scores, held_out))
            figures = {f"{figure}/{job.fold.name}": value for figure, value in own.items()}
            tracking.log_run(
                folder,
                mlflow_experiment,
                f"held out {job.fold.name}: {name}",
                parent=run.id,
                params=settings | {"fold": job.fold.name},
                metrics=figures | {"seconds": result.seconds},
                tags={**tags, "kind": "fold", "scored": scored_hash(held_out)},
                artifacts=_prediction_files(result.scores),
                history=result.history,
            )
    return Experiment(run.id, name, metrics, scores, synthetic, recipe)


def experiment_name(scored: pl.DataFrame) -> str:
    """The MLflow experiment for runs scored on exactly these posts and labels, so that only like is beside like."""
    return f"{datasets.size_in_words(scored)} ({scored_hash(scored)})"


def log_scores(
    run: tracking.OpenRun, name: str, scores: Scores, scored: pl.DataFrame, metrics: Mapping[str, float]
) -> None:
    """What a trained model and an evaluated champion both log."""
    from hearsay.training.tracking.charts import confusion_matrices  # a cached run is spared matplotlib

    views.save_view(run)
    table = outcomes(*scores, scored)
    matrices = {
        task: {"labels": classes, "predicted": [*classes, None], "counts": confusion(rows, task).astype(int).tolist()}
        for task, classes in CLASSES.items()
        if len(rows := table.filter(task=task))
    }
    note = f"{description(metrics)}\n\nScored on: {datasets.size_in_words(scored)}. {LEGEND}"[:LONGEST_TAG]
    run.log(
        metrics=metrics,
        tags={"scored": scored_hash(scored), "mlflow.note.content": note, "mlflow.loggedArtifacts": SHOWN_AS_TABLE},
        artifacts={
            **_prediction_files(scores),
            OUTCOMES: parquet(table),
            "outcomes.json": msgspec.json.encode({"columns": table.columns, "data": table.rows()}),
            "confusion.json": msgspec.json.encode(matrices),
            **({"confusion.png": confusion_matrices(table, name)} if matrices else {}),
        },
    )


def read_predictions(folder: Folder, run: Run) -> Predictions:
    files = [tracking.read_artifact(folder, run, name) for name in (OUTCOMES, "predictions/threads.parquet")]
    try:
        return Predictions(*(pl.read_parquet(content or b"") for content in files))
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"The run {run.info.run_name} holds no scored predictions, or they are damaged. "
            "Name another from `run`, `train` or `evaluate`."
        ) from error


def description(metrics: Mapping[str, float]) -> str:
    """The figures in Markdown, as MLflow's and Prefect's pages show them."""
    return f"{markdown.beside_baselines(metrics)}\n\n{markdown.by_event(metrics)}"


def _prediction_files(scores: Scores) -> dict[str, bytes]:
    return {f"predictions/{name}.parquet": parquet(table) for name, table in scores._asdict().items()}
