"""Tellings, and the graph of those that are alike.

A *telling* is one wording of a claim in one event. Threads that open with copies of a post are one telling, so a copy
never corroborates its original.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.scoring.course import WORD_USE, word_use
from hearsay.stories.layout import Floats, Indices, Layout, numbered
from hearsay.stories.similarity import SMALL_EVENT, Claims, by_meaning, centred, joined, read_claims
from hearsay.stories.terms import NUMERALS

NEIGHBOURS = 100  # the most that a telling is linked to
LEAST_SIMILARITY = 0.08
_FEWEST_TELLINGS, _FEWEST_STORIES = 10, 5  # readable ones, for an event to be company


class Tellings(NamedTuple):
    """Numbered by event, and then by time."""

    of_thread: Indices
    first: Indices  # the row of each one's earliest post
    event: Indices
    story: Indices
    company: NDArray[np.bool_]  # where little else was collected, it means nothing that nobody else tells a story
    seconds: NDArray[np.int64]
    figures: Indices  # the same for those that state the same numbers, and 0 for none
    meaning: Floats  # its sentence vector, less its event's mean
    on_topic: Floats  # its likeness to its event's mean, where the median telling has 1
    word_use: Floats
    graph: sparse.csr_array  # similarities; each is linked to itself, and one that is not readable to no other

    def alone(self, embeddings: Embeddings) -> "Tellings":
        """As if each were the only telling in its event."""
        size = len(self.first)
        graph, company = sparse.eye_array(size, dtype=np.float32, format="csr"), np.zeros(size, bool)
        return self._replace(event=np.arange(size), company=company, meaning=embeddings[self.first], graph=graph)


def find_tellings(
    grouped: pl.DataFrame, embeddings: Embeddings, layout: Layout, keys: list[str], grouping: Grouping
) -> Tellings:
    """`keys` are the posts' copy keys."""
    rows = layout.sources
    if len(rows) > 1:
        rows = rows[grouped[rows].select(pl.arg_sort_by("event", "time", "text")).to_series().to_numpy()]
    events, reasons = (grouped[name].gather(rows).to_list() for name in ("event", "unjudgeable"))
    numbers = numbered(zip(events, reasons, (keys[row] for row in rows), strict=True))
    earliest = np.unique(numbers, return_index=True)[1]
    first, event = rows[earliest], numbered(events)[earliest]
    readable = np.array([reasons[place] is None for place in earliest])
    seconds = grouped["time"].to_numpy()[first].astype("datetime64[s]").astype(np.int64)

    meaning = np.empty_like(embeddings, shape=(len(first), embeddings.shape[1]))
    on_topic, blocks = np.ones(len(first), np.float32), []
    story, company = layout.story[layout.thread[first]], np.zeros(len(first), bool)
    words = np.zeros((len(first), len(WORD_USE)), np.float32)
    for start, end in pairwise(np.searchsorted(event, np.arange(event[-1] + 2))):
        if end - start == 1:
            meaning[start] = embeddings[first[start]]
            blocks.append(sparse.csr_array(np.ones((1, 1), np.float32)))
            continue
        own, known = first[start:end], readable[start:end]
        graph, wording = _linked(read_claims(grouped[own], embeddings[own], known, grouping), known)
        blocks.append(graph)
        words[start:end] = word_use(wording, seconds[start:end])
        company[start:end] = known.sum() >= _FEWEST_TELLINGS and len(set(story[start:end][known])) >= _FEWEST_STORIES
        if known.sum() >= SMALL_EVENT:
            likeness = embeddings[own] @ embeddings[own[known]].mean(0)
            on_topic[start:end] = likeness / max(np.median(likeness[known]), 1e-6)
        meaning[start:end] = centred(embeddings[own], known)  # last, so that a large event's vectors are held once
    stated = (frozenset(NUMERALS.get(word, word) for word in keys[row].split() if _is_number(word)) for row in first)
    figures = numbered([frozenset(), *stated])[1:]
    of_thread, graph = numbers[np.argsort(rows)], joined(blocks)
    return Tellings(of_thread, first, event, story, company, seconds, figures, meaning, on_topic, words, graph)


def _linked(claims: Claims, readable: NDArray[np.bool_]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """One event's graph, and its wording. Its blocks are of like meanings, so that links span the whole event."""
    return claims.nearest(by_meaning(claims.meaning), NEIGHBOURS, LEAST_SIMILARITY, readable), claims.wording


def _is_number(word: str) -> bool:
    return word.isdigit() or word in NUMERALS
