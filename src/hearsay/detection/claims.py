"""Which wordings say the same thing, and which claims make up a large part of a window."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearsay.detection.bags import Bags
from hearsay.detection.hashed_words import Indices

Mask = NDArray[np.bool_]

# A claim in a fifth of the posts escapes this many random samples less than once in a million windows.
_SAMPLES = 64
_GOLDEN = 0.6180339887498949  # its multiples spread evenly, and keep step with no period in the posts


class Likeness(NamedTuple):
    """How every wording compares with one of them."""

    cosine: NDArray[np.float64]
    is_copy: Mask
    is_retelling: Mask


class Claims(NamedTuple):
    common: list[Mask]  # the wordings of each claim that must be shown, largest first
    popularity: Indices  # the posts that each wording is known to stand for


@dataclass(frozen=True)
class Sayings:
    """Wordings to compare. A denial shares most of its words with the claim, yet is never a copy of it."""

    bags: Bags
    denies: Mask
    alike: float

    def like(self, one: int) -> Likeness:
        shared, sizes = self.bags.shared_with(one), self.bags.sizes
        size = sizes[one]
        cosine = shared / np.sqrt(np.maximum(sizes * size, 1))
        # The second case is a post that was cut short, or repeated with a few words added.
        is_copy = (shared >= self.alike * (sizes + size - shared)) | (
            (shared >= 4) & (shared == np.minimum(sizes, size)) & (cosine >= self.alike)
        )
        agrees = (self.denies == self.denies[one]) & (shared > 0)
        is_copy &= agrees
        is_copy[one] = True
        return Likeness(cosine, is_copy, is_copy | (agrees & (shared >= 3) & (cosine >= 0.4)))


def find_claims(sayings: Sayings, copies: Indices, share: float) -> Claims:
    """The claims in `share` of the posts or more. `copies` covers the leading wordings, which are the window's own.

    Posts are sampled, and each one's copies and retellings are then counted exactly. Sets of copies are
    taken first, so that two claims about one subject do not pass for one.
    """
    own, ends = len(copies), np.cumsum(copies)
    samples = np.unique(np.searchsorted(ends, np.arange(_SAMPLES) * _GOLDEN % 1 * ends[-1], side="right"))
    enough = max(share * ends[-1], 2)
    popularity = copies.copy()
    of_copies, of_retellings = [], []
    for sample in (np.arange(own) if own <= _SAMPLES else samples).tolist():
        likeness = sayings.like(sample)
        is_copy, is_retelling = likeness.is_copy[:own], likeness.is_retelling[:own]
        count = copies[is_copy].sum()
        popularity[is_copy] = np.maximum(popularity[is_copy], count)
        if count >= enough:
            of_copies.append(is_copy)
        if copies[is_retelling].sum() >= enough:
            of_retellings.append(is_retelling)

    common: list[Mask] = []
    unclaimed = copies.copy()
    for candidates in (of_copies, of_retellings):
        while candidates:
            largest = max(candidates, key=lambda members: unclaimed[members].sum())
            if unclaimed[largest].sum() < enough:
                break
            common.append(largest & (unclaimed > 0))
            unclaimed[largest] = 0
    return Claims(common, popularity)
