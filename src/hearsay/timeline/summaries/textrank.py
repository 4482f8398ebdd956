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
    scores = np.empty(len(posts))
    # Rounding makes equal sums equal in whatever order they were added.
    scored = post_scores(bags_of_words(texts.gather(distinct)), repeats, windows[distinct], params.textrank).round(12)
    scores[order] = scored.repeat(repeats)

    ids, summaries = posts["id"], []
    for start, stop in pairwise(run_starts(windows).tolist()):
        leaders = start + np.flatnonzero(scores[start:stop] >= np.sort(scores[start:stop])[-top:][0])
        lines: Iterator[SummaryLine] = (
            {"id": ids[row], "text": text, "copies": 1}
            for row in leaders[np.argsort(-scores[leaders], kind="stable")].tolist()
            if (text := texts[row]).strip()
        )
        summaries.append(list(islice(lines, top)))
    return summaries


def post_scores(bags: Bags, repeats: Indices, windows: Indices, params: TextRank) -> NDArray[np.float64]:
    """The score of each text, which was posted `repeats` times in its window. Each window has a graph of its own.

    The graph is never built. Its matrix is B'SB less the diagonal, where B says which post holds
    which word and S is each post's edge weight, so a step costs p for a post and not p squared.
    """
    from scipy.sparse import csr_array  # slow to import, and the default ranker does without it

    if not len(bags.posts):
        return np.zeros(len(repeats))
    bags = bags.apart(windows)
    bounds = run_starts(windows[bags.posts[bags.starts[:-1]]])
    firsts, sizes = bounds[:-1], bounds[1:] - bounds[:-1]  # of each graph's words
    by_word = csr_array((np.ones(len(bags.posts)), bags.posts, bags.starts), shape=(bounds[-1], len(repeats)))
    by_post = by_word.T
    edge = params.damping * np.where(bags.sizes > 1, repeats / np.maximum(bags.sizes - 1, 1), 0.0)
    diagonal = by_word @ edge
    degree = by_word @ np.where(bags.sizes > 1, repeats, 0.0)
    isolated = np.add.reduceat(degree == 0, firsts, dtype=np.intp)
    degree[degree == 0] = np.inf

    base = 1 / sizes  # what every word of a graph is given, and all that an isolated one has
    scores, moving = base.repeat(sizes), np.ones(len(sizes), np.bool_)
    settled = scores.copy()
    for _ in range(_MOST_STEPS):
        share, base = scores / degree, (params.damping * isolated * base + (1 - params.damping)) / sizes
        scores, before = by_word @ (edge * (by_post @ share)) - diagonal * share + base.repeat(sizes), scores
        np.copyto(settled, scores, where=moving.repeat(sizes))
        moving &= np.add.reduceat(np.abs(scores - before), firsts) >= sizes * params.tolerance
        if not moving.any():
            break
    return by_post @ settled
