"""The model that is trained on every event, and all that travels with it.

A *bundle* is a folder with the exported model, its manifest, its card and its held-out predictions. It is what a run
keeps in MLflow and what a promotion installs.
"""

import hashlib
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from hearsay.errors import HearsayError
from hearsay.folder import replacing, write_atomically
from hearsay.params import Params
from hearsay.posts.table import VERACITIES, unlabelled
from hearsay.posts.threads import source_posts
from hearsay.scoring.champion import MANIFEST, Manifest, load_predictor
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Predictor, Scores
from hearsay.stories.layout import thread_numbers
from hearsay.training import datasets
from hearsay.training.models import fitter
from hearsay.training.monitoring import drift
from hearsay.training.provenance import files_hash
from hearsay.training.release import card
from hearsay.training.tracking.experiments import Experiment

CARD = "card.md"
HELD_OUT = "held-out.csv"
HELD_OUT_STANCES = "held-out-stances.csv"
TRAINED_ON = "trained-on.txt"

CHANCES = ["rumour", *VERACITIES]
HELD_OUT_COLUMNS = ["thread", "event", "story", *CHANCES, "priority", "verdict"]
CHECKED_THREADS = 300
TOLERANCE = 1e-3


def train_and_export(dataset: datasets.Dataset, params: Params, export: Path) -> None:
    """Train on every row, and keep the ONNX export only if it answers as the Keras network does.

    `export` is a zip file, whose checksums show any later damage.
    """
    fit = fitter(params.experiment.model, dataset.start)
    trained = fit(dataset.threaded, dataset.embeddings, params, params.experiment.seed)
    assert trained.export is not None, "check_run refuses the models that cannot be served"
    with tempfile.TemporaryDirectory() as scratch:
        trained.export(exported := Path(scratch))
        check_export(trained.predictor, load_predictor(exported), dataset, params)
        with replacing(export) as draft, zipfile.ZipFile(draft, "w") as archive:
            for path in sorted(exported.iterdir()):
                archive.write(path, path.name)


def check_export(keras: Predictor, onnx: Predictor, dataset: datasets.Dataset, params: Params) -> None:
    threads = len(source_posts(dataset.threaded))
    rows = (thread_numbers(dataset.threaded) + 1) % max(1, threads // CHECKED_THREADS) == 0
    posts, embeddings = unlabelled(dataset.threaded.filter(rows)), dataset.embeddings[rows]
    wanted, got = (
        judge(posts, embeddings, predictor, params)
        .threads.select(*CHANCES, "priority")
        .cast(pl.Float64)
        .fill_null(-1)
        .to_numpy()
        for predictor in (keras, onnx)
    )
    # The paper's networks vote, so rounding may turn one branch that was all but tied.
    if not (gap := np.sort(np.abs(wanted - got).max(axis=1))[-2:][0]) <= TOLERANCE:
        raise HearsayError(
            f"The ONNX export differs from the Keras model by {gap:.2g}, so it is not registered. "
            "Install the versions in requirements/lock.txt, and run again."
        )


def assemble(bundle: Path, experiment: Experiment, dataset: datasets.Dataset, params: Params) -> Manifest:
    """Complete a folder that holds the exported model. Its version is a hash of the model and its predictions."""
    threaded, start = dataset.threaded, dataset.start
    stances = experiment.scores.stances.join(
        threaded.drop_nulls("stance"), on=["event", "id"], how="semi", nulls_equal=True
    )
    experiment.scores.threads.select(HELD_OUT_COLUMNS).sort("event", "thread").write_csv(
        bundle / HELD_OUT, float_precision=6
    )
    stances.sort("event", "id").write_csv(bundle / HELD_OUT_STANCES)
    (bundle / TRAINED_ON).write_text(
        "\n".join(sorted([*fingerprints(threaded), *(start.fingerprints if start else ())])) + "\n"
    )
    (bundle / drift.FILE).write_bytes(msgspec.json.encode(drift.profile(threaded, dataset.embeddings)))
    version = _version(bundle)
    manifest = Manifest(
        name=params.experiment.model,
        version=version,
        folder=f"verifier-{version}",
        run=experiment.run,
        encoder=dataset.encoder,
        synthetic=experiment.synthetic,
        trained_on={
            "events": sorted({*datasets.event_names(threaded), *(start.events if start else ())}),
            "threads": len(source_posts(threaded)),
            "posts": len(threaded),
            "data": dataset.hash,
            "protocol": params.experiment.protocol,
            "recipe": experiment.recipe,
            **({"started_from": start.title} if start else {}),
        },
        metrics={name: round(value, 4) for name, value in sorted(experiment.metrics.items())},
    )
    (bundle / CARD).write_text(card.render(manifest, params), encoding="utf-8")
    write_atomically(bundle / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    return manifest


def model_files(bundle: Path) -> list[Path]:
    """Those that the version is a hash of."""
    return sorted(path for path in bundle.iterdir() if path.name not in (CARD, MANIFEST))


def is_whole(bundle: Path, manifest: Manifest) -> bool:
    return _version(bundle) == manifest.version


def _version(bundle: Path) -> str:
    return files_hash(*model_files(bundle))[:8]


def held_out_threads(directory: Path) -> pl.DataFrame:
    threads = pl.read_csv((directory / HELD_OUT).read_bytes(), infer_schema=False)
    return threads.cast(dict.fromkeys([*CHANCES, "priority"], pl.Float64))


def held_out_scores(bundle: Path) -> Scores:
    return Scores(held_out_threads(bundle), pl.read_csv((bundle / HELD_OUT_STANCES).read_bytes(), infer_schema=False))


def threads_trained_on(bundle: Path, threaded: pl.DataFrame) -> pl.DataFrame:
    """The event and id of those of these threads that the bundle's model trained on, whatever their event is called."""
    known = set(stored_fingerprints(bundle))
    seen = pl.Series([thread in known for thread in fingerprints(threaded)], dtype=pl.Boolean)
    return source_posts(threaded).filter(seen).select("event", "thread")


def stored_fingerprints(bundle: Path) -> tuple[str, ...]:
    return tuple((bundle / TRAINED_ON).read_text().split())


def fingerprints(threaded: pl.DataFrame) -> list[str]:
    """A hash for each thread. An id alone would not do, since many exports number their rows from 1."""
    posts = source_posts(threaded).select(pl.col("id") + " " + pl.col("time").dt.date().cast(pl.String)).to_series()
    return [hashlib.sha256(post.encode()).hexdigest()[:12] for post in posts]


@contextmanager
def building(directory: Path) -> Iterator[Path]:
    """A draft folder that becomes `directory`, whole and on disk, only if the block ends well."""
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{directory.name}-", dir=directory.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        for path in draft.iterdir():
            with path.open("rb+") as written:
                os.fsync(written.fileno())
        try:
            draft.rename(directory)
        except OSError:
            if not directory.is_dir():  # else another run has just built the same thing
                raise
