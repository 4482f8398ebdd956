"""The summaries of Han & Ciravegna (2019): TextRank on a graph of words.

A post with p distinct words adds 1/(p-1) to the edge between each two of them. A word's score is
its PageRank, a post's score is the sum of its words' scores, and the summary is the top K posts.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.params.summaries import Summaries, TextRank
from hearsay.result import SummaryLine
from hearsay.timeline.hashed_words import Indices
from hearsay.timeline.summaries.bags import Bags, bags_of_words, run_starts

_MOST_STEPS = 1000


def rank(
    posts: pl.DataFrame, windows: Indices, top: int, params: Summaries, shown: Mapping[int, list[str]]
) -> list[list[SummaryLine]]:
    """The best posts, earliest first among equals. As in the paper, copies each take a place and `shown` is unused."""
    texts = posts["text"].fill_null("") if posts["text"].has_nulls() else posts["text"]
    bits = int(windows[-1]).bit_length()
    keys = windows.astype(np.uint64) << (64 - bits) | texts.hash().to_numpy() >> bits
    order = keys.argsort()
    starts = run_starts(keys[order])
    distinct, repeats = order[starts[:-1]], starts[1:] - starts[:-1]
    bags, scores = bags_of_words(texts[distinct].to_list()), np.empty(len(posts))
    # Rounding makes equal sums equal in whatever order they were added.
    scores[order] = post_scores(bags, repeats, windows[distinct], params.textrank).round(12).repeat(repeats)

    ids, summaries = posts["id"], []
    for start, stop in pairwise(run_starts(windows).tolist()):
        own = scores[start:stop]
        leaders = start + (own >= np.sort(own)[-top:][0]).nonzero()[0]
        lines: Iterator[SummaryLine] = (
            {"id": ids[row], "text": text, "copies": 1}
            for row in leaders[(-scores[leaders]).argsort(kind="stable")].tolist()
            if (text := texts[row]).strip()
        )
        summaries.append(list(islice(lines, top)))
    return summaries


def post_scores(bags: Bags, repeats: Indices, windows: Indices, params: TextRank) -> NDArray[np.float64]:
    """The score of each text, which was posted `repeats` times in its window. Each window has a graph of its own.

    The graph is never built. Its matrix is B'SB less the diagonal, where B says which post holds
    which word and S is each post's edge weight, so a step costs p for a post and not p squared.
    """
    if not len(bags.posts):
        return np.zeros(len(repeats))
    bags = bags.apart(windows)
    posts, words = bags.posts, bags.words
    bounds = run_starts(windows[posts[bags.starts[:-1]]])
    firsts, sizes = bounds[:-1], bounds[1:] - bounds[:-1]  # of each graph's words
    linked = np.where(bags.sizes > 1, repeats, 0.0)
    edge = params.damping * linked / np.maximum(bags.sizes - 1, 1)
    diagonal, degree = np.bincount(words, edge[posts]), np.bincount(words, linked[posts])
    isolated = params.damping * np.add.reduceat(degree == 0, firsts, dtype=np.intp) / sizes
    degree[degree == 0] = np.inf

    base = 1 / sizes  # what every word of a graph is given, and all that an isolated one has
    jump, enough = (1 - params.damping) * base, sizes * params.tolerance
    scores, moving = base.repeat(sizes), np.ones(len(sizes), np.bool_)
    for _ in range(_MOST_STEPS):
        before, share, base = scores, scores / degree, isolated * base + jump
        scores = base.repeat(sizes) - diagonal * share
        np.add.at(scores, words, (edge * np.bincount(posts, share.take(words), len(edge))).take(posts))
        if len(sizes) > 1:
            scores = np.where(moving.repeat(sizes), scores, before)
        moving = np.add.reduceat(abs(scores - before), firsts) >= enough
        if not moving.any():
            break
    return np.bincount(posts, scores.take(words), len(edge)).astype(float, copy=False)
