"""The summaries of Han & Ciravegna (2019): TextRank on a graph of words.

A post with p distinct words adds 1/(p-1) to the edge between each two of them. A word's score is
its PageRank, a post's score is the sum of its words' scores, and the summary is the top K posts.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.bags import Bags, bags_of_words
from hearsay.params.summaries import Summaries, TextRank
from hearsay.result import SummaryLine

_MOST_STEPS = 1000


def rank(posts: pl.DataFrame, top: int, params: Summaries, shown: list[str]) -> list[SummaryLine]:
    """The best posts, earliest first among equals. As in the paper, copies each take a place and `shown` is unused."""
    posts = (
        posts.lazy()
        .select("id", "text")
        .filter(pl.col("text").str.contains(r"\S"))
        .with_row_index("first")
        .with_columns(pl.col("first").first().over("text"))
        .collect()
    )
    if posts.is_empty():
        return []
    first = posts["first"].to_numpy()
    repeats = np.bincount(first, minlength=len(first))
    distinct = np.flatnonzero(repeats)
    scores = np.zeros(len(first))
    scores[distinct] = post_scores(bags_of_words(posts["text"].gather(distinct)), repeats[distinct], params.textrank)
    # Rounding makes equal sums equal in whatever order they were added.
    order = -scores[first].round(12)
    last = min(top, len(order)) - 1
    leaders = np.flatnonzero(order <= np.partition(order, last)[last])
    best = leaders[np.argsort(order[leaders], kind="stable")[:top]].tolist()
    ids, texts = posts["id"], posts["text"]
    return [{"id": ids[row], "text": texts[row], "copies": 1} for row in best]


def post_scores(bags: Bags, repeats: NDArray[np.intp], params: TextRank) -> NDArray[np.float64]:
    """The score of each text, which was posted `repeats` times.

    The graph is never built. Its matrix is B'SB less the diagonal, where B says which post holds
    which word and S is each post's edge weight, so a step costs p for a post and not p squared.
    """
    posts, words, size = bags.posts, bags.words, len(bags.starts) - 1
    if not size:
        return np.zeros(len(repeats))

    def by_post(of_words: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(posts, of_words[words], len(repeats)).astype(np.float64, copy=False)

    def by_word(of_posts: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(words, of_posts[posts], size).astype(np.float64, copy=False)

    edge = np.where(bags.sizes > 1, repeats / np.maximum(bags.sizes - 1, 1), 0.0)
    diagonal = by_word(edge)
    degree = by_word(edge * (bags.sizes - 1))
    isolated = np.flatnonzero(degree == 0)
    degree[isolated] = np.inf

    scores = np.full(size, 1 / size)
    for _ in range(_MOST_STEPS):
        share = scores / degree
        received = by_word(edge * by_post(share)) - diagonal * share + scores[isolated].sum() / size
        scores, before = params.damping * received + (1 - params.damping) / size, scores
        if np.abs(scores - before).sum() < size * params.tolerance:
            break
    return by_post(scores)
