"""What all of an event's first posts have in common, against which a claim stands out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import WIDTH, Embeddings
from hearsay.stories.terms import terms_of

SMALL_EVENT = 20  # threads; below this an event's own topic and word counts are trusted less than half


@dataclass
class Background:
    """It holds only sums, so threads can come and go, and a part of an event is read as if in the whole."""

    threads: int = 0
    readable: int = 0
    vectors: NDArray[np.float64] = field(default_factory=lambda: np.zeros(WIDTH))
    holders: Counter[str] = field(default_factory=Counter)  # how many first posts hold each term

    def add(self, firsts: pl.DataFrame, vectors: Embeddings, sign: int = 1) -> None:
        """`firsts` are first posts that say whether they are `unjudgeable`. A sign of -1 takes them away."""
        readable = firsts["unjudgeable"].is_null().to_numpy()
        self.threads += sign * len(firsts)
        self.readable += sign * int(readable.sum())
        self.vectors += sign * vectors[readable].sum(0, np.float64)
        for term, count in terms_of(firsts)["term"].value_counts().iter_rows():
            self.holders[term] += sign * count
            if not self.holders[term]:
                del self.holders[term]


Backgrounds = Mapping[str | None, Background]  # by event


def topic(firsts: pl.DataFrame, vectors: Embeddings, background: Background | None) -> Embeddings:
    """The mean vector of the event. With no background, `firsts` are all of it."""
    readable = firsts["unjudgeable"].is_null().to_numpy()
    total, count = (background.vectors, background.readable) if background else (readable @ vectors, readable.sum())
    return (total / (count + SMALL_EVENT)).astype(np.float32)
