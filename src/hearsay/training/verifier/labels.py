"""What the default model learns from: a table of examples, with a target and a weight for each task."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.table import STANCES, VERACITIES, WORTHS
from hearsay.stories.layout import Floats, Indices, numbered

Targets = dict[str, tuple[Indices, np.ndarray]]

UNKNOWN = -1
_STANCE_BALANCE, _FIRST_BALANCE = 0.7, 0.3  # how far the rarer stances of replies and first posts are weighted up


class Labels(NamedTuple):
    """One entry for each post that has a label. A class is a place in its list of names, or UNKNOWN."""

    row: Indices
    event: Indices
    group: Indices  # an event's first posts, or its model-labelled replies; UNKNOWN for other replies
    story: Indices  # the labelled one, or else its own thread
    is_first: NDArray[np.bool_]
    stance: Indices
    worth: Indices
    rumour: Indices
    veracity: Indices

    def at(self, rows: np.ndarray) -> "Labels":
        return Labels(*(column[rows] for column in self))


def read_labels(marked: pl.DataFrame) -> Labels:
    is_first = pl.col("depth") == 0
    labels = {
        "stance": pl.coalesce("stance", "model_stance"),
        "worth": pl.when(is_first).then("worth"),
        "rumour": pl.when(is_first).then(pl.when(pl.col("veracity").is_not_null()).then(True).otherwise("rumour")),
        "veracity": pl.when(is_first).then("veracity"),
    }
    posts = marked.with_row_index("row").with_columns(**labels)
    posts = posts.filter(pl.col("unjudgeable").is_null(), pl.any_horizontal(pl.col(*labels).is_not_null()))
    names = {"stance": STANCES, "worth": WORTHS, "rumour": (False, True), "veracity": VERACITIES}
    event, firsts = numbered(posts["event"]), posts["depth"].to_numpy() == 0
    has_group = firsts | marked["stance"].is_null().to_numpy()[posts["row"]]
    return Labels(
        posts["row"].to_numpy().astype(np.intp),
        event,
        np.where(has_group, 2 * event + firsts, UNKNOWN),
        numbered(posts.select("event", pl.coalesce("label " + pl.col("story"), "thread")).iter_rows()),
        firsts,
        *(
            np.array([UNKNOWN if label is None else names[task].index(label) for label in posts[task]])
            for task in labels
        ),
    )


def targets(labels: Labels) -> Targets:
    """Each task's classes and weights. A missing label weighs nothing."""
    stance, worth, rumour, veracity = (
        each != UNKNOWN for each in (labels.stance, labels.worth, labels.rumour, labels.veracity)
    )
    # A story repeated in a hundred threads must not teach its wording a hundred times.
    by_story = _evened(labels.story, veracity, 0.7)
    by_class = np.bincount(labels.veracity[veracity], by_story[veracity], len(VERACITIES)).clip(1e-9)
    return {
        "stance": (
            labels.stance,
            _evened(labels.stance, stance & ~labels.is_first, _STANCE_BALANCE)
            + _evened(labels.stance, stance & labels.is_first, _FIRST_BALANCE),
        ),
        "worth": (labels.worth, np.asarray(worth, np.float32)),
        # An event that is nearly all of one class would otherwise teach its topic.
        "rumour": (labels.rumour, _evened(2 * labels.event + labels.rumour, rumour, 0.5)),
        "untrue": ((labels.veracity > 0).astype(np.intp), _evened(labels.story, veracity, 0.5) + (labels.rumour == 0)),
        "veracity": (
            labels.veracity,
            by_story / by_class[labels.veracity] * len(set(labels.story[veracity])) / len(VERACITIES),
        ),
    }


def _evened(groups: Indices, known: NDArray[np.bool_], strength: float) -> Floats:
    """Weights with a mean of 1 over the known rows. At a strength of 1, all groups weigh the same."""
    weights = np.zeros(len(groups), np.float32)
    weights[known] = np.bincount(groups[known])[groups[known]] ** -strength
    return weights * known.sum() / max(weights.sum(), 1e-9)
