"""What a rumour desk should look at next: a checkable claim that is suspect or doubted, and that spreads."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.params.verifier import Priority
from hearsay.scoring.claims import Claims
from hearsay.scoring.tallies import Tally, reasons
from hearsay.stories.layout import Floats, Indices, Layout, cosines, highest

RELATED = 3  # the most stories that each points to


class Merits(NamedTuple):
    """The network's chances, for each thread."""

    untrue: np.ndarray  # that it is a false or unverified rumour about breaking news
    suspect: np.ndarray  # that it is of a kind that a desk looks at: hearsay, a scam, a plot, a doubtful picture
    checkable: np.ndarray  # that it claims anything about the world


def rank(
    names: pl.Series, layout: Layout, claims: Claims, merits: Merits, tally: Tally, params: Priority
) -> pl.DataFrame:
    """For each thread: its `priority`, its story's `signals` and `related` stories, and how `typical` of it it is."""
    story = layout.story
    shares = 1 / np.bincount(claims.of_thread)[claims.of_thread]  # copies share one vote
    mean = Merits(*(np.bincount(story, shares * each) / np.bincount(story, shares) for each in merits))

    suspicion = params.untrue * mean.untrue + (1 - params.untrue) * mean.suspect
    doubts = tally.doubting_posts + params.reply * tally.doubting_replies
    doubted = doubts / (doubts + params.doubts + params.doubt_share * tally.voices)
    spread = np.log1p(tally.voices + params.copy * (tally.reach - tally.voices)) + tally.is_doubling
    priority = mean.checkable * (1 - (1 - suspicion) * (1 - doubted)) * spread / (spread + params.spread)

    on_topic = np.bincount(story, claims.on_topic[claims.of_thread]) / np.bincount(story)
    priority *= 1 - params.off_topic * np.interp(on_topic, params.on_topic, (1, 0))

    likeness, typical = _likeness(claims, story, shares)
    repeats = highest(likeness.row, likeness.data * (priority[likeness.col] > priority[likeness.row]), len(priority))
    priority *= 1 - params.repeat * np.interp(repeats, params.repeating, (0, 1))

    standing = (merits.untrue * merits.suspect * merits.checkable).clip(1e-9) ** 0.1  # it only orders a story's threads
    columns = {
        "priority": standing * (priority / highest(story, standing, len(priority)))[story],
        "signals": reasons(tally, mean.suspect, mean.untrue, params.notable).gather(story),
        "related": _related(likeness, names, params.related).gather(story),
        "typical": typical * merits.checkable,
    }
    return pl.DataFrame(columns)


def _likeness(claims: Claims, story: Indices, shares: np.ndarray) -> tuple[sparse.coo_array, Floats]:
    """The cosines of stories that hold similar claims, and of each thread with its own story."""
    members = sparse.csr_array((np.asarray(shares, np.float32), (story, claims.of_thread)))
    lengths = np.linalg.norm(claims.centred, axis=1).clip(1e-9)
    centres = (members @ sparse.diags_array(1 / lengths)) @ claims.centred
    centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    pairs = (members @ claims.weights @ members.T).tocoo()
    pairs.data = cosines(centres, pairs.row, centres, pairs.col) * (pairs.row != pairs.col)
    pairs.eliminate_zeros()
    return pairs, cosines(claims.centred, claims.of_thread, centres, story) / lengths[claims.of_thread]


def _related(likeness: sparse.coo_array, names: pl.Series, least: float) -> pl.Series:
    pairs = pl.DataFrame({"story": likeness.row, "other": names.gather(likeness.col), "cosine": likeness.data})
    nearest = pairs.filter(pl.col("cosine") >= least).sort("cosine", descending=True, maintain_order=True)
    stories, others = nearest.group_by("story").agg(pl.col("other").head(RELATED))
    places = np.full(len(names), len(stories))
    places[stories] = np.arange(len(stories))
    return others.append(pl.Series([[]], dtype=others.dtype)).gather(places)
