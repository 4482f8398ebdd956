"""Posts as numbers: what the stance head sees of each, and what they add up to in each telling."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.posts.table import STANCES
from hearsay.posts.threads import parent_rows
from hearsay.scoring.cues import CUES, read_cues
from hearsay.scoring.signals import DIRECTED
from hearsay.scoring.tellings import Tellings, find_tellings
from hearsay.stories.layout import Floats, Indices, Layout, lay_out, numbered, source_rows, thread_numbers

ACCOUNTS = ("verified", "followers")
# What is totalled for each telling.
COLUMNS = (
    *(f"source_{name}" for name in (*CUES, *ACCOUNTS)),
    *(f"reply_{name}" for name in (*CUES, *ACCOUNTS, *STANCES[:-1])),
)
OF_REPLIES = np.array([name.startswith("reply") for name in COLUMNS])
OF_ACCOUNTS = np.array([name.endswith(ACCOUNTS) for name in COLUMNS])

_DISPUTING = [CUES.index(name) for name in ("correcting", "negating")]
_UNDIRECTED = np.array([name not in DIRECTED for name in COLUMNS])[OF_REPLIES]
_CONTEXT = [CUES.index(name) for name in ("hedge", "correcting", "negating", "question")]
POST_WIDTH = len(CUES) + 2 * len(_CONTEXT) + 5
_INDIRECT = 0.5  # the weight of a reply to a reply, which is often about something else
_CHUNK = 8192


class Reading(NamedTuple):
    layout: Layout
    tellings: Tellings
    posts: Floats  # the stance head's view of each post, beside its sentence vector
    traits: Floats  # each post's cues and account; NaN where unknown
    weights: Floats  # of each post in its telling: copies share one
    reactions: Floats  # of each telling, the sum of its direct replies' vectors, and then of their weights


class Totals(NamedTuple):
    """For each telling and each of COLUMNS, the weighted sum of what is known, and its weight."""

    sums: Floats
    weights: Floats

    def hiding(self, columns: np.ndarray) -> "Totals":
        return Totals(self.sums * ~columns, self.weights * ~columns)


def read(grouped: pl.DataFrame, embeddings: Embeddings, grouping: Grouping) -> Reading:
    """`grouped` is what `stories.with_stories` gives."""
    layout = lay_out(grouped)
    cues, keys = read_cues(grouped)
    tellings = find_tellings(grouped, embeddings, layout, keys, grouping)
    depth = grouped["depth"].to_numpy()
    verified, followers = (grouped[f"author_{name}"].cast(pl.Float32).to_numpy() for name in ACCOUNTS)
    telling = tellings.of_thread[layout.thread]
    copy = numbered(zip(telling.tolist(), (depth == 0).tolist(), keys, strict=True))
    weights = np.where(depth > 1, _INDIRECT, 1) * grouped["unjudgeable"].is_null().to_numpy() / np.bincount(copy)[copy]
    direct = _adder((weights * (depth == 1)).astype(np.float32), telling, len(tellings.first))
    return Reading(
        layout,
        tellings,
        in_context(grouped, cues, embeddings),
        np.column_stack([cues, verified, np.log10(1 + followers.clip(0))]),
        weights.astype(np.float32),
        np.column_stack([direct @ embeddings, direct.sum(1)]),
    )


def total(reading: Reading, stances: Floats) -> Totals:
    """`stances` has each post's chance of each stance."""
    layout, tellings = reading.layout, reading.tellings
    values = np.column_stack([reading.traits, stances[:, :-1]])
    known = ~np.isnan(values)
    # A reply that disputes counts only as doubt. Its length or its tone must not be able to speak for the claim.
    disputes = (stances.argmax(1) == STANCES.index("deny")) | reading.traits[:, _DISPUTING].any(1)
    disputes[layout.sources] = False
    known &= ~(disputes[:, None] & _UNDIRECTED)
    # Each telling has two rows: one for its first posts and one for its replies.
    rows = 2 * tellings.of_thread[layout.thread] + 1
    rows[layout.sources] -= 1
    adder = _adder(reading.weights, rows, 2 * len(tellings.first))
    width = reading.traits.shape[1]
    added = (adder @ part for part in (np.where(known, values, 0), known.astype(np.float32)))
    return Totals(*(np.column_stack([part[::2, :width], part[1::2]]) for part in added))


def rebuttals(reading: Reading) -> Indices:
    """The rows of first posts that call their story fake. If its first or most tellings do, that is the claim."""
    tellings, sources = reading.tellings, reading.layout.sources
    refutes, story = reading.traits[tellings.first, CUES.index("refuting")] > 0, tellings.story
    is_claim = np.bincount(story, refutes) > np.bincount(story) / 2
    told, earliest = np.unique(story, return_index=True)
    is_claim[told] |= refutes[earliest]
    return sources[(refutes & ~is_claim[story])[tellings.of_thread]]


def in_context(threaded: pl.DataFrame, cues: Floats, embeddings: Embeddings) -> Floats:
    """A reply with its parent and its source. A first post is only marked as one: it nearly always supports itself."""
    depth = threaded["depth"].to_numpy()
    source = source_rows(threaded)[thread_numbers(threaded)]
    parent = np.where(depth == 0, source, parent_rows(threaded))
    to_source, to_parent = _cosines(embeddings, source), _cosines(embeddings, parent)
    echo = 4 * (to_source - 0.6).clip(0)  # repeating a claim is the commonest way to support it
    context = cues[:, _CONTEXT]
    reply = np.column_stack([cues, context[parent], context[source], depth == 1, 2 * to_source, 2 * to_parent, echo])
    return np.column_stack([reply * (depth > 0)[:, None], 3 * (depth == 0)]).astype(np.float32)


def _adder(weights: Floats, groups: Indices, count: int) -> sparse.csc_array:
    return sparse.csc_array((weights, groups, np.arange(len(groups) + 1)), (count, len(groups)))


def _cosines(embeddings: Embeddings, others: np.ndarray) -> Floats:
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(others), _CHUNK))
    return np.concatenate([np.einsum("ij,ij->i", embeddings[rows], embeddings[others[rows]]) for rows in chunks])
