"""What to check first."""

import msgspec
import numpy as np
import polars as pl

from hearsay.posts.table import KINDS
from hearsay.salience.features import describe
from hearsay.salience.model import Model
from hearsay.scoring.tellings import Tellings
from hearsay.scoring.verdicts import Chances, sigmoid


class Ranking(msgspec.Struct, frozen=True):
    """What a fit chooses. One with too few stories to choose by keeps these."""

    worth: float = 0.5  # the weight of the detection head's second output against its first
    repeat: float = 0.7  # the most that each of these discounts takes away
    lone: float = 0


DISCOUNTS = (
    "A similar story ranks higher",
    "Few posts tell it",
    "It reads as chatter, sympathy or an appeal for help",
    "It is far from what the rest of the event is about",
)
# PHEME holds few posts of the last two kinds, so no fit can learn to pass over them.
_CHATTER, _OFF_TOPIC = 0.9, 0.6
_NEWSY = 0.6  # the chance of being news from which a post is not discounted
_ON_TOPIC = (0.3, 0.7)  # the values of `on_topic` at which its discount is full, and ends
_REPEATING = (0.2, 0.5)  # the similarities to a higher story at which its discount starts, and is full
_NOT_NEWS = [KINDS.index(kind) for kind in ("sympathy", "donations")]
_TEXTS_AT_ONCE = 1000  # bounds the memory on the way


def newsiness(texts: pl.Series, salience: Model) -> Chances:
    """The chance that each text informs, and is neither sympathy nor an appeal.

    The salience model's `rumour` is not used: it was trained on PHEME, and would leak labels into a fold.
    """
    chances = []
    for part in texts.to_frame().iter_slices(_TEXTS_AT_ONCE):
        described = describe(part.to_series())
        informs = sigmoid(salience.log_odds(described, "informative")[0])
        chances.append(informs * (1 - salience.kinds(described)[:, _NOT_NEWS].sum(1)))
    return np.concatenate(chances)


def prioritise(
    worth: Chances, chances: Chances, newsy: Chances, tellings: Tellings, ranking: Ranking
) -> tuple[Chances, Chances]:
    """Each telling's priority, and the share that each of DISCOUNTS took from it.

    Before discounts it is a geometric mean of the detection head's two outputs, times the chance of being untrue.
    """
    graph, story = tellings.graph, tellings.story
    taken = np.zeros((len(worth), len(DISCOUNTS)))
    taken[:, 1] = ranking.lone * tellings.company / np.sqrt(np.bincount(story)[story])
    taken[:, 2] = np.interp(newsy, (0, _NEWSY), (_CHATTER, 0))
    taken[:, 3] = np.interp(tellings.on_topic, _ON_TOPIC, (_OFF_TOPIC, 0))
    merit = worth**ranking.worth * chances[:, 0] ** (1 - ranking.worth) * (1 - chances[:, 1]) * (1 - taken).prod(1)

    own, other = np.repeat(np.arange(len(merit)), np.diff(graph.indptr)), graph.indices
    above = (merit[other] > merit[own]) & (story[other] != story[own])
    closest = np.maximum.reduceat(graph.data * above, graph.indptr[:-1])
    taken[:, 0] = np.interp(closest, _REPEATING, (0, ranking.repeat))
    return merit * (1 - taken[:, 0]), taken
