"""Predictions from the networks of Kochkina et al., in which the branches of a thread vote. Needs no TensorFlow."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
import onnxruntime
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import Embeddings
from hearsay.folder import check_format
from hearsay.papers.levels import Forest, by_level, forest_of
from hearsay.posts.table import KEY, STANCES, VERACITIES
from hearsay.posts.threads import source_posts
from hearsay.scoring.scores import STANCE_SCHEMA, Scores

FORMAT = 1
CLASS_COUNTS = {"veracity": len(VERACITIES), "detection": 2, "stance": len(STANCES)}
ROWS_AT_ONCE = 4096

Chances = NDArray[np.floating]  # [row, class]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """verifier.json. verifier.onnx is one step: a post's vector and its parent's state in, its state and heads out."""

    kind: str = "branches"
    hearsay: int = FORMAT
    heads: tuple[str, ...]
    state_width: int


class ExportedNetwork:
    def __init__(self, session: onnxruntime.InferenceSession, settings: Settings) -> None:
        self._session, self._settings = session, settings

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: object) -> Scores:
        forest = forest_of(threaded)
        return vote(threaded, forest, self.chances(forest, embeddings))

    def chances(self, forest: Forest, embeddings: Embeddings) -> dict[str, Chances]:
        """Every head's output at every post. Only the states that the next level needs are kept."""
        heads = self._settings.heads
        chances = {head: np.empty((len(embeddings), CLASS_COUNTS[head]), np.float32) for head in heads}
        levels = by_level(forest, np.arange(len(embeddings)))
        states = np.zeros((1, self._settings.state_width), np.float32)
        for start, end, answered in zip(levels.starts[:-1], levels.starts[1:], levels.answered, strict=True):
            kept = []
            for first in range(start, end, ROWS_AT_ONCE):
                part = slice(first, min(first + ROWS_AT_ONCE, end))
                inputs = {"vectors": embeddings[levels.rows[part]], "parent_state": states[levels.above[part]]}
                state, *outputs = self._session.run(["state", *heads], inputs)
                kept.append(state[: max(0, start + answered - first)].copy())
                for head, output in zip(heads, outputs, strict=True):
                    chances[head][levels.rows[part]] = output
            states = np.concatenate(kept)
        return dict(chances)


def load(exported: Path) -> ExportedNetwork:
    settings = msgspec.json.decode((exported / "verifier.json").read_bytes(), type=Settings)
    check_format(settings.hearsay, f"The model in {exported}", FORMAT)
    session = onnxruntime.InferenceSession(exported / "verifier.onnx", providers=["CPUExecutionProvider"])
    return ExportedNetwork(session, settings)


def vote(threaded: pl.DataFrame, forest: Forest, chances: Mapping[str, Chances]) -> Scores:
    """Scores from each head's output at each post. Veracity and detection are read at the leaves only."""
    shares = {head: _shares(forest, chances[head]) for head in chances if head != "stance"}
    return as_scores(threaded, shares.get("veracity"), shares.get("detection"), chances.get("stance"))


def as_scores(
    threaded: pl.DataFrame, veracity: Chances | None, detection: Chances | None = None, stance: Chances | None = None
) -> Scores:
    """`veracity` and `detection` have a row for each thread, and `stance` for each post."""
    unknown = pl.lit(None, pl.Float64)
    threads = source_posts(threaded).select("event", "thread")
    threads = threads.with_columns(
        rumour=unknown if detection is None else detection[:, 1],
        **{name: unknown if veracity is None else veracity[:, number] for number, name in enumerate(VERACITIES)},
    )
    if stance is None:
        return Scores(threads, STANCE_SCHEMA.to_frame())
    return Scores(threads, threaded.select(KEY).with_columns(stance=pl.Series(STANCES).gather(stance.argmax(1))))


def _shares(forest: Forest, chances: Chances) -> Chances:
    """Each class's share of a thread's votes. The branches' mean output is one more, split vote, to break ties."""
    thread, at_leaves = forest.thread[forest.is_leaf], chances[forest.is_leaf]
    branches = np.bincount(thread)
    votes = np.zeros((len(branches), chances.shape[1]))
    np.add.at(votes, thread, at_leaves / branches[thread, None])
    np.add.at(votes, (thread, at_leaves.argmax(1)), 1)
    return votes / votes.sum(1, keepdims=True)
