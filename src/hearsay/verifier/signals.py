"""What the detection and veracity heads see of each telling: behaviour, pooled over similar tellings and over time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from hearsay.params.verifier import SignalGroup
from hearsay.posts import STANCES
from hearsay.verifier.layout import Floats, Indices
from hearsay.verifier.reading import COLUMNS, OF_REPLIES, Totals
from hearsay.verifier.tellings import Tellings


class Signal(NamedTuple):
    """One input of the veracity head. Training sets how much it counts, and cannot turn its direction."""

    pool: str
    column: str
    doubtful: bool  # whether more of it speaks against the claim
    more: str  # in plain words, when there is more of it than usual
    less: str


def _signal(pool: str, column: str, doubtful: bool, subject: str) -> Signal:
    return Signal(pool, column, doubtful, f"{subject} more than usual", f"{subject} less than usual")


SIGNALS = (
    _signal("near", "reply_deny", True, "Replies deny it"),
    _signal("wide", "reply_deny", True, "Replies deny related claims"),
    _signal("near", "reply_query", True, "Replies question it"),
    _signal("near", "reply_support", False, "Replies support it"),
    _signal("near", "reply_correcting", True, "Replies call it fake or wrong"),
    _signal("near", "reply_negating", True, "Replies use words such as 'not' and 'never'"),
    _signal("near", "reply_hedge", True, "Replies hedge"),
    _signal("near", "reply_sourcing", True, "Replies ask about its source"),
    _signal("near", "source_hedge", True, "Posts that make the claim hedge"),
    _signal("near", "source_correcting", True, "Posts about the claim correct it"),
    _signal("later", "source_correcting", True, "Later posts on the subject issue corrections"),
    _signal("near", "source_negating", True, "Posts about the claim use words such as 'not' and 'never'"),
    _signal("near", "source_question", True, "The claim is put as a question"),
    _signal("near", "source_confirming", False, "Posts about the claim speak of confirmation"),
    _signal("near", "source_verified", False, "It comes from verified accounts"),
    _signal("near", "source_followers", False, "It comes from widely followed accounts"),
    _signal("near", "tellings", False, "Others tell it in their own words"),
    _signal("near", "verified_tellings", False, "Verified accounts tell it in their own words"),
)
POOLED = (*COLUMNS, "tellings", "replies", "verified_tellings")
DETECTION_POOLS = ("own", "wide", "hour")
# Verdicts and calibration are learnt apart for each mix of these, whose bits make a telling's *situation*.
KNOWN = ("replies", "authors", "company")
SITUATIONS = 2 ** len(KNOWN)

_NEAR, _WIDE = (0.2, 0.5), (0.08, 0.35)  # the similarities at which a neighbour starts to count, and counts in full
_HOUR = 3600
_FEWEST_REPLIES, _FEWEST_TELLINGS = 2, 10
# Means are drawn towards the usual as if by this many ordinary posts, and are the usual where nothing is known.
_PRIOR = np.where(OF_REPLIES, 5, 0.1).astype(np.float32)
_SOURCES, _REPLIES, _VERIFIED = (COLUMNS.index(name) for name in ("source_length", "reply_length", "source_verified"))
_PLACES = [(signal.pool, POOLED.index(signal.column)) for signal in SIGNALS]


class Pooled(NamedTuple):
    inputs: dict[str, Floats]
    situation: Indices


def pool(totals: Totals, tellings: Tellings, usual: Floats) -> Pooled:
    """`usual` is the mean of each of COLUMNS in the training data."""
    own = np.column_stack([totals.sums - usual * totals.weights, totals.weights])
    graph = tellings.graph
    near, wide = (((graph.data - start) / (full - start)).clip(0, 1) for start, full in (_NEAR, _WIDE))
    is_later = tellings.seconds[graph.indices] > np.repeat(tellings.seconds, np.diff(graph.indptr))
    near, wide, later = (
        sparse.csr_array((data, graph.indices, graph.indptr), graph.shape) for data in (near, wide, wide * is_later)
    )
    nearby = near @ own
    pools = {
        "own": _means(own, usual, _PRIOR),
        "near": _means(nearby, usual, _PRIOR),
        "wide": _means(wide @ own, usual, _PRIOR),
        "later": _means(later @ own, usual, _PRIOR + 2),
        "hour": _means(_within_the_hour(own, tellings), usual, _PRIOR),
    }
    signals = np.column_stack([pools[name][:, place] for name, place in _PLACES])
    inputs = {
        "meaning": tellings.meaning + _averaged(wide, tellings.meaning),
        "behaviour": np.column_stack([pools[name] for name in DETECTION_POOLS]),
        "signals": _averaged(near, signals),  # tellings of one claim share its veracity
    }
    weights = nearby[:, len(COLUMNS) :]
    company = np.bincount(tellings.event, tellings.readable)[tellings.event] >= _FEWEST_TELLINGS
    return Pooled(inputs, (weights[:, _REPLIES] >= _FEWEST_REPLIES) + 2 * (weights[:, _VERIFIED] > 0) + 4 * company)


def group_of(column: str) -> SignalGroup:
    """The group that an ablation takes one of POOLED out with."""
    if column.endswith(STANCES):
        return "stance"
    if "verified" in column or "followers" in column:
        return "accounts"
    return "wording" if column in COLUMNS else "corroboration"


def _means(sums: Floats, usual: Floats, prior: Floats) -> Floats:
    """POOLED, from sums about the usual and their weights, side by side."""
    excess, weights = sums[:, : len(COLUMNS)], sums[:, len(COLUMNS) :]
    tellings = weights[:, _SOURCES]
    # An account of unknown kind counts as the usual share of a verified one.
    verified = (excess[:, _VERIFIED] + usual[_VERIFIED] * tellings).clip(0)
    counts = np.column_stack([tellings, weights[:, _REPLIES] / np.maximum(tellings, 1), verified])
    return np.column_stack([excess / (weights + prior), np.log1p(counts)])


def _averaged(weights: sparse.csr_array, values: Floats) -> Floats:
    return weights @ values / np.add.reduceat(weights.data, weights.indptr[:-1])[:, None]


def _within_the_hour(values: Floats, tellings: Tellings) -> Floats:
    """Sums over the event's tellings of the surrounding hour: rumours come in spells."""
    clock = (tellings.event.astype(np.int64) << 40) + tellings.seconds
    running = np.zeros((len(values) + 1, values.shape[1]))
    np.cumsum(values, axis=0, dtype=np.float64, out=running[1:])
    start, end = np.searchsorted(clock, clock - _HOUR // 2), np.searchsorted(clock, clock + _HOUR // 2, "right")
    return (running[end] - running[start]).astype(np.float32)
