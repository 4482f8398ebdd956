"""The distinct first posts of a table, and which of them are alike. Each is scored once, whatever its copies."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.stories.background import SMALL_EVENT, topics_of
from hearsay.stories.layout import Floats, Indices, source_rows
from hearsay.stories.neighbours import EventGraph


class Claims(NamedTuple):
    rows: Indices  # of each claim, its earliest post in the table
    of_thread: Indices
    event_size: NDArray[np.int64]  # in threads
    centred: Floats  # its sentence vector, less its event's topic
    on_topic: Floats  # its likeness to that topic, where the mean post has 1
    weights: sparse.csr_array  # the root of their similarity. Each is linked to itself, and an unread one to no other

    def total(self, values: np.ndarray) -> Floats:
        """For each claim, the weighted sum over itself and the claims that are like it."""
        return self.weights @ values

    def mean(self, values: np.ndarray) -> Floats:
        return self.total(values) / self.total(np.ones((len(self.rows), 1), np.float32))


def find_claims(marked: pl.DataFrame, embeddings: Embeddings, graphs: Iterable[EventGraph]) -> Claims:
    rows = source_rows(marked)
    original, sizes, centred = np.arange(len(rows)), np.ones(len(rows), np.int64), embeddings[rows]
    on_topic = np.ones(len(rows), np.float32)
    links = [(original.copy(), original.copy(), np.ones(len(rows), np.float32))]
    for event in graphs:
        threads, readable = event.firsts["number"].to_numpy(), event.firsts["unjudgeable"].is_null().to_numpy()
        own, readable, graph = threads[event.originals], readable[event.originals], event.graph.tocoo()
        original[threads], sizes[threads] = own[event.claim], event.size
        topics = topics_of(event.firsts, centred[threads], event.background)
        if event.size >= SMALL_EVENT:
            on_topic[threads] = np.vecdot(centred[threads], topics) / np.vecdot(topics, topics).clip(1e-9)
        centred[threads] -= topics
        kept = readable[graph.row] & readable[graph.col] & (graph.row != graph.col)
        links.append((own[graph.row[kept]], own[graph.col[kept]], graph.data[kept]))
    first, second, similarity = map(np.concatenate, zip(*links, strict=True))
    distinct, of_thread = np.unique(original, return_inverse=True)
    kept = original[first] == first
    graph = sparse.csr_array((np.sqrt(similarity[kept]), (of_thread[first[kept]], of_thread[second[kept]])))
    return Claims(rows[distinct], of_thread, sizes[distinct], centred[distinct], on_topic[distinct], graph)
