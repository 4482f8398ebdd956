"""Choosing how to group threads into stories, from the labelled stories of the training events."""

import numpy as np
import polars as pl
from msgspec.structs import replace
from scipy.ndimage import uniform_filter1d

from hearsay.encoders.encoder import Embeddings
from hearsay.evaluation.measures import b_cubed
from hearsay.params.verifier import Grouping
from hearsay.stories.grouping import among_neighbours, cut, first_posts, tree
from hearsay.stories.layout import numbered
from hearsay.stories.similarity import runs
from hearsay.training.provenance import digest, table_hash
from hearsay.training.verifier.labels import FEWEST_STORIES

# The search starts from the first value of each, which assumes the least.
DESIGNS = {"neighbours": (1, 5, 10, 20), "numbers": (1, 2, 3), "wording": (0.5, 0.7, 0.9), "hours": (8, 2, 0.5)}
THRESHOLDS = np.geomspace(0.06, 0.6, 22).round(3).tolist()

# An event's scores are the same in every fold that trains on it, and take seconds.
_scored: dict[tuple[str, Grouping], list[float]] = {}


def choose_grouping(marked: pl.DataFrame, embeddings: Embeddings, given: Grouping) -> Grouping:
    """Each setting in turn takes the value with the best B-cubed F1, where an event counts for its stories."""
    in_runs = (firsts[rows] for firsts in first_posts(marked) for rows in runs(len(firsts)))
    blocks = {_content(block, embeddings): block for block in in_runs if block["story"].count()}
    counts = [block["story"].drop_nulls().n_unique() for block in blocks.values()]
    if sum(counts) < FEWEST_STORIES:
        return given

    def scores(design: Grouping) -> np.ndarray:
        for content, block in blocks.items():
            if (content, design) not in _scored:
                _scored[content, design] = _by_threshold(block, embeddings, design)
        mean = np.average([_scored[content, design] for content in blocks], 0, counts)
        return uniform_filter1d(mean, 3, mode="nearest")  # one large story's merge makes a spike

    best = replace(given, **{name: values[0] for name, values in DESIGNS.items()})
    for name, values in DESIGNS.items():
        best = max((replace(best, **{name: value}) for value in values), key=lambda design: scores(design).max())
    return replace(best, threshold=THRESHOLDS[scores(best).argmax()])


def _content(firsts: pl.DataFrame, embeddings: Embeddings) -> str:
    vectors = embeddings[firsts["row"].to_numpy()].tobytes()
    return digest(table_hash(firsts.select("time", "text", "story", "unjudgeable")), vectors)


def _by_threshold(firsts: pl.DataFrame, embeddings: Embeddings, design: Grouping) -> list[float]:
    linked = tree(among_neighbours(firsts, embeddings, design), np.arange(len(firsts)))
    known, labelled = firsts["story"].is_not_null().to_numpy(), numbered(firsts["story"].drop_nulls())
    cuts = (cut(linked, replace(design, threshold=threshold), len(firsts)) for threshold in THRESHOLDS)
    return [b_cubed(stories[known], labelled) for stories in cuts]
