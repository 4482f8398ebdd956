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


def rank(posts: pl.DataFrame, top: int, params: Summaries, shown: list[str]) -> list[SummaryLine]:
    """The best posts, earliest first among equals. As in the paper, copies each take a place and `shown` is unused."""
    ids, texts = posts["id"], posts["text"]
    texts = texts.fill_null("") if texts.has_nulls() else texts
    _, firsts, copy_of, repeats = np.unique_all(texts.hash().to_numpy())
    # Rounding makes equal sums equal in whatever order they were added.
    scores = post_scores(bags_of_words(texts.gather(firsts)), repeats, params.textrank).round(12)[copy_of]
    leaders = np.flatnonzero(scores >= np.sort(scores)[-top:][0])
    best = (row for row in leaders[np.argsort(-scores[leaders], kind="stable")].tolist() if texts[row].strip())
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
