"""What the default model learns from: each thread's labels, its weight, and its inner split."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.table import VERACITIES
from hearsay.scoring.reading import Reading
from hearsay.stories.layout import Floats, Indices, numbered

UNKNOWN = -1
MOST_SPLITS = 9
FEWEST_STORIES = 50  # from which grouping and ranking are chosen; with fewer, the choice would be luck


class Labels(NamedTuple):
    """One entry for each labelled thread that can be read."""

    telling: Indices
    event: Indices
    story: Indices  # the labelled one, or else the predicted one
    split: Indices  # the member of the ensemble that does not train on it
    rumour: NDArray[np.bool_]
    veracity: Indices  # a place in VERACITIES, or UNKNOWN

    def at(self, rows: np.ndarray) -> "Labels":
        return Labels(*(column[rows] for column in self))


def read_labels(grouped: pl.DataFrame, reading: Reading) -> Labels:
    threads = (
        grouped[reading.layout.sources]
        .with_columns(telling=reading.tellings.of_thread)
        .filter(pl.col("unjudgeable").is_null(), pl.any_horizontal(pl.col("rumour", "veracity").is_not_null()))
    )
    event = numbered(threads["event"])
    story = numbered(threads.select("event", pl.coalesce("label " + pl.col("labelled_story"), "story")).iter_rows())
    veracity = classes(threads["veracity"], VERACITIES)
    # With veracities in a single event there is none to hold out, so stories take turns.
    split = event % MOST_SPLITS if len(set(event[veracity != UNKNOWN])) > 1 else story % 3
    rumour = threads["rumour"].fill_null(False).to_numpy() | (veracity != UNKNOWN)
    return Labels(threads["telling"].to_numpy(), event, story, split, rumour, veracity)


def classes(labels: pl.Series, names: tuple[str, ...]) -> Indices:
    return np.array([UNKNOWN if label is None else names.index(label) for label in labels], np.intp)


def detection_targets(labels: Labels) -> tuple[Floats, Floats]:
    """Targets and weights for "a rumour" and "worth checking"."""
    # An event that is nearly all of one class would otherwise teach its topic.
    rumour = evened(2 * labels.event + labels.rumour, 0.5)
    worth = np.where(labels.rumour, (labels.veracity != UNKNOWN) * evened(labels.story, 0.5), 1)
    targets = np.column_stack([labels.rumour, labels.veracity > 0])
    return targets.astype(np.float32), np.column_stack([rumour, worth]).astype(np.float32)


def veracity_weights(labels: Labels, shares: Floats, evenness: float) -> Floats:
    """For rows that all have a veracity. The classes weigh alike, and all rows add up to the number of stories."""
    by_story = shares * np.bincount(labels.story, shares)[labels.story] ** -float(evenness)
    by_class = by_story / np.bincount(labels.veracity, by_story)[labels.veracity]
    return (by_class * len(set(labels.story)) / by_class.sum()).astype(np.float32)


def evened(groups: Indices, strength: float) -> Floats:
    """Weights with a mean of 1. At a strength of 1, all groups weigh the same."""
    weights = np.bincount(groups)[groups] ** -float(strength)
    return (weights / weights.mean()).astype(np.float32)
