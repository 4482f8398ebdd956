"""The summaries of Han & Ciravegna (2019): TextRank on a graph of words.

A post with p distinct words adds 1/(p-1) to the edge between each two of them. A word's score is
its PageRank, a post's score is the sum of its words' scores, and the summary is the top K posts.
"""

from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.bags import Bags, bags_of_words
from hearsay.params.summaries import Summaries, TextRank
from hearsay.result import SummaryLine

_MOST_STEPS = 1000
_FIRST_WITH_TEXT = pl.col("index").first().over("text")


def rank(posts: pl.DataFrame, top: int, params: Summaries, shown: list[str]) -> list[SummaryLine]:
    """The best posts, earliest first among equals. As in the paper, copies each take a place and `shown` is unused."""
    texts = posts["text"]
    first = posts.select("text").with_row_index().select(_FIRST_WITH_TEXT).to_series().to_numpy()
    repeats = np.bincount(first, minlength=len(first))
    distinct = np.flatnonzero(repeats)
    scores = np.zeros(len(first))
    bags = bags_of_words(texts.gather(distinct).fill_null(""))
    # Rounding makes equal sums equal in whatever order they were added.
    scores[distinct] = post_scores(bags, repeats[distinct], params.textrank).round(12)
    order = -scores[first]
    last = min(top, len(order)) - 1
    leaders = np.flatnonzero(order <= np.partition(order, last)[last])
    best = (row for row in leaders[np.argsort(order[leaders], kind="stable")].tolist() if (texts[row] or "").strip())
    ids = posts["id"]
    return [{"id": ids[row], "text": texts[row], "copies": 1} for row in islice(best, top)]


def post_scores(bags: Bags, repeats: NDArray[np.intp], params: TextRank) -> NDArray[np.float64]:
    """The score of each text, which was posted `repeats` times.

    The graph is never built. Its matrix is B'SB less the diagonal, where B says which post holds
    which word and S is each post's edge weight, so a step costs p for a post and not p squared.
    """
    from scipy.sparse import csr_array  # slow to import, and the default ranker does without it

    size = len(bags.starts) - 1
    if not size:
        return np.zeros(len(repeats))
    by_word = csr_array((np.ones(len(bags.posts)), bags.posts, bags.starts), shape=(size, len(repeats)))
    by_post = by_word.T
    edge = np.where(bags.sizes > 1, repeats / np.maximum(bags.sizes - 1, 1), 0.0)
    diagonal = by_word @ edge
    degree = by_word @ (edge * (bags.sizes - 1))
    isolated = np.flatnonzero(degree == 0)
    degree[isolated] = np.inf

    scores = np.full(size, 1 / size)
    for _ in range(_MOST_STEPS):
        share = scores / degree
        received = by_word @ (edge * (by_post @ share)) - diagonal * share + scores[isolated].sum() / size
        scores, before = params.damping * received + (1 - params.damping) / size, scores
        if np.abs(scores - before).sum() < size * params.tolerance:
            break
    return by_post @ scores
