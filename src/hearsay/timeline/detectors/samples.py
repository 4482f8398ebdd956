"""What `adaptive` reads of a window: the terms of an even sample of its posts.

A term is a word, or whoever a post answers: a new post shows as much in the replies that it draws as in its words.
Terms are known by a number, so that a stream's state does not hold the words of a post that is then deleted.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from hearsay.posts.text import spaced
from hearsay.salience.features import surface_features
from hearsay.salience.model import load
from hearsay.timeline.hashed_words import Hashes, Indices, Mask, hashes_of
from hearsay.timeline.summaries.bags import run_starts, word_pairs
from hearsay.timeline.windows import FEWEST_POSTS, Sample

SAMPLE = 200  # posts read in a window; a claim in a fifth of them shows forty times
CHARACTERS = 400  # read in a post
POSTS_AT_ONCE = 20_000
LONGEST_NAME = 40
INFORMATIVE = 0.5  # the salience model's log odds from which a post that stands on its own is a report
CHATTER = -1  # and those up to which a post is chatter, as in the summaries
_BITS = 30  # of a term's number

# One place in each of equal strata, moved by the golden ratio so that no regular pattern of posts is missed.
_PLACES = [(stratum + stratum * 0.618034 % 1) / SAMPLE for stratum in range(SAMPLE)]


def sample_windows(posts: pl.DataFrame, windows: pl.DataFrame) -> Iterator[Sample]:
    """The sample of each of the `windows` in turn, read many windows at a time."""
    posts = posts.select("text", "parent_id", "repost_of")
    rows: list[int] = []
    sizes = []
    for number, (first, count) in enumerate(windows.select("first_row", "count").iter_rows(), 1):
        rows += range(first, first + count) if count <= SAMPLE else [first + int(at * count) for at in _PLACES]
        sizes.append(min(count, SAMPLE))
        if len(rows) >= POSTS_AT_ONCE or number == len(windows):
            yield from read_samples(posts[rows], sizes)
            rows, sizes = [], []


def read_samples(posts: pl.DataFrame, sizes: Sequence[int]) -> Iterator[Sample]:
    """The posts are those of one sample after another, of these sizes."""
    text = pl.col("text")
    answered = pl.coalesce(text.str.extract(r"^\W{0,2}@([A-Za-z0-9_.-]+)"), "parent_id")
    read = posts.with_columns(text.fill_null("").str.slice(0, CHARACTERS)).select(
        text,
        answered=answered.str.tail(LONGEST_NAME),
        stands_alone=~text.str.contains("@", literal=True) & pl.all_horizontal(pl.exclude("text").is_null()),
    )
    texts, is_reply = read["text"].to_list(), read["answered"].is_not_null().to_numpy()
    stands_alone, is_lone = read["stands_alone"].to_numpy(), ~is_reply & (np.repeat(sizes, sizes) < FEWEST_POSTS)
    log_odds = np.zeros(len(texts))
    if (judged := stands_alone | is_lone).any():
        log_odds[judged] = load().log_odds(surface_features(read["text"].filter(judged)), "informative")[0]

    window_of = np.arange(len(sizes)).repeat(sizes)
    hashes, holders = word_pairs(texts)
    words, accounts = _numbers(hashes), ~_numbers(hashes_of(read["answered"].drop_nulls().to_list()))
    counted = _count(
        np.concatenate([words, accounts]), np.concatenate([window_of[holders], window_of[is_reply]]), sizes
    )
    replies = np.bincount(window_of[is_reply], minlength=len(sizes)).tolist()
    reports = _words_by_window(stands_alone & (log_odds > INFORMATIVE), words, holders, window_of)
    lone = _words_by_window(is_lone & (log_odds > CHATTER), words, holders, window_of)
    for window, (start, stop) in enumerate(pairwise([0, *np.cumsum(sizes).tolist()])):
        yield Sample(texts[start:stop], *next(counted), replies[window], reports[window], lone[window])


def term_numbers(terms: Collection[str]) -> dict[str, int]:
    """For words, and for accounts as "@name"."""
    numbers = _numbers(hashes_of(term.removeprefix("@") for term in terms)).tolist()
    return {term: ~number if term[0] == "@" else number for term, number in zip(terms, numbers, strict=True)}


def words_in(texts: list[str]) -> dict[str, int]:
    return term_numbers(set(pl.select(spaced(pl.lit(" ".join(texts)))).item().split()))


def _numbers(hashes: Hashes) -> Indices:
    return (hashes >> 64 - _BITS).view(np.intp)


def _count(terms: Indices, windows: Indices, sizes: Sequence[int]) -> Iterator[tuple[list[int], list[int]]]:
    """Window by window, the distinct terms and how often each comes, commonest first.

    Each is packed into one number, as window, count and term, since sorting is many times faster than `argsort`.
    """
    packed = np.sort(windows << 44 | terms + (1 << _BITS))
    starts = run_starts(packed)
    packed = np.sort(packed[starts[:-1]] | SAMPLE - np.diff(starts) << 32)
    distinct, counts = ((packed & 0xFFFFFFFF) - (1 << _BITS)).tolist(), (SAMPLE - (packed >> 32 & 0xFFF)).tolist()
    for start, stop in pairwise(packed.searchsorted(np.arange(len(sizes) + 1) << 44).tolist()):
        yield distinct[start:stop], counts[start:stop]


def _words_by_window(is_wanted: Mask, words: Indices, holders: Indices, window_of: Indices) -> list[list[list[int]]]:
    """In each window, the words of each wanted post that has any."""
    kept = is_wanted[holders]
    of_post: dict[int, list[int]] = {}
    for post, word in zip(holders[kept].tolist(), words[kept].tolist(), strict=True):
        of_post.setdefault(post, []).append(word)
    found: list[list[list[int]]] = [[] for _ in range(window_of[-1] + 1)]
    for post, own in of_post.items():
        found[window_of[post]].append(own)
    return found
