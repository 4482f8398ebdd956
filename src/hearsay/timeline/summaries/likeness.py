"""Which wordings say the same thing, and which claims make up a large part of a window."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearsay.timeline.hashed_words import Indices, Mask
from hearsay.timeline.summaries.bags import Bags

# A claim in a fifth of the posts escapes this many random samples less than once in a million windows.
_SAMPLES = 64
_CELLS_AT_ONCE = 20_000  # keeps a comparison's arrays in the processor's cache
_WORDS_AT_ONCE = 1_000_000  # bounds its memory where posts are long
# Multiples of the golden ratio spread evenly, and keep step with no period in the posts.
_PLACES = np.arange(_SAMPLES) * 0.6180339887498949 % 1


class Likeness(NamedTuple):
    """How every wording compares with some of them, a row for each of those."""

    cosine: NDArray[np.float64]
    is_copy: Mask
    is_paraphrase: Mask


class Repeats(NamedTuple):
    common: list[Mask]  # the wordings of each claim that must be shown, largest first
    popularity: Indices  # the posts that each wording is known to stand for


@dataclass(frozen=True)
class WordSets:
    """Wordings to compare. A denial shares most of its words with the claim, yet is never a copy of it."""

    bags: Bags
    denies: Mask
    alike: float

    def like_each(self, many: Indices) -> Iterator[Likeness]:
        """As `like`, a few rows at a time."""
        step = self._rows_at_once
        return (self.like(many[start : start + step]) for start in range(0, len(many), step))

    def like(self, some: Indices) -> Likeness:
        if len(self.denies) > self._rows_at_once:
            return self._compare(some)
        cosine, is_copy, is_paraphrase = self._all_pairs
        return Likeness(cosine.take(some, 0), is_copy.take(some, 0), is_paraphrase.take(some, 0))

    @cached_property
    def _rows_at_once(self) -> int:
        return max(min(_CELLS_AT_ONCE // len(self.denies), _WORDS_AT_ONCE // (len(self.bags.posts) + 1)), 1)

    @cached_property
    def _all_pairs(self) -> Likeness:
        """A small window needs nearly all of them, and one call costs less than many."""
        return self._compare(np.arange(len(self.denies)))

    def _compare(self, some: Indices) -> Likeness:
        shared, sizes = self.bags.shared_with(some), self.bags.sizes
        size = sizes[some, None]
        cosine = shared / np.sqrt(np.maximum(sizes * size, 1))
        # The second case is a post that was cut short, or repeated with a few words added.
        is_copy = (shared >= self.alike * (sizes + size - shared)) | (
            (shared >= 4) & (shared == np.minimum(sizes, size)) & (cosine >= self.alike)
        )
        agrees = (self.denies == self.denies[some, None]) & (shared > 0)
        is_copy &= agrees
        is_copy[np.arange(len(some)), some] = True
        return Likeness(cosine, is_copy, is_copy | (agrees & (shared >= 3) & (cosine >= 0.4)))


def find_repeats(word_sets: WordSets, copies: Indices, share: float) -> Repeats:
    """The claims in `share` of the posts or more. `copies` covers the leading wordings, which are the window's own.

    Posts are sampled, and each one's copies and paraphrases are then counted exactly. Sets of copies are
    taken first, so that two claims about one subject do not pass for one.
    """
    own, ends = len(copies), np.cumsum(copies)
    samples = (
        np.arange(own) if own <= _SAMPLES else np.bincount(ends.searchsorted(_PLACES * ends[-1], "right")).nonzero()[0]
    )
    enough = max(share * ends[-1], 2)
    popularity = copies
    of_copies: list[Mask] = []
    of_paraphrases: list[Mask] = []
    for likeness in word_sets.like_each(samples):
        is_copy, is_paraphrase = likeness.is_copy[:, :own], likeness.is_paraphrase[:, :own]
        counts = is_copy @ copies
        popularity = np.maximum(popularity, (is_copy * counts[:, None]).max(axis=0))
        of_copies += list(is_copy[counts >= enough])
        of_paraphrases += list(is_paraphrase[is_paraphrase @ copies >= enough])

    common: list[Mask] = []
    unclaimed = copies.copy()
    for candidates in (of_copies, of_paraphrases):
        while candidates:
            largest = max(candidates, key=lambda members: unclaimed[members].sum())
            if unclaimed[largest].sum() < enough:
                break
            common.append(largest & (unclaimed > 0))
            unclaimed[largest] = 0
    return Repeats(common, popularity)
