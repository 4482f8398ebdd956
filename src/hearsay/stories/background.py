"""What all of an event's first posts have in common, against which a claim stands out."""

import time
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
    readable: np.ndarray = field(default_factory=lambda: np.zeros(2))  # by the English and the multilingual model
    latest: int | None = None  # the second of its newest first post, of those that the clock has reached
    vectors: NDArray[np.float64] = field(default_factory=lambda: np.zeros((2, WIDTH)))
    holders: Counter[str] = field(default_factory=Counter)  # how many first posts hold each term

    def add(self, firsts: pl.DataFrame, vectors: Embeddings, sign: int = 1) -> None:
        """`firsts` are first posts that say whether they are `unjudgeable`. A sign of -1 takes them away."""
        readers, seconds = _readers(firsts), firsts["time"].dt.epoch("s").to_numpy()
        self.latest = max(self.latest or 0, seconds[seconds <= time.time()].max(initial=0).item())
        self.threads += sign * len(firsts)
        self.readable += sign * readers.sum(1)
        self.vectors += sign * readers.astype(np.float64) @ vectors
        for term, count in terms_of(firsts)["term"].value_counts().iter_rows():
            self.holders[term] += sign * count
            if not self.holders[term]:
                del self.holders[term]

    def topic(self) -> Embeddings:
        return _mean(self.vectors, self.readable)


Backgrounds = Mapping[str | None, Background]  # by event


def topics_of(firsts: pl.DataFrame, vectors: Embeddings, background: Background | None) -> Embeddings:
    """For each, the mean of the event's posts that the same model read. One mean for all would leave languages apart.

    With no background, `firsts` are the whole event.
    """
    readers = _readers(firsts)
    totals, counts = (background.vectors, background.readable) if background else (readers @ vectors, readers.sum(1))
    topics = (totals + SMALL_EVENT * _mean(totals, counts)) / (counts[:, None] + SMALL_EVENT)
    return topics.astype(np.float32)[firsts["multilingual"].cast(pl.Int8).to_numpy()]


def _mean(totals: np.ndarray, counts: np.ndarray) -> Embeddings:
    return (totals.sum(0) / (counts.sum() + SMALL_EVENT)).astype(np.float32)


def _readers(firsts: pl.DataFrame) -> NDArray[np.float32]:
    """Which posts the English model has read, and which the multilingual one."""
    multilingual = firsts["multilingual"].to_numpy()
    return np.asarray([~multilingual, multilingual] & firsts["unjudgeable"].is_null().to_numpy(), np.float32)
