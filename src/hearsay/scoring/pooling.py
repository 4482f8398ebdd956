"""What the detection and veracity heads see of each telling: behaviour, pooled over similar tellings and over time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from hearsay.durations import HOUR
from hearsay.params.verifier import SignalGroup
from hearsay.posts.table import STANCES
from hearsay.scoring.course import WORD_USE, echoes
from hearsay.scoring.cues import CUES
from hearsay.scoring.reading import COLUMNS, OF_REPLIES, Totals
from hearsay.scoring.signals import ECHOING, SIGNALS
from hearsay.scoring.situations import Situation
from hearsay.scoring.tellings import Tellings
from hearsay.stories.layout import Floats, Indices

# The detection head's pools and columns.
BEHAVIOUR = (
    *((pool, f"source_{cue}") for pool in ("own", "earlier", "later", "hour") for cue in CUES),
    *(("wide", column) for column in (*COLUMNS, "tellings")),
    *((signal.pool, signal.column) for signal in SIGNALS if signal.pool == "course"),
)

_NEAR, _WIDE = (0.2, 0.5), (0.08, 0.35)  # the similarities at which a neighbour starts to count, and counts in full
_FEWEST_REPLIES = 2
# Means are drawn towards the usual as if by this many ordinary posts, and are the usual where nothing is known.
_PRIOR = np.where(OF_REPLIES, 5, 0.1).astype(np.float32)
_PRIOR_REPLIES = 3
_SOURCES, _REPLIES, _VERIFIED = (COLUMNS.index(name) for name in ("source_length", "reply_deny", "source_verified"))
# The column behind each input. One of COLUMNS is a mean less the usual, so it is 0 where nothing is known.
# The others count tellings, so they need company, and some need data on authors.
NAMES = {"behaviour": [column for _, column in BEHAVIOUR], "signals": [signal.column for signal in SIGNALS]}
COUNTED = {name: ~np.isin(columns, COLUMNS) for name, columns in NAMES.items()}
_OF_AUTHORS = {name: COUNTED[name] & ["verified" in column for column in columns] for name, columns in NAMES.items()}


class Pooled(NamedTuple):
    inputs: dict[str, Floats]  # what cannot be known is NaN
    situation: Indices
    related: sparse.csr_array  # each row takes the mean of the tellings on one subject


def pool(totals: Totals, reactions: Floats, tellings: Tellings, usual: Floats) -> Pooled:
    """`usual` is the mean of each of COLUMNS in the training data."""
    inputs, situation, related = _pool_columns(totals, tellings, usual)
    reaction = _with_related(reactions / (reactions[:, -1:] + _PRIOR_REPLIES), related)
    vectors = {"meaning": _with_related(tellings.meaning, related), "reaction": reaction}
    return Pooled(vectors | inputs, situation, related)


def _with_related(vectors: Floats, related: sparse.csr_array) -> Floats:
    sums = related @ vectors
    sums += vectors
    return sums


def _pool_columns(totals: Totals, tellings: Tellings, usual: Floats) -> Pooled:
    """Apart from the vectors, so that the pools are freed before those are made."""
    own = np.column_stack([totals.sums - usual * totals.weights, totals.weights])
    graph = tellings.graph
    near, wide = (((graph.data - start) / (full - start)).clip(0, 1) for start, full in (_NEAR, _WIDE))
    delay = tellings.seconds[graph.indices] - np.repeat(tellings.seconds, np.diff(graph.indptr))
    nearby = _linked(graph, near) @ own
    pools = {
        "own": _means(own, usual, _PRIOR),
        "near": _means(nearby, usual, _PRIOR),
        "wide": _means(_linked(graph, wide) @ own, usual, _PRIOR),
        "earlier": _means(_linked(graph, wide * (delay < 0)) @ own, usual, _PRIOR + 2),
        "later": _means(_linked(graph, wide * (delay > 0)) @ own, usual, _PRIOR + 2),
        "hour": _means(_within_the_hour(own, tellings), usual, _PRIOR),
    }
    tellers = {kind: pools["own"][f"source_{kind}"] + usual[COLUMNS.index(f"source_{kind}")] for kind in ECHOING}
    company, known = tellings.company, nearby[:, len(COLUMNS) :]
    has_replies, has_authors = known[:, _REPLIES] >= _FEWEST_REPLIES, known[:, _VERIFIED] > 0
    pools["course"] = _course(tellings, wide, delay) | echoes(graph, delay, tellers)

    signals = np.column_stack([pools[signal.pool][signal.column] for signal in SIGNALS])
    signals = _averaging(graph, near) @ signals  # tellings of one claim share its veracity
    inputs = {"behaviour": np.column_stack([pools[name][column] for name, column in BEHAVIOUR]), "signals": signals}
    for name in NAMES:
        inputs[name][~company[:, None] & COUNTED[name] | ~has_authors[:, None] & _OF_AUTHORS[name]] = np.nan
    situation = has_replies * Situation.REPLIES + has_authors * Situation.AUTHORS + company * Situation.COMPANY
    return Pooled(inputs, situation, _averaging(graph, wide))


def smoothed(logits: Floats, related: sparse.csr_array, share: float) -> Floats:
    return (1 - share) * logits + share * (related @ logits.reshape(len(logits), -1)).reshape(logits.shape)


def group_of(column: str) -> SignalGroup:
    """The group that an ablation takes a column out with."""
    if column.endswith(STANCES):
        return "stance"
    if "verified" in column or "followers" in column:
        return "accounts"
    return "wording" if column in COLUMNS else "corroboration"


def _means(sums: Floats, usual: Floats, prior: Floats) -> dict[str, Floats]:
    """From sums about the usual and their weights, side by side."""
    excess, weights = sums[:, : len(COLUMNS)], sums[:, len(COLUMNS) :]
    tellings = weights[:, _SOURCES]
    # An account of unknown kind counts as the usual share of a verified one.
    verified = (excess[:, _VERIFIED] + usual[_VERIFIED] * tellings).clip(0)
    means = dict(zip(COLUMNS, (excess / (weights + prior)).T, strict=True))
    return means | {"tellings": np.log1p(tellings), "verified_tellings": np.log1p(verified)}


def _course(tellings: Tellings, weights: Floats, delay: np.ndarray) -> dict[str, Floats]:
    """Where a telling stands in its event, and whether later talk moves towards it, goes on, or changes its numbers."""
    graph, later = tellings.graph, weights * (delay > 0)
    after, before = (
        _by_row(graph, side * graph.data) / (_by_row(graph, side) + 1) for side in (later, weights - later)
    )
    own, other = np.repeat(tellings.figures, np.diff(graph.indptr)), tellings.figures[graph.indices]
    comparable = later * ((own > 0) & (other > 0))
    place = np.arange(len(tellings.event)) - np.searchsorted(tellings.event, tellings.event)
    return {
        "uptake": after - before,
        "lasting": np.log1p(_by_row(graph, weights * (delay > HOUR))),
        "superseded": _by_row(graph, comparable * (own != other)) / (_by_row(graph, comparable) + 1),
        "lateness": (place / np.bincount(tellings.event)[tellings.event]).astype(np.float32),
        "centrality": tellings.on_topic,
        **dict(zip(WORD_USE, tellings.word_use.T, strict=True)),
    }


def _linked(graph: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """The graph with another weight on each link."""
    return sparse.csr_array((weights, graph.indices, graph.indptr), graph.shape)


def _averaging(graph: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    return _linked(graph, weights / np.repeat(_by_row(graph, weights), np.diff(graph.indptr)))


def _by_row(graph: sparse.csr_array, weights: Floats) -> Floats:
    return np.add.reduceat(weights, graph.indptr[:-1])


def _within_the_hour(values: Floats, tellings: Tellings) -> Floats:
    """Sums over the event's tellings of the surrounding hour: rumours come in spells."""
    clock = (tellings.event.astype(np.int64) << 40) + tellings.seconds
    running = np.zeros((len(values) + 1, values.shape[1]))
    np.cumsum(values, axis=0, dtype=np.float64, out=running[1:])
    start, end = np.searchsorted(clock, clock - HOUR // 2), np.searchsorted(clock, clock + HOUR // 2, "right")
    return (running[end] - running[start]).astype(np.float32)
