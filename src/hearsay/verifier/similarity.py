"""How alike two claims are: a dot product of their wording and meaning, faded by the time between them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.params.verifier import Grouping
from hearsay.text import words
from hearsay.verifier.layout import Floats, Indices
from hearsay.verifier.scores import Embeddings

BLOCK = 2500  # the most claims that are compared pair by pair
_LINES = 256
STEM = 5  # letters that are kept of a word
SMALL_EVENT = 20  # threads; below this an event's own mean and word counts are trusted less than half
_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMERALS = {word: str(number) for number, word in enumerate(_SPELT, start=2)}


class Claims(NamedTuple):
    """The first posts of an event's threads, or the means of groups of them."""

    wording: sparse.csr_array
    meaning: Floats
    hours: Floats

    def mixed(self, weights: sparse.csr_array) -> "Claims":
        return Claims(*(weights @ part for part in self))

    def similarities(self, rows: Indices, hours: float) -> Iterator[tuple[Indices, Floats]]:
        """The table of these claims against each other, a few lines at a time, with the numbers of those lines."""
        wording, meaning, times = self.wording[rows], self.meaning[rows], self.hours[rows]
        holders = wording.T.tocsr()
        for start in range(0, len(rows), _LINES):
            lines = np.arange(start, min(start + _LINES, len(rows)))
            alike = (wording[lines] @ holders).toarray() + meaning[lines] @ meaning.T
            yield lines, alike * (1 + np.exp(-np.abs(times[lines, None] - times) / np.float32(hours))) / 2


def read_claims(firsts: pl.DataFrame, vectors: Embeddings, readable: NDArray[np.bool_], grouping: Grouping) -> Claims:
    """One event's claims. Those that are not `readable` are known by their wording alone."""
    meaning = centred(vectors, readable)
    meaning /= np.linalg.norm(meaning, axis=1, keepdims=True).clip(1e-9)
    share = np.where(readable, grouping.wording, 1).astype(np.float32)
    seconds = firsts["time"].dt.epoch("s").to_numpy()
    return Claims(
        sparse.diags_array(np.sqrt(share)) @ _wording(firsts),
        meaning * np.sqrt(1 - share)[:, None],
        ((seconds - seconds[len(seconds) // 2]) / 3600).astype(np.float32),
    )


def centred(vectors: Embeddings, readable: NDArray[np.bool_]) -> Floats:
    """Without what all of an event's posts share, which is its topic."""
    return vectors - vectors[readable].sum(0) / np.float32(readable.sum() + SMALL_EVENT)


def runs(size: int) -> list[Indices]:
    """Consecutive rows in as few blocks as will hold them."""
    return np.array_split(np.arange(size), -(-size // BLOCK))


def _wording(firsts: pl.DataFrame) -> sparse.csr_array:
    """Unit TF-IDF vectors of stems."""
    pairs = (
        firsts.select(row=pl.int_range(pl.len()), stem=words(pl.col("text")))
        .explode("stem")
        .drop_nulls()
        .with_columns(pl.col("stem").replace(NUMERALS).str.head(STEM))
        .unique(maintain_order=True)
    )
    rows, stems = pairs["row"].to_numpy(), pairs["stem"].rank("dense").to_numpy()
    holders = np.bincount(stems, minlength=1)
    weights = np.log((SMALL_EVENT + len(firsts)) / (1 + holders))
    # In a large event a word that only one post uses is noise, and would drown the words that it shares.
    weights[holders == 1] *= max(0.5, np.sqrt(SMALL_EVENT / (SMALL_EVENT + len(firsts))))
    values = weights[stems] / np.sqrt(np.bincount(rows, weights[stems] ** 2))[rows]
    return sparse.csr_array((values.astype(np.float32), (rows, stems)), (len(firsts), len(holders)))
