"""How a claim fares as its event goes on: whether its words stay in use, and who echoes it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearsay.durations import HOUR
from hearsay.stories.layout import Floats

_EVER = 1 << 39
# Seconds from a telling.
SPANS = {"before": (-_EVER, -HOUR // 4), "soon": (HOUR // 4, 2 * HOUR), "late": (2 * HOUR, _EVER)}
_NOW = (-HOUR // 2, HOUR // 2)
WORD_USE = ("pace", "plainness", *(f"{which}_{span}" for span in SPANS for which in ("words", "rarest_word")))

Seconds = NDArray[np.int64]


def word_use(wording: sparse.csr_array, seconds: Seconds) -> Floats:
    """WORD_USE for one event's tellings, in time order. A toll that was wrong, say, soon drops out of use."""
    size, clock = len(seconds), seconds - seconds[0]
    pairs = wording.tocoo()
    telling, word, weights = pairs.row, pairs.col.astype(np.int64), pairs.data**2
    # Each word has a stretch of one line of time to itself, so one search counts all their uses.
    uses = word * 2 * _EVER + clock[telling]

    def counted(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        return _within(uses, span), _within(clock, span)

    overall = np.bincount(word)[word] / size
    others, around = (count - 1 for count in counted(_NOW))
    now = (others + 5 * overall) / (around[telling] + 5)
    columns = [np.log((around + 1) / size), np.bincount(telling, weights * np.log(overall), size)]
    for users, posts in map(counted, SPANS.values()):
        change = np.log((users + 10 * now) / (posts[telling] + 10) / now)
        least = np.ones(size)
        np.minimum.at(least, telling, change)
        columns += [np.bincount(telling, weights * change, size), least]
    return np.column_stack(columns).astype(np.float32)


def echoes(graph: sparse.csr_array, delay: Seconds, tellers: dict[str, Floats]) -> dict[str, Floats]:
    """The closest telling in each span, and the closest of each kind. `delay` has a value for each link."""
    kinds = {"": 1} | {f"_{name}": shares[graph.indices] for name, shares in tellers.items()}
    return {
        f"echo_{span}{kind}": np.maximum.reduceat(in_span * share, graph.indptr[:-1])
        for span, (start, end) in SPANS.items()
        for in_span in [graph.data * ((start <= delay) & (delay < end))]
        for kind, share in kinds.items()
    }


def _within(times: Seconds, span: tuple[int, int]) -> np.ndarray:
    """For each time, how many of them fall in that span from it."""
    order = np.argsort(times)
    start, end = (np.searchsorted(times[order], times[order] + edge) for edge in span)
    counts = np.empty_like(times)
    counts[order] = end - start
    return counts
