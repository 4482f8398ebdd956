"""How alike two claims are: a dot product of their wording and meaning, faded by the time between them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.durations import HOUR
from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.stories.background import SMALL_EVENT, Background, topic
from hearsay.stories.layout import Floats, Indices
from hearsay.stories.terms import terms_of

BLOCK = 2500  # the most claims that are compared pair by pair
LINES = 128  # claims that are worked on at once, which bounds the memory on the way
_COMMON = 64


class Claims(NamedTuple):
    """The first posts of an event's threads, or the means of groups of them."""

    wording: sparse.csr_array
    meaning: Floats
    times: Floats  # in units of `grouping.hours`
    fade: float  # the share of their similarity that two lose by being far apart in time

    def mixed(self, weights: sparse.csr_array) -> "Claims":
        return Claims(weights @ self.wording, weights @ self.meaning, weights @ self.times, self.fade)

    def similarities(self, rows: Indices, *, half: bool = False) -> Iterator[tuple[Indices, Floats]]:
        """The table of these claims against each other, a few lines at a time, with the numbers of those lines.

        With `half`, its columns start at the first of those lines.
        """
        wording, times = self.wording[rows], self.times[rows]
        # The commonest words would fill a sparse product, so they join the dense one.
        by_use = np.argsort(-np.bincount(wording.indices, minlength=wording.shape[1]), kind="stable")
        dense = np.hstack([self.meaning[rows], wording[:, by_use[:_COMMON]].toarray()])
        wording = wording[:, by_use[_COMMON:]]
        holders = wording.T.tocsr()
        for start in range(0, len(rows), LINES):
            lines, columns = slice(start, start + LINES), slice(start * half, None)
            alike = dense[lines] @ dense[columns].T + (wording[lines] @ holders).toarray()[:, columns]
            apart = np.abs(times[lines, None] - times[columns]).clip(max=20)  # beyond, exp is slow and changes nothing
            alike *= 1 - self.fade + self.fade * np.exp(-apart)
            yield np.arange(len(rows))[lines], alike

    def nearest(self, blocks: list[Indices], count: int, least: float, linkable: NDArray[np.bool_]) -> sparse.csr_array:
        """Each claim's similarity to itself, and to the most similar others of its block: `count` in all, at most."""
        tables = []
        for rows in blocks:
            parts = []
            for lines, alike in self.similarities(rows):
                alike *= linkable[rows] & linkable[rows[lines], None]
                alike[np.arange(len(lines)), lines] = 2  # ahead of its copies
                if len(rows) > count:
                    alike *= alike > np.partition(alike, -count - 1)[:, -count - 1, None]
                parts.append(sparse.csr_array(alike.clip(max=1) * (alike > least)))
            tables.append(sparse.vstack(parts, "csr"))
        if len(blocks) == 1:
            return tables[0]
        order = np.argsort(np.concatenate(blocks))
        return joined(tables)[order][:, order]


def joined(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    return blocks[0] if len(blocks) == 1 else sparse.block_diag(blocks, "csr")


def read_claims(
    firsts: pl.DataFrame,
    vectors: Embeddings,
    readable: NDArray[np.bool_],
    grouping: Grouping,
    background: Background | None = None,
) -> Claims:
    """One event's claims. Those that are not `readable` are known by their wording alone."""
    share = np.where(readable, grouping.wording, 1).astype(np.float32)
    wording = sparse.diags_array(np.sqrt(share)) @ _wording(firsts, grouping.numbers, background)
    meaning = vectors - topic(firsts, vectors, background)
    meaning *= (np.sqrt(1 - share) / np.linalg.norm(meaning, axis=1).clip(1e-9))[:, None]
    seconds = firsts["time"].dt.epoch("s").to_numpy()
    times = (seconds - seconds[len(seconds) // 2]) / HOUR / grouping.hours
    # Among a few posts, two that say the same thing are one claim however far apart.
    size = background.threads if background else len(firsts)
    return Claims(wording, meaning, times.astype(np.float32), 0.5 * size / (size + SMALL_EVENT))


def centred(vectors: Embeddings, readable: NDArray[np.bool_]) -> Floats:
    """Without what all of an event's posts share, which is its topic."""
    return vectors - vectors[readable].sum(0) / np.float32(readable.sum() + SMALL_EVENT)


def runs(size: int) -> list[Indices]:
    """Consecutive rows in as few blocks as will hold them."""
    return np.array_split(np.arange(size), -(-size // BLOCK))


def by_meaning(meaning: Floats, attempt: int = 0) -> list[Indices]:
    """Blocks of rows with like meanings, by halving along a direction in which they vary much."""
    random, blocks, waiting = np.random.default_rng(attempt), [], [np.arange(len(meaning))]
    while waiting:
        if len(rows := waiting.pop()) <= BLOCK:
            blocks.append(rows)
        else:
            vectors = meaning[rows] - meaning[rows].mean(0)
            direction = random.standard_normal(vectors.shape[1], np.float32) @ vectors.T @ vectors
            waiting += np.array_split(rows[np.argsort(vectors @ direction, kind="stable")], 2)
    return blocks


def _wording(firsts: pl.DataFrame, numbers: float, background: Background | None) -> sparse.csr_array:
    """Unit TF-IDF vectors."""
    held = terms_of(firsts)
    known = held["term"].unique().sort()
    rows, terms = held["row"].to_numpy(), known.search_sorted(held["term"]).to_numpy()
    holders = np.array([background.holders[term] for term in known]) if background else np.bincount(terms)
    size = SMALL_EVENT + (background.threads if background else len(firsts))
    weights = np.log(size / (1 + holders))
    # In a large event a word that only one post uses is noise, and would drown the words that it shares.
    weights[holders == 1] *= max(0.5, np.sqrt(SMALL_EVENT / size))
    weights[known.str.contains(r"^\d+$").arg_true().to_numpy()] *= numbers
    values = weights[terms] / np.sqrt(np.bincount(rows, weights[terms] ** 2))[rows]
    return sparse.csr_array((values.astype(np.float32), (rows, terms)), (len(firsts), max(len(known), 1)))
