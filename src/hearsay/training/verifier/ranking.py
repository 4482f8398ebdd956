"""Choosing the formula for priority, from the answers of members that did not see each event."""

from itertools import product

import numpy as np
import polars as pl

from hearsay.evaluation.measures import TOP_STORIES, check_first
from hearsay.posts.table import VERACITIES
from hearsay.scoring.priorities import Ranking, prioritise
from hearsay.scoring.tellings import Tellings
from hearsay.scoring.verdicts import Chances
from hearsay.training.verifier.labels import FEWEST_STORIES, UNKNOWN, Labels

CANDIDATES = [Ranking(*values) for values in product((0, 0.5, 1), (0.35, 0.7), (0, 0.3, 0.6))]
# One cut of a list is a noisy measure, so three are added up.
_PLACES = (TOP_STORIES // 2, TOP_STORIES, TOP_STORIES * 2)


def choose_ranking(worth: Chances, chances: Chances, newsy: Chances, tellings: Tellings, labels: Labels) -> Ranking:
    """`worth` and `chances` follow `labels`. A telling with no label stays out of the list."""
    if len(set(labels.story[labels.veracity != UNKNOWN])) < FEWEST_STORIES:
        return Ranking()
    by_telling = np.zeros((len(newsy), 1 + chances.shape[1]))
    by_telling[labels.telling] = np.column_stack([worth, chances])
    threads = pl.DataFrame(
        {
            "event": labels.event,
            "thread": np.arange(len(worth)),
            "story": tellings.story[labels.telling],
            "unit": labels.story,
            "veracity": np.array([*VERACITIES, ""])[labels.veracity],
        }
    )

    def score(ranking: Ranking) -> float:
        priorities, _ = prioritise(by_telling[:, 0], by_telling[:, 1:], newsy, tellings, ranking)
        ranked = threads.with_columns(priority=priorities[labels.telling])
        return sum(check_first(ranked, "priority", places) for places in _PLACES)

    return max([Ranking(), *CANDIDATES], key=score)
