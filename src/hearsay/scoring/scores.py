"""What every model is to the rest of hearsay: something that maps unlabelled posts to scores."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Verifier
from hearsay.stories.background import Backgrounds

STANCE_SCHEMA = pl.Schema({"event": pl.String, "id": pl.String, "stance": pl.String})


class Scores(NamedTuple):
    """`threads` has event, thread, rumour and each veracity; `judge` adds story, priority, verdict and reason.

    The predicted veracity is the likeliest, and a thread is predicted to be a rumour from 0.5. A model with no
    detection head leaves `rumour` null, and one with no stance head leaves `stances` empty.
    After the columns of STANCE_SCHEMA, `stances` may have a `confidence`, which orders the evidence.
    """

    threads: pl.DataFrame
    stances: pl.DataFrame


class Predictor(Protocol):
    def predict(
        self, threaded: pl.DataFrame, embeddings: Embeddings, params: Verifier, backgrounds: Backgrounds | None = None
    ) -> Scores:
        """Score a threaded table that has no labels, and says of each post why it is `unjudgeable`, if so."""
        ...


class Trained(NamedTuple):
    """`history` has the figures of each epoch. `export` writes verifier.onnx and verifier.json into a folder."""

    predictor: Predictor
    history: list[dict[str, float]]
    export: Callable[[Path], None] | None = None
