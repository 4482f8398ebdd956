"""Which posts hold which words, stop words aside: the sparse matrix that both rankers start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hearsay.timeline.hashed_words import Hashes, Indices, changes, every_other, hashed_words, hashes_of

_CHARACTERS_AT_ONCE = 250_000  # keeps the buffers in the processor's cache


@dataclass(frozen=True)
class Bags:
    """Pairs of a post and a word that it holds, each pair once, sorted by word."""

    posts: Indices
    starts: Indices  # the posts that hold word w are posts[starts[w] : starts[w + 1]]
    sizes: Indices  # the number of distinct words in each post

    @cached_property
    def words(self) -> Indices:
        """The word of each pair."""
        return np.repeat(np.arange(len(self.starts) - 1), self.starts[1:] - self.starts[:-1])

    def of(self, posts: Indices) -> "Bags":
        """The bags of these posts alone, numbered in this order."""
        places = np.full(len(self.sizes), -1)
        places[posts] = np.arange(len(posts))
        kept = np.flatnonzero((places >= 0)[self.posts])
        return Bags(places[self.posts[kept]], run_starts(self.words[kept]), self.sizes[posts])

    def apart(self, windows: Indices) -> "Bags":
        """Given each post's window, the same bags with words that no two windows share, sorted by window."""
        if windows[0] == windows[-1]:
            return self
        owners = windows[self.posts]
        order = owners.astype(np.min_scalar_type(windows[-1])).argsort(kind="stable")  # short keys get a radix sort
        return Bags(self.posts[order], run_starts((owners * len(self.starts) + self.words)[order]), self.sizes)

    def shared_with(self, posts: Indices) -> Indices:
        """For each of these posts, a row of how many words every post has in common with it."""
        own, firsts = self._by_post
        sizes, width = self.sizes[posts], len(self.sizes)
        words = own[ranges(firsts[posts], sizes)]
        holders = self.starts[words + 1] - self.starts[words]
        cells = self.posts[ranges(self.starts[words], holders)]
        if len(posts) > 1:
            cells += np.arange(0, len(posts) * width, width).repeat(sizes).repeat(holders)
        return np.bincount(cells, minlength=len(posts) * width).reshape(-1, width)

    def typicality(self) -> NDArray[np.float64]:
        """The mean, over a post's words, of the log of how many posts hold them. The average post has 0."""
        holders = np.diff(self.starts)
        means = np.bincount(self.posts, np.repeat(np.log(holders), holders), len(self.sizes)) / self.sizes.clip(1)
        return means - means.mean()

    @cached_property
    def _by_post(self) -> tuple[Indices, Indices]:
        """The words of one post after another, and where each post's begin."""
        return np.sort(self.posts << 32 | self.words) & 0xFFFFFFFF, self.sizes.cumsum() - self.sizes


@cache
def stop_words() -> frozenset[str]:
    """Function words of the larger spaced languages. Negations are not among them."""
    return frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())


def bags_of_words(texts: Sequence[str]) -> Bags:
    hashes, posts = word_pairs(texts)
    return Bags(posts, run_starts(hashes), np.bincount(posts, minlength=len(texts)))


def word_pairs(texts: Sequence[str]) -> tuple[Hashes, Indices]:
    """The pairs of `Bags`, with the high bits of each word's hash."""
    # One sort groups the words and finds the repeats: the post takes the place of the hash's low bits.
    bits = len(texts).bit_length()
    low_bits = np.uint64((1 << bits) - 1)
    step, parts = _CHARACTERS_AT_ONCE * len(texts) // (sum(map(len, texts)) + 1) + 1, []
    for start in range(0, len(texts), step):
        hashes, posts = hashed_words(texts[start : start + step])
        parts.append(hashes & ~low_bits | (posts + start).view(np.uint64))
    pairs = np.concatenate(parts)
    pairs.sort()
    bounds = np.concatenate([[0], pairs.searchsorted(_stop_ranges(low_bits)), [len(pairs)]])
    pairs = pairs.compress(changes(pairs)[:-1] & every_other(bounds))
    return pairs & ~low_bits, (pairs & low_bits).view(np.intp)


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """These ranges, one after another."""
    offsets = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return offsets + np.arange(len(offsets))


def run_starts(values: Hashes | Indices) -> Indices:
    """Where each run of equal values starts, and last, where the values end."""
    return changes(values).nonzero()[0]


@cache
def _stop_ranges(low_bits: np.uint64) -> Hashes:
    stops = np.sort(hashes_of(stop_words())) & ~low_bits
    return np.column_stack([stops, stops | low_bits]).ravel()
