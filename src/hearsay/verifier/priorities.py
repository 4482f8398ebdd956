"""What to check first, and why, in plain words."""

from typing import NamedTuple

import numpy as np

from hearsay.verifier.candidates import SIGNALS
from hearsay.verifier.cues import CUES
from hearsay.verifier.layout import Floats
from hearsay.verifier.reading import Reading
from hearsay.verifier.verdicts import Chances


class Discount(NamedTuple):
    most: float  # the share of a priority that it can take away
    words: str


# The training data hold few posts of the last two kinds, so the network cannot learn to pass over them.
DISCOUNTS = (
    Discount(0.7, "A similar story ranks higher"),
    Discount(0.4, "It reads as sympathy, a joke or an appeal for help"),
    Discount(0.6, "It is far from what the rest of the event is about"),
)
_REPEAT = (0.2, 0.5)  # the similarities to a higher story at which its discount starts, and is full
_OFF_TOPIC = (0.3, 0.7)  # the values of `on_topic` at which its discount is full, and ends
_NOT_A_CLAIM = [CUES.index(name) for name in ("sympathy", "appeal", "joking")]
_NOTABLE_PULL, _NOTABLE_DISCOUNT = 0.02, 0.25
_SIGNALS_SHOWN = 4


def prioritise(worth: Chances, chances: Chances, reading: Reading) -> tuple[Chances, Chances]:
    """Each telling's priority, and how far each of DISCOUNTS applies to it.

    Before discounts it is the geometric mean of the detection head's two outputs, times the chance of being untrue.
    """
    tellings = reading.tellings
    applies = np.zeros((len(worth), len(DISCOUNTS)))
    applies[:, 1] = reading.traits[tellings.first[:, None], _NOT_A_CLAIM].max(1)
    applies[:, 2] = np.interp(tellings.on_topic, _OFF_TOPIC, (1, 0))
    most = np.array([discount.most for discount in DISCOUNTS])
    merit = np.sqrt(worth * chances[:, 0]) * (1 - chances[:, 1]) * (1 - most * applies).prod(1)

    graph, story = tellings.graph, reading.layout.story[reading.layout.thread[tellings.first]]
    own, other = np.repeat(np.arange(len(merit)), np.diff(graph.indptr)), graph.indices
    above = (merit[other] > merit[own]) & (story[other] != story[own])
    applies[:, 0] = np.interp(np.maximum.reduceat(graph.data * above, graph.indptr[:-1]), _REPEAT, (0, 1))
    return merit * (1 - most[0] * applies[:, 0]), applies


def in_words(rumour: float | None, unusual: Floats, doubt: Floats, applies: Chances) -> list[str]:
    """What moved one telling's score. The veracity head is a sum, so `doubt` is each signal's exact part in it."""
    said = []
    if rumour is not None:
        said.append(f"Its wording, and that of the posts around it, put the chance of a rumour at {rumour:.0%}.")
    for place in np.argsort(-np.abs(doubt))[:_SIGNALS_SHOWN].tolist():
        if abs(doubt[place]) >= _NOTABLE_PULL:
            finding = SIGNALS[place].words.format("more" if unusual[place] > 0 else "fewer").capitalize()
            said.append(f"{finding}, which makes it {'less' if doubt[place] > 0 else 'more'} likely true.")
    lowering = (discount for discount, share in zip(DISCOUNTS, applies, strict=True) if share >= _NOTABLE_DISCOUNT)
    return said + [f"{discount.words}, which lowers its priority." for discount in lowering]
