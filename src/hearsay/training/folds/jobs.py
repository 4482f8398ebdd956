"""A fold as a piece of work: what it depends on, and where its result is kept."""

import threading
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hearsay.evaluation.splits import Fold
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.scoring.scores import Scores
from hearsay.training.datasets import Dataset
from hearsay.training.folds import FoldResult, run_fold
from hearsay.training.folds.stored_tables import read_tables, write_tables
from hearsay.training.models import family_of
from hearsay.training.provenance import check_same_code, digest, source_hash

FORMAT = 1  # of a stored result

# A fold takes every core and gigabytes of memory, so two on one worker's threads would gain nothing.
_one_at_a_time = threading.Lock()


class Job(msgspec.Struct, frozen=True):
    fold: Fold
    params: Params
    code: str
    key: str

    @property
    def name(self) -> str:
        return f"{self.params.experiment.model} seed {self.params.experiment.seed}, held out {self.fold.name}"


def plan(dataset: Dataset, fold: Fold, params: Params) -> Job:
    """The key covers all that decides the predictions: the data, the start, the split, the settings and the code."""
    code = model_code(params.experiment.model)
    split = [np.packbits(rows).tobytes() for rows in (fold.train, fold.test)]
    key = digest(FORMAT, dataset.hash, dataset.encoder, dataset.started_from, split, settings_used(params), code)
    return Job(fold, params, code, key)


def settings_used(params: Params) -> dict[str, Any]:
    model = params.experiment.model
    sections = {name: attrgetter(name)(params) for name in family_of(model).settings}
    if "paper" in sections and (vectors := Path(params.paper.word2vec or "").expanduser()).is_file():
        sections["word2vec_file"] = f"{vectors.stat().st_size} bytes at {vectors.stat().st_mtime}"
    return {"experiment": {"model": model, "seed": params.experiment.seed}, **msgspec.to_builtins(sections)}


def model_code(model: str) -> str:
    return source_hash("hearsay.training.folds", family_of(model).module)


def compute(dataset: Dataset, job: Job) -> FoldResult:
    """Runs wherever the job was sent."""
    experiment = job.params.experiment
    check_same_code(model_code(experiment.model), job.code)
    with _one_at_a_time:
        return run_fold(
            dataset.threaded, dataset.embeddings, job.fold, experiment.model, job.params, experiment.seed, dataset.start
        )


def result_path(folder: Folder, job: Job) -> Path:
    return folder.cache / "folds" / f"{job.key}.zip"


def store(path: Path, result: FoldResult) -> None:
    history = [{name: float(value) for name, value in epoch.items()} for epoch in result.history]
    fold = {"history": history, "seconds": result.seconds}
    write_tables(path, result.scores._asdict() | {"lone": result.lone, "fold": fold})


def load(path: Path) -> FoldResult:
    parts = read_tables(path)
    return FoldResult(Scores(parts["threads"], parts["stances"]), lone=parts["lone"], **parts["fold"])
