"""Which posts hold which words, stop words aside: the sparse matrix that both rankers start from."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.detection.hashed_words import Hashes, Indices, hashed_words

_POSTS_AT_ONCE = 2000  # keeps the buffers in the processor's cache


@dataclass(frozen=True)
class Bags:
    """Pairs of a post and a word that it holds, each pair once, sorted by word."""

    posts: Indices
    starts: Indices  # the posts that hold word w are posts[starts[w] : starts[w + 1]]
    sizes: Indices  # the number of distinct words in each post

    def shared_with(self, post: int) -> Indices:
        """How many words each post has in common with this one."""
        words = np.searchsorted(self.starts, np.flatnonzero(self.posts == post), "right") - 1
        holders = [self.posts[self.starts[word] : self.starts[word + 1]] for word in words.tolist()]
        return np.bincount(np.concatenate([self.posts[:0], *holders]), minlength=len(self.sizes))

    def typicality(self) -> NDArray[np.float64]:
        """The mean, over a post's words, of the log of how many posts hold them. The average post has 0."""
        holders = np.diff(self.starts)
        means = np.bincount(self.posts, np.repeat(np.log(holders), holders), len(self.sizes)) / self.sizes.clip(1)
        return means - means.mean()


@cache
def stop_words() -> frozenset[str]:
    """Function words of the larger spaced languages. Negations are not among them."""
    return frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())


def bags_of_words(texts: pl.Series) -> Bags:
    # One sort groups the words and finds the repeats: the post takes the place of the hash's low bits.
    bits = len(texts).bit_length()
    low_bits = np.uint64((1 << bits) - 1)
    parts = []
    for start in range(0, len(texts), _POSTS_AT_ONCE):
        hashes, posts = hashed_words(texts.slice(start, _POSTS_AT_ONCE))
        parts.append(hashes & ~low_bits | (posts + start).astype(np.uint64))
    pairs = np.concatenate(parts)
    pairs.sort()
    stops = _stop_hashes() & ~low_bits
    bounds = np.searchsorted(pairs, np.column_stack([stops, stops | low_bits]).ravel())
    between_stops = np.repeat(np.arange(len(bounds) + 1) % 2 == 0, np.diff(bounds, prepend=0, append=len(pairs)))
    pairs = pairs[_changes(pairs) & between_stops]
    starts = np.append(np.flatnonzero(_changes(pairs & ~low_bits)), len(pairs))
    posts = (pairs & low_bits).astype(np.intp)
    return Bags(posts, starts, np.bincount(posts, minlength=len(texts)))


@cache
def _stop_hashes() -> Hashes:
    return np.sort(hashed_words(pl.Series([" ".join(stop_words())]))[0])


def _changes(values: Hashes) -> NDArray[np.bool_]:
    changes = np.ones(len(values), np.bool_)
    changes[1:] = values[1:] != values[:-1]
    return changes
