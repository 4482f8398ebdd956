"""Which posts hold which words: the sparse matrix that both rankers start from.

The words are those of `hearsay.text.words`, less stop words. They are cut from one buffer of bytes
and known only by a hash, because making a string of each word costs more than all the ranking.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.text import MARKUP, spaced

Indices = NDArray[np.intp]
Hashes = NDArray[np.uint64]

_FOLD = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 128  # past this many bytes, only a word's length counts


@dataclass(frozen=True)
class Bags:
    """Pairs of a post and a word that it holds, each pair once, sorted by word."""

    posts: Indices
    starts: Indices  # the posts that hold word w are posts[starts[w] : starts[w + 1]]
    words: Indices
    hashes: Hashes  # of each word, in 40 bits: the same in any process
    sizes: Indices  # the number of distinct words in each post

    def shared_with(self, post: int) -> Indices:
        """How many words each post has in common with this one."""
        holders = [self.posts[self.starts[word] : self.starts[word + 1]] for word in self.words[self.posts == post]]
        return np.bincount(np.concatenate([self.posts[:0], *holders]), minlength=len(self.sizes))


@cache
def stop_words() -> frozenset[str]:
    """Function words of the larger spaced languages. Negations are not among them."""
    return frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())


def bags_of_words(texts: pl.Series) -> Bags:
    """The bags of texts, none of which is null."""
    hashes, posts = _hashed_words(texts)
    # One sort groups the words and finds the repeats: the post takes the place of the hash's low bits.
    bits = len(texts).bit_length()
    low_bits = np.uint64((1 << bits) - 1)
    pairs = np.sort(hashes & ~low_bits | posts.astype(np.uint64))
    keep = _changes(pairs)
    stops = _stop_hashes() & ~low_bits
    lows, highs = np.searchsorted(pairs, stops), np.searchsorted(pairs, stops | low_bits)
    for low, high in zip(lows[lows < highs].tolist(), highs[lows < highs].tolist(), strict=True):
        keep[low:high] = False
    pairs = pairs[keep]
    starts = np.append(np.flatnonzero(_changes(pairs & ~low_bits)), len(pairs))
    posts = (pairs & low_bits).astype(np.intp)
    words = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return Bags(posts, starts, words, pairs[starts[:-1]] >> 24, np.bincount(posts, minlength=len(texts)))


@cache
def _stop_hashes() -> Hashes:
    return _cut(" ".join(stop_words()).encode())[0]


def _hashed_words(texts: pl.Series) -> tuple[Hashes, Indices]:
    """The hash and the post of every word. A table of bytes does for ASCII what `spaced` does for the rest."""
    text = pl.col("text")
    unmarked = pl.DataFrame({"text": texts}).select(text.str.replace_all(MARKUP, " "))
    is_ascii = text.str.len_bytes() == text.str.len_chars()
    folded = unmarked.select(pl.coalesce(spaced(pl.when(~is_ascii).then(text)), text))
    buffer, lengths = folded.select(text.str.join(" ").cast(pl.Binary)).item(), folded["text"].str.len_bytes()
    hashes, offsets = _cut(buffer.translate(_FOLD))
    ends = np.searchsorted(offsets, np.cumsum(lengths.to_numpy() + 1, dtype=np.intp))
    return hashes, np.repeat(np.arange(len(texts)), np.diff(ends, prepend=0))


def _cut(buffer: bytes) -> tuple[Hashes, Indices]:
    """The hash and the offset of each run of bytes between spaces."""
    padded = b"".join([b" ", buffer, b" " * 8])
    inside = np.frombuffer(padded, np.uint8) != 32
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    offsets, lengths = edges[::2], edges[1::2] - edges[::2]
    # Overlapping items: item i is the eight bytes from offset i, so most words are read in one step.
    eights: Hashes = np.ndarray((len(buffer) + 1,), "<u8", padded, offset=1, strides=(1,))
    hashes = (eights[offsets] & _FIRST_BYTES[np.minimum(lengths, 8)]) * _ODD
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, _LONGEST, 8):
        left = lengths[longer] - done
        so_far = hashes[longer]
        more = eights[offsets[longer] + done] & _FIRST_BYTES[np.minimum(left, 8)]
        hashes[longer] = (so_far ^ so_far >> np.uint64(32) ^ more) * _ODD
        longer = longer[left > 8]
        if not len(longer):
            break
    else:
        hashes[longer] += lengths[longer].astype(np.uint64) * _ODD
    return hashes, offsets


def _changes(values: Hashes) -> NDArray[np.bool_]:
    changes = np.ones(len(values), np.bool_)
    changes[1:] = values[1:] != values[:-1]
    return changes
