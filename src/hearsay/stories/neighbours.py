"""Each claim's most similar others. Stories are made from this graph, and signals are pooled over it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.posts.text import copy_key
from hearsay.stories.background import Background, Backgrounds
from hearsay.stories.layout import Floats, Indices, source_rows
from hearsay.stories.similarity import ClaimVectors, claim_vectors

BLOCK = 2500  # the most claims that are compared pair by pair
_LINES = 256  # claims that are worked on at once, which bounds the memory on the way
_COMMON = 64


class EventGraph(NamedTuple):
    """One event. Copies of a first post are one claim here, so a copy never corroborates its original."""

    firsts: pl.DataFrame  # in time order, each with its `row` in the table and its thread's `number`
    background: Background | None
    size: int  # of the whole event, in threads
    claim: Indices  # of each first post, numbered in time order
    originals: Indices  # of each claim, its earliest first post
    graph: sparse.csr_array  # similarities between claims, with 1 between each and itself


def event_graphs(
    marked: pl.DataFrame, embeddings: Embeddings, grouping: Grouping, backgrounds: Backgrounds | None = None
) -> Iterator[tuple[EventGraph, ClaimVectors]]:
    """Those of the events that have several threads, or are a part of one that has."""
    rows = source_rows(marked)
    if len(rows) <= 1 and not backgrounds:
        return
    key = copy_key(pl.col("text"))
    firsts = (
        marked[rows]
        .with_columns(
            row=rows, number=np.arange(len(rows)), copy=pl.when(key != "").then(key).otherwise("\n" + pl.col("id"))
        )
        .sort("time", "text", "id")  # ids come last, so that they cannot change what is grouped
    )
    for (event,), own in firsts.partition_by("event", as_dict=True).items():
        background = (backgrounds or {}).get(event)
        if background or len(own) > 1:
            earliest = own.with_row_index("place").select(pl.col("place").first().over("copy")).to_series()
            originals, claim = np.unique(earliest.to_numpy(), return_inverse=True)
            vectors = claim_vectors(own, embeddings[own["row"].to_numpy()], grouping, background).at(originals)
            size = background.threads if background else len(own)
            yield EventGraph(own, background, size, claim, originals, nearest(vectors, grouping)), vectors


def nearest(claims: ClaimVectors, grouping: Grouping) -> sparse.csr_array:
    """A large event is searched twice, in blocks of like meaning and of neighbours in time, and never all with all."""
    size = len(claims.times)
    searches = [np.array_split(np.arange(size), -(-size // BLOCK))]
    if size > BLOCK:
        searches.append(_by_meaning(claims.meaning))
    found = [links for blocks in searches for rows in blocks for links in _links(claims, rows, grouping)]
    first, second, similarity = map(np.concatenate, zip(*found, strict=True))
    once = np.unique(first * size + second, return_index=True)[1]
    first, second, similarity = _strongest(first[once], second[once], similarity[once], grouping.neighbours)
    return sparse.csr_array((similarity.clip(max=1), (first, second)), (size, size))


def _links(claims: ClaimVectors, rows: Indices, grouping: Grouping) -> Iterator[tuple[Indices, Indices, Floats]]:
    wording = claims.wording[rows]
    # The commonest words would fill a sparse product, so they join the dense one.
    by_use = np.argsort(-np.bincount(wording.indices, minlength=wording.shape[1]), kind="stable")
    dense = np.hstack([claims.meaning[rows], wording[:, by_use[:_COMMON]].toarray()])
    wording = wording[:, by_use[_COMMON:]]
    holders = wording.T.tocsr()
    for start in range(0, len(rows), _LINES):
        alike = (wording[start : start + _LINES] @ holders).toarray()
        alike += dense[start : start + _LINES] @ dense.T
        np.fill_diagonal(alike[:, start:], 2)  # ahead of all others
        found = np.flatnonzero(alike > grouping.least)
        first, second = rows[start + found // len(rows)], rows[found % len(rows)]
        yield _strongest(first, second, claims.adjusted(alike.ravel()[found], first, second), grouping.neighbours)


def _strongest(first: Indices, second: Indices, similarity: Floats, count: int) -> tuple[Indices, Indices, Floats]:
    order = np.argsort(first - similarity.astype(np.float64) / 4, kind="stable")
    kept = order[np.arange(len(order)) - np.searchsorted(first[order], first[order]) < count]
    return first[kept], second[kept], similarity[kept]


def _by_meaning(meaning: Floats) -> list[Indices]:
    """Blocks of rows with like meanings, by halving along a direction in which they vary much."""
    random, blocks, waiting = np.random.default_rng(0), [], [np.arange(len(meaning))]
    while waiting:
        if len(rows := waiting.pop()) <= BLOCK:
            blocks.append(rows)
        else:
            vectors = meaning[rows] - meaning[rows].mean(0)
            direction = random.standard_normal(vectors.shape[1], np.float32) @ vectors.T @ vectors
            waiting += np.array_split(rows[np.argsort(vectors @ direction, kind="stable")], 2)
    return blocks
