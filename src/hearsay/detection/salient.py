"""The default summaries: what is being said, once each, reports before chatter and new before old."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.bags import bags_of_words
from hearsay.detection.claims import Claims, Mask, Sayings, find_claims
from hearsay.detection.hashed_words import Indices
from hearsay.detection.wordings import Wordings, wordings
from hearsay.params.summaries import Salient, Summaries
from hearsay.posts import KINDS
from hearsay.result import SummaryLine
from hearsay.salience.features import describe
from hearsay.salience.model import Model, load

_TIER = 1e4  # in log odds: more than popularity can make up, or redundancy take away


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
    # Nearly every post that starts a collected conversation is informative, and many tell one story in other words.
    # So the more replies a window has, the more it counts that a post is a rumour, and that it is unlike the others.
    leaning = params.rumour * said.copies[said.is_reply].sum() / said.copies.sum()
    log_odds = model.log_odds(described, "informative", "rumour")[:, :own]
    is_old = _is_old(sayings, said.copies, described["body"])
    worth = _worth(log_odds, leaning, is_old, said, sayings, claims, params)
    choices = _choose(worth, said, sayings, claims, top, params.redundancy * (1 + 2 * leaning))
    chosen = [choice.wording for choice in choices]
    kinds = model.kinds(described[chosen]).argmax(axis=1)
    return [
        {"id": posts["id"][int(said.rows[wording])], "text": texts[wording], "copies": copies, "kind": KINDS[kind]}
        for (wording, copies), kind in zip(choices, kinds.tolist(), strict=True)
    ]


def _worth(
    log_odds: NDArray[np.float32],
    leaning: float,
    is_old: Mask,
    said: Wordings,
    sayings: Sayings,
    claims: Claims,
    params: Salient,
) -> NDArray[np.float64]:
    """In tiers: new reports, old reports, new chatter, old chatter, then posts without a word."""
    own = len(said.rows)
    informative, rumour = log_odds
    has_words = sayings.bags.sizes[:own] > 0
    is_chatter = informative - params.reply * said.is_reply < params.chatter
    tier = np.where(has_words, 2 * is_chatter + is_old, 4)
    on_topic = informative + params.topical * sayings.bags.typicality()[:own].clip(-1, 1)
    return (
        has_words * ((1 - leaning) * on_topic + leaning * rumour)
        + params.copies * np.log(claims.popularity)
        + params.reactions * np.log1p(said.reactions)
        - params.reply * said.is_reply
        - _TIER * tier
    )


def _is_old(sayings: Sayings, copies: Indices, bodies: pl.Series) -> Mask:
    """The window's wordings that repeat a line of the last summary. Those lines are the sayings that follow them.

    Where most of a line's copies agree on another figure, as when a toll rises, they are news.
    """
    own = len(copies)
    is_old = np.zeros(own, np.bool_)
    for line in range(own, len(bodies)):
        repeats = np.flatnonzero(sayings.like(line).is_copy[:own])
        if len(repeats) and (before := _figures(bodies[line])):
            figures = [_figures(body) for body in bodies.gather(repeats)]
            votes: Counter[frozenset[str]] = Counter()
            for stated, count in zip(figures, copies[repeats].tolist(), strict=True):
                votes[stated] += count
            now, count = votes.most_common(1)[0]
            if 2 * count > votes.total() and now - before and before - now:
                repeats = repeats[[stated != now for stated in figures]]
        is_old[repeats] = True
    return is_old


def _figures(body: str) -> frozenset[str]:
    return frozenset(re.findall(r"\d+", body))


def _choose(
    worth: NDArray[np.float64], said: Wordings, sayings: Sayings, claims: Claims, top: int, redundancy: float
) -> list[Choice]:
    """Line by line, the most worth for the least overlap with the lines above. The last places go to common claims."""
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
        overlap += likeness.cosine[:own] ** 3  # cubed, so that sharing only the event's name costs little
        owed = [members for members in owed if not members[best] and (members & free).any()]
    return choices
