"""What every model is to the rest of hearsay: something that maps unlabelled posts to scores."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Verifier
from hearsay.stories.neighbours import EventGraph

STANCE_SCHEMA = pl.Schema({"event": pl.String, "id": pl.String, "stance": pl.String})


class Scores(NamedTuple):
    """`threads` has event, thread, rumour and each veracity; `judge` adds the rest of THREAD_SCHEMA.

    The predicted veracity is the likeliest, and a thread is predicted to be a rumour from 0.5. A model with no
    detection head leaves `rumour` null, and one with no stance head leaves `stances` empty.
    After the columns of STANCE_SCHEMA, `stances` may have a `confidence`, which orders the evidence.
    """

    threads: pl.DataFrame
    stances: pl.DataFrame


class Predictor(Protocol):
    def predict(
        self, threaded: pl.DataFrame, embeddings: Embeddings, params: Verifier, graphs: list[EventGraph]
    ) -> Scores:
        """Score a threaded table that has no labels. It gives each post's `story`, and says which are `unjudgeable`."""
        ...


class Trained(NamedTuple):
    """`history` has the figures of each epoch. `export` writes verifier.onnx and verifier.json into a folder."""

    predictor: Predictor
    history: list[dict[str, float]]
    export: Callable[[Path], None] | None = None
