"""How alike two claims are: a dot product of their wording and meaning, faded by the time between them."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.durations import HOUR
from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.stories.background import SMALL_EVENT, Background, topics_of
from hearsay.stories.layout import Floats, Indices, cosines
from hearsay.stories.terms import terms_of

_PAIRS_AT_ONCE = 4096


class ClaimVectors(NamedTuple):
    """First posts of one event, or the means of groups of them."""

    wording: sparse.csr_array
    meaning: Floats
    times: Floats  # in units of `grouping.hours`
    foreign: Floats  # 1 if the multilingual model read it
    fade: float  # the share of their similarity that two lose by being far apart in time
    translated: float  # the share that they gain if only one is foreign, for then they share few terms

    def at(self, rows: Indices) -> "ClaimVectors":
        return ClaimVectors(
            self.wording[rows], self.meaning[rows], self.times[rows], self.foreign[rows], self.fade, self.translated
        )

    def mixed(self, weights: sparse.csr_array) -> "ClaimVectors":
        return self._replace(**{name: weights @ getattr(self, name) for name in self._fields[:4]})

    def adjusted(self, similarity: Floats, first: Indices, second: Indices) -> Floats:
        in_time = 1 - self.fade + self.fade * np.exp(-np.abs(self.times[first] - self.times[second]))
        return similarity * in_time * (1 + self.translated * np.abs(self.foreign[first] - self.foreign[second]))

    def between(self, first: Indices, second: Indices) -> Floats:
        """The similarity of each pair."""
        similarity = cosines(self.meaning, first, self.meaning, second)
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            pairs = slice(start, start + _PAIRS_AT_ONCE)
            similarity[pairs] += (self.wording[first[pairs]] * self.wording[second[pairs]]).sum(1)
        return self.adjusted(similarity, first, second)


def claim_vectors(
    firsts: pl.DataFrame, vectors: Embeddings, grouping: Grouping, background: Background | None
) -> ClaimVectors:
    """Of unit length, and without the event's topic. A post that no encoder reads is known by its wording alone."""
    size = background.threads if background else len(firsts)
    share = np.where(firsts["unjudgeable"].is_null().to_numpy(), grouping.wording, 1).astype(np.float32)
    wording = sparse.diags_array(np.sqrt(share)) @ _wording(firsts, grouping.numbers, background, size)
    meaning = vectors - topics_of(firsts, vectors, background)
    meaning *= (np.sqrt(1 - share) / np.linalg.norm(meaning, axis=1).clip(1e-9))[:, None]
    seconds = firsts["time"].dt.epoch("s").to_numpy()
    times = (seconds - seconds[len(seconds) // 2]) / HOUR / grouping.hours
    # Among a few posts, two that say the same thing are one claim however far apart.
    fade = grouping.fade * size / (size + SMALL_EVENT)
    foreign = np.asarray(firsts["multilingual"], np.float32)
    return ClaimVectors(wording, meaning, np.asarray(times, np.float32), foreign, fade, grouping.translated)


def _wording(firsts: pl.DataFrame, numbers: float, background: Background | None, size: int) -> sparse.csr_array:
    """Unit TF-IDF vectors."""
    held = terms_of(firsts)
    known = held["term"].unique().sort()
    rows, terms = held["row"].to_numpy(), known.search_sorted(held["term"]).to_numpy()
    holders = np.array([background.holders[term] for term in known]) if background else np.bincount(terms)
    weights = np.log((SMALL_EVENT + size) / (1 + holders))
    # In a large event a word that only one post uses is noise, and would drown the words that it shares.
    weights[holders == 1] *= max(0.5, np.sqrt(SMALL_EVENT / (SMALL_EVENT + size)))
    weights[known.str.contains(r"^\d+$").to_numpy()] *= numbers
    weights[known.str.contains("/").to_numpy() & (holders == 1)] = 0
    values = weights[terms] / np.sqrt(np.bincount(rows, weights[terms] ** 2))[rows].clip(1e-9)
    return sparse.csr_array((values.astype(np.float32), (rows, terms)), (len(firsts), max(len(known), 1)))
