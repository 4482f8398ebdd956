"""Whether a newly trained salience model should replace the one in `models/`.

Beside a model lies a record of what its recipe scored on each event when trained without it.
"""

from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from hearsay.errors import InputError
from hearsay.evaluation.outcomes import interval, resample
from hearsay.evaluation.splits import event_name
from hearsay.folder import write_atomically
from hearsay.salience.features import surface_features
from hearsay.salience.model import FILE, SalienceModel, load
from hearsay.training import salience
from hearsay.training.provenance import files_hash
from hearsay.training.release.gate import Decision

FORMAT = 1
RECORD = "salience.json"
FOLDS = 3
LABELS = {"informative": pl.col("informativeness") == "informative", "rumour": pl.col("rumour")}


class Record(msgspec.Struct, frozen=True):
    model: str  # the hash of the file that it describes
    held_out: dict[str, float]  # the AUC of each "OUTPUT/EVENT"
    hearsay: int = FORMAT


def train(posts: pl.DataFrame, directory: Path) -> None:
    """Write a model of all the labelled posts, and its record."""
    built = salience.build(posts, directory)
    events = posts.sort(pl.col("rumour").is_null(), "event").select(event_name.unique(maintain_order=True)).to_series()
    held_out: dict[str, float] = {}
    for fold in range(FOLDS):
        is_held_out = event_name.is_in(events[fold::FOLDS].to_list())
        with suppress(InputError):  # too few events are left to train on
            held_out |= _scores(salience.fit(posts.filter(~is_held_out)), posts.filter(is_held_out))
    write_atomically(directory / RECORD, msgspec.json.format(msgspec.json.encode(Record(files_hash(built), held_out))))


def read_record(directory: Path) -> Record | None:
    """None unless both files are whole and belong together."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        record = msgspec.json.decode((directory / RECORD).read_bytes(), type=Record)
        if record.hearsay == FORMAT and record.model == files_hash(directory / FILE):
            return record
    return None


def promote_if_better(built: Path, models: Path, posts: pl.DataFrame, margin: float) -> Decision:
    """`built` is the folder that `train` wrote from `posts`."""
    if (decision := _challenge(built, models, posts, margin)).promote:
        for name in (FILE, RECORD):
            write_atomically(models / name, (built / name).read_bytes())
    return decision


def _challenge(built: Path, models: Path, posts: pl.DataFrame, margin: float) -> Decision:
    challenger, record = read_record(built), read_record(models)
    assert challenger is not None
    if challenger.model == files_hash(models / FILE):
        return Decision(record is None, "it is the one in use")
    try:
        champion = load.__wrapped__(str(models / FILE))
    except InputError:
        return Decision(True, "there was no readable one")
    # With no record, the champion is scored on what it may have trained on. That flatters it, so in doubt it stays.
    theirs = _scores(champion, posts) | (record.held_out if record else {})
    gains = np.array([score - theirs[name] for name, score in sorted(challenger.held_out.items())])
    if len(gains) < FOLDS:
        return Decision(False, "there are too few events to compare on")
    low, high = interval(resample(gains) / len(gains))
    figures = f"its mean AUC over events differs by {gains.mean():+.3f} (95% interval {low:+.3f} to {high:+.3f})"
    return Decision(low > 0 and bool(gains.mean() >= margin), figures)


def _scores(model: SalienceModel, posts: pl.DataFrame) -> dict[str, float]:
    scores = {}
    for output, label in LABELS.items():
        labelled = posts.select(event_name, "text", label=label).drop_nulls("label")
        for (event,), own in labelled.partition_by("event", as_dict=True).items():
            if own["label"].n_unique() == 2:
                odds = model.log_odds(surface_features(own["text"]), output)[0]
                scores[f"{output}/{event}"] = round(float(roc_auc_score(own["label"], odds)), 4)
    return scores
