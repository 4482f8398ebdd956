"""An analysis cut into partitions of whole events, each of which any worker can do with what it is sent.

Events meet only in the budget of threads, which the caller applies.
"""

from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params import Params, override
from hearsay.salience.model import FILE as SALIENCE
from hearsay.salience.model import load as load_salience
from hearsay.scoring.champion import LOADERS, load_predictor
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.timeline.batch import Detected, detect_in
from hearsay.training.provenance import check_same_code, source_hash

MOST_PARTITIONS = 64  # each is a task, which costs more than a small event does
CODE = ("hearsay.analysis", *LOADERS.values())


class Models(msgspec.Struct, frozen=True):
    """The caller's verifier and salience model, as the names and contents of their files."""

    files: tuple[tuple[str, bytes], ...]
    code: str


def pack(exported: Path, params: Params) -> Models:
    files = [(path.name, path.read_bytes()) for path in sorted(exported.iterdir())]
    return Models((*files, (SALIENCE, load_salience(params.summaries.salient.model).to_bytes())), source_hash(*CODE))


def cut(posts: pl.DataFrame) -> list[slice]:
    """The rows of each partition of a table that is in order of event. Small neighbours go together."""
    starts = np.flatnonzero(posts["event"].is_first_distinct())
    firsts = np.unique(starts * MOST_PARTITIONS // max(len(posts), 1), return_index=True)[1]
    return [slice(*span) for span in pairwise([0, *starts[firsts[1:]].tolist(), len(posts)])]


def detect_partition(posts: pl.DataFrame, models: Models, params: Params) -> Detected:
    return detect_in(posts, override(params, {"summaries.salient.model": str(_unpack(models)[1] / SALIENCE)}))


def judge_partition(threaded: pl.DataFrame, embeddings: Embeddings, models: Models, params: Params) -> Scores:
    return judge(threaded, embeddings, load_predictor(_unpack(models)[1]), params)


def join_scores(parts: list[Scores]) -> Scores:
    return Scores(*map(pl.concat, zip(*parts, strict=True)))


def join_detected(parts: list[Detected]) -> Detected:
    _, usual, moments, timelines, overall = zip(*parts, strict=True)
    windows = {event: window for part in parts for event, window in part.windows.items()}
    return Detected(windows, usual[0], list(chain(*moments)), pl.concat(timelines), list(chain(*overall)))


@lru_cache(maxsize=4)
def _unpack(models: Models) -> tuple[object, Path]:
    """A folder with the files, which lasts as long as the first item is kept."""
    check_same_code(source_hash(*CODE), models.code)
    folder = TemporaryDirectory(prefix="hearsay-")
    for name, content in models.files:
        Path(folder.name, name).write_bytes(content)
    return folder, Path(folder.name)
