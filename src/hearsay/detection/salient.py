"""The default summaries: what is being said, once each, reports before chatter and new before old."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.bags import bags_of_words
from hearsay.detection.claims import Claims, Mask, Sayings, find_claims
from hearsay.detection.wordings import Wordings, wordings
from hearsay.params.summaries import Salient, Summaries
from hearsay.posts import KINDS
from hearsay.result import SummaryLine
from hearsay.salience.features import describe
from hearsay.salience.model import Model, load

# In log odds, far beyond anything that the model or popularity can make up for.
_LAST = 100.0


class Choice(NamedTuple):
    wording: int
    copies: int


def rank(posts: pl.DataFrame, top: int, params: Summaries, shown: list[str]) -> list[SummaryLine]:
    return rank_with(load(params.salient.model), posts, top, params.salient, shown)


def rank_with(model: Model, posts: pl.DataFrame, top: int, params: Salient, shown: list[str]) -> list[SummaryLine]:
    if len(posts) == 1 and (text := posts["text"][0] or "").strip():  # most windows of a sparse stream
        kind = model.kinds(describe(posts["text"])).argmax()
        return [{"id": posts["id"][0], "text": text, "copies": 1, "kind": KINDS[kind]}]
    said = wordings(posts)
    own = len(said.rows)
    if not own:
        return []
    texts = pl.concat([posts["text"].gather(said.rows), pl.Series(shown, dtype=pl.String)])
    described = describe(texts)
    sayings = Sayings(bags_of_words(texts), described["denial"].to_numpy() > 0, params.alike)
    claims = find_claims(sayings, said.copies, params.common)
    # Nearly every post that starts a collected conversation is informative, so there a claim to check counts for more.
    leaning = params.rumour * said.copies[said.is_reply].sum() / said.copies.sum()
    informative, rumour = model.log_odds(described, "informative", "rumour")
    informative += params.topical * sayings.bags.typicality().clip(-1, 1)
    worth = (
        np.where(sayings.bags.sizes > 0, (1 - leaning) * informative + leaning * rumour, -_LAST)[:own]
        + params.copies * np.log(claims.popularity)
        + params.reactions * np.log1p(said.reactions)
        - params.reply * said.is_reply
    )
    # However popular it is, an old line goes below the new reports. The slope keeps old lines in their order.
    worth = np.where(_is_old(sayings, own), np.minimum(worth, params.shown + worth / _LAST), worth)
    choices = _choose(worth, said, sayings, claims, top, params.redundancy)
    chosen = [choice.wording for choice in choices]
    kinds = model.kinds(described[chosen]).argmax(axis=1)
    return [
        {"id": posts["id"][int(said.rows[wording])], "text": texts[wording], "copies": copies, "kind": KINDS[kind]}
        for (wording, copies), kind in zip(choices, kinds.tolist(), strict=True)
    ]


def _is_old(sayings: Sayings, own: int) -> Mask:
    """The window's wordings that repeat a line of the last summary. Those lines follow the first `own` sayings."""
    is_old = np.zeros(own, np.bool_)
    for line in range(own, len(sayings.denies)):
        is_old |= sayings.like(line).is_copy[:own]
    return is_old


def _choose(
    worth: NDArray[np.float64], said: Wordings, sayings: Sayings, claims: Claims, top: int, redundancy: float
) -> list[Choice]:
    """Maximal marginal relevance (Carbonell & Goldstein 1998), with the last places kept for common claims."""
    own = len(worth)
    free, overlap = np.ones(own, np.bool_), np.zeros(own)
    owed = claims.common[:top]
    choices: list[Choice] = []
    while len(choices) < top and free.any():
        allowed = free & np.logical_or.reduce(owed) if len(owed) >= top - len(choices) else free
        best = int(np.where(allowed, worth - redundancy * overlap, -np.inf).argmax())
        likeness = sayings.like(best)
        taken = free & likeness.is_copy[:own]
        fresher = np.flatnonzero(taken & (said.wear < said.wear[best]) & ~said.is_reply)
        speaker = int(fresher[said.wear[fresher].argmin()]) if len(fresher) else best
        choices.append(Choice(speaker, int(said.copies[taken].sum())))
        free &= ~taken
        overlap = np.maximum(overlap, likeness.cosine[:own] ** 2)
        owed = [members for members in owed if not members[best] and (members & free).any()]
    return choices
