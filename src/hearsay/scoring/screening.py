"""In a large event, the encoder reads in full the posts that matter, and the others get static vectors.

It first reads the most repeated posts, those with words of doubt, and some at random. Static vectors fitted to those
let the network screen the rest. The encoder then reads the most suspect and doubting, and the fit is made again.
"""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import PROGRESS, WIDTH, Embeddings, Encoded, Encoder, prepare
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL
from hearsay.posts.cues import bare_opening, has_cue
from hearsay.posts.table import STANCES
from hearsay.scoring import signals
from hearsay.scoring.exports import run
from hearsay.scoring.scores import Predictor
from hearsay.scoring.story_model import StoryModel

_POOL = ["event", "multilingual"]
_SAVING = 2  # rougher vectors are worth it only for an event that has this multiple of its budget
_FIRST_ROUND = 0.4  # of the posts that are read in full
_CONVERSATION = 4  # posts in a thread
_SURE_REACH = 20  # a post with this many reposts and copies is ahead of all that are drawn at random

Read = Callable[[pl.DataFrame], Embeddings]


def encode_screened(threaded: pl.DataFrame, encoder: Encoder, predictor: Predictor) -> Encoded:
    """As `encoder.encode`. A post that starts a conversation is read in full, as is all that a model cannot screen."""
    if not (isinstance(predictor, StoryModel) and "worth" in predictor.settings.heads):
        return encoder.encode(threaded)
    in_full = encoder.params.in_full
    if len(threaded) <= _SAVING * in_full.posts or in_full.share == 1:
        return encoder.encode(threaded)
    marked, row = encoder.mark(threaded), pl.col("row")
    screened = (
        marked.with_row_index("row")
        .filter((pl.col("depth") > 0) | (pl.len().over("event", "thread") < _CONVERSATION))
        .pipe(lambda posts: posts.with_columns(prepared=pl.Series(prepare(posts["text"]), dtype=pl.String)))
        .with_columns(
            original=row.first().over(*_POOL, "prepared"), reach=(1 + pl.col("reposts")).sum().over(*_POOL, "prepared")
        )
        .filter((row == pl.col("original")).sum().over(_POOL) > _SAVING * in_full.posts)
    )
    pools = screened.filter(row == pl.col("original")).partition_by(_POOL)
    budgets = [max(in_full.posts, round(in_full.share * len(pool))) for pool in pools]
    others = np.setdiff1d(np.arange(len(marked)), screened["row"].to_numpy(), assume_unique=True)

    read = _reader(encoder, total=len(others) + sum(budgets))
    embeddings = np.empty((len(marked), WIDTH), np.float32)
    embeddings[others] = read(marked[others])
    for pool, budget in zip(pools, budgets, strict=True):
        embeddings[pool["row"].to_numpy()] = _screen(pool, budget, read, encoder.params.folder, predictor)
    copies = screened.filter(row != pl.col("original"))
    embeddings[copies["row"].to_numpy()] = embeddings[copies["original"].to_numpy()]
    return Encoded(marked, embeddings)


def _screen(pool: pl.DataFrame, budget: int, read: Read, folder: str | None, model: StoryModel) -> Embeddings:
    """The vectors of one event's distinct posts in one encoder's languages."""
    from hearsay.encoders.estimates import Estimator

    estimator = Estimator(MULTILINGUAL if pool["multilingual"][0] else ENGLISH, folder, pool["prepared"].to_list())
    doubts = has_cue(bare_opening(pl.col("text")), "refuting", "rumour").fill_null(False)
    claim = pool.select(doubts + pl.col("reach").log(_SURE_REACH)).to_series().to_numpy()
    first = _highest(claim + np.random.default_rng(0).random(len(pool)), int(np.ceil(_FIRST_ROUND * budget)))
    vectors = read(pool[first])

    estimated = signals.of_posts(pool.with_columns(depth=0), estimator.estimate(first, vectors))
    outputs = run(model.network, model.settings.inputs, estimated, np.arange(len(pool)))
    deny, query = (outputs["stance"][:, STANCES.index(stance)] for stance in ("deny", "query"))
    suspect = outputs["worth"][:, 2] * (pool["depth"] == 0).to_numpy()
    reach = pool["reach"].to_numpy()
    concern = (suspect + deny + query / 2) * np.log2(1 + reach) + (reach >= _SURE_REACH)
    concern[first] = -1
    second = _highest(concern, budget - len(first))
    del estimated
    return estimator.estimate(np.r_[first, second], np.r_[vectors, read(pool[second])])


def _highest(values: np.ndarray, count: int) -> NDArray[np.int64]:
    return np.argsort(-values, kind="stable")[:count]


def _reader(encoder: Encoder, total: int) -> Read:
    """The encoder, with one count of progress over all its calls."""
    progress, before = PROGRESS.get(), 0

    def read(posts: pl.DataFrame) -> Embeddings:
        nonlocal before
        vectors = encoder.encode(posts, progress and (lambda done, _: progress(before + done, total))).embeddings
        before += len(posts)
        return vectors

    return read
