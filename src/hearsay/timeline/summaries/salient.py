"""The default summaries: what is being said, once each, reports before chatter and new before old."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.params.summaries import Salient, Summaries
from hearsay.posts.table import KINDS
from hearsay.result import SummaryLine
from hearsay.salience.features import surface_features
from hearsay.salience.model import SalienceModel, load
from hearsay.timeline.hashed_words import Indices, Mask
from hearsay.timeline.summaries.bags import bags_of_words
from hearsay.timeline.summaries.likeness import Repeats, WordSets, find_repeats
from hearsay.timeline.summaries.wordings import Wordings, wordings

_TIER = 1e4  # in log odds: more than popularity can make up, or redundancy take away

Bodies = NDArray[np.object_]


class Choice(NamedTuple):
    wording: int
    copies: int


def rank(
    posts: pl.DataFrame, windows: Indices, top: int, params: Summaries, shown: Mapping[int, list[str]]
) -> list[list[SummaryLine]]:
    return _rank(load(params.salient.model), posts, windows, top, params.salient, shown)


def rank_with(
    model: SalienceModel, posts: pl.DataFrame, top: int, params: Salient, shown: list[str]
) -> list[SummaryLine]:
    """One window, by a model that need not be stored."""
    return _rank(model, posts, np.zeros(len(posts), np.intp), top, params, {0: shown})[0]


def _rank(
    model: SalienceModel,
    posts: pl.DataFrame,
    windows: Indices,
    top: int,
    params: Salient,
    shown: Mapping[int, list[str]],
) -> list[list[SummaryLine]]:
    """The texts of all the windows are read at once. Only the choice is made in turn, as it needs the one before."""
    distinct = wordings(posts, windows)
    if not len(distinct.rows):
        return [[] for _ in np.unique(windows)]
    texts = pl.concat([posts["text"].gather(distinct.rows), pl.Series(list(chain(*shown.values())), dtype=pl.String)])
    features, bags = surface_features(texts), bags_of_words(texts.to_list())
    denies, bodies = features["denial"].to_numpy() > 0, features["body"].to_numpy()
    log_odds = model.log_odds(features, "informative", "rumour")

    bounds = pairwise(accumulate(map(len, shown.values()), initial=len(distinct.rows)))
    before = {window: np.arange(*span) for window, span in zip(shown, bounds, strict=True)}
    summaries: list[list[Choice]] = []
    firsts = np.searchsorted(windows[distinct.rows], np.arange(windows[-1] + 2)).tolist()
    for window, (start, stop) in enumerate(pairwise(firsts)):
        rows = np.concatenate([np.arange(start, stop), before[window]])
        word_sets = WordSets(bags.of(rows), denies[rows], params.alike)
        own = distinct.between(start, stop)
        choices = _summary(own, word_sets, log_odds[:, start:stop], bodies[rows], top, params) if stop > start else []
        summaries.append([Choice(start + wording, copies) for wording, copies in choices])
        before.setdefault(window + 1, np.array([choice.wording for choice in summaries[-1]], np.intp))

    chosen = [choice.wording for choice in chain.from_iterable(summaries)]
    kinds = model.kinds(features[chosen]).argmax(axis=1)
    shown_posts = zip(posts["id"].gather(distinct.rows[chosen]), texts.gather(chosen), kinds, strict=True)
    lines: Iterator[SummaryLine] = (
        {"id": post, "text": text, "copies": choice.copies, "kind": KINDS[kind]}
        for choice, (post, text, kind) in zip(chain.from_iterable(summaries), shown_posts, strict=True)
    )
    return [list(islice(lines, len(choices))) for choices in summaries]


def _summary(
    distinct: Wordings, word_sets: WordSets, log_odds: NDArray[np.float32], bodies: Bodies, top: int, params: Salient
) -> list[Choice]:
    """`word_sets` and `bodies` have the window's wordings, and then the lines of the last summary."""
    repeats = find_repeats(word_sets, distinct.copies, params.common)
    # Nearly every post that starts a collected conversation is informative, and many tell one story in other words.
    # So the more replies a window has, the more it counts that a post is a rumour, and that it is unlike the others.
    leaning = params.rumour * distinct.copies[distinct.is_reply].sum() / distinct.copies.sum()
    worth = _worth(log_odds, leaning, _is_old(word_sets, distinct.copies, bodies), distinct, word_sets, repeats, params)
    return _choose(worth, distinct, word_sets, repeats, top, params.redundancy * (1 + 2 * leaning))


def _worth(
    log_odds: NDArray[np.float32],
    leaning: float,
    is_old: Mask,
    distinct: Wordings,
    word_sets: WordSets,
    repeats: Repeats,
    params: Salient,
) -> NDArray[np.float64]:
    """In tiers: new reports, old reports, new chatter, old chatter, then posts without a word."""
    own = len(distinct.rows)
    informative, rumour = log_odds
    has_words = word_sets.bags.sizes[:own] > 0
    is_chatter = informative - params.reply * distinct.is_reply < params.chatter
    tier = np.where(has_words, 2 * is_chatter + is_old, 4)
    on_topic = informative + params.topical * word_sets.bags.typicality()[:own].clip(-1, 1)
    return (
        has_words * ((1 - leaning) * on_topic + leaning * rumour)
        + params.copies * np.log(repeats.popularity)
        + params.reactions * np.log1p(distinct.reactions)
        - params.reply * distinct.is_reply
        - _TIER * tier
    )


def _is_old(word_sets: WordSets, copies: Indices, bodies: Bodies) -> Mask:
    """The window's wordings that repeat a line of the last summary. Those lines follow them in `word_sets`.

    Where most of a line's copies agree on another figure, as when a toll rises, they are news.
    """
    own = len(copies)
    is_old = np.zeros(own, np.bool_)
    likenesses = word_sets.like_each(np.arange(own, len(bodies)))
    for line, is_copy in zip(bodies[own:], chain.from_iterable(like.is_copy for like in likenesses), strict=True):
        repeats = np.flatnonzero(is_copy[:own])
        if len(repeats) and (before := _figures(line)):
            figures = [_figures(body) for body in bodies[repeats]]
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
    worth: NDArray[np.float64], distinct: Wordings, word_sets: WordSets, repeats: Repeats, top: int, redundancy: float
) -> list[Choice]:
    """Line by line, the most worth for the least overlap with the lines above. The last places go to common claims."""
    own = len(worth)
    free, overlap = np.ones(own, np.bool_), np.zeros(own)
    unshown = repeats.common[:top]
    choices: list[Choice] = []
    while len(choices) < top and free.any():
        allowed = free & np.logical_or.reduce(unshown) if len(unshown) >= top - len(choices) else free
        best = int(np.where(allowed, worth - redundancy * overlap, -np.inf).argmax())
        likeness = word_sets.like(np.array([best]))
        taken = free & likeness.is_copy[0, :own]
        cleaner = np.flatnonzero(taken & (distinct.flaws < distinct.flaws[best]) & ~distinct.is_reply)
        shown = int(cleaner[distinct.flaws[cleaner].argmin()]) if len(cleaner) else best
        choices.append(Choice(shown, int(distinct.copies[taken].sum())))
        free &= ~taken
        overlap += likeness.cosine[0, :own] ** 3  # cubed, so that sharing only the event's name costs little
        unshown = [members for members in unshown if not members[best] and (members & free).any()]
    return choices
