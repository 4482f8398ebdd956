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

_FOLD = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_LOWERED = pl.col("text").str.replace_all(MARKUP, " ").str.to_lowercase()
_LETTER, _SEPARATOR, _UNSPACED = 1, 2, 3
_ROLES = np.zeros(0x110000, np.uint8)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 128  # past this many bytes, only a word's length counts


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
    stops = _stop_hashes() & ~low_bits
    bounds = np.searchsorted(pairs, np.column_stack([stops, stops | low_bits]).ravel())
    between_stops = np.repeat(np.arange(len(bounds) + 1) % 2 == 0, np.diff(bounds, prepend=0, append=len(pairs)))
    pairs = pairs[_changes(pairs) & between_stops]
    starts = np.append(np.flatnonzero(_changes(pairs & ~low_bits)), len(pairs))
    posts = (pairs & low_bits).astype(np.intp)
    return Bags(posts, starts, np.bincount(posts, minlength=len(texts)))


@cache
def _stop_hashes() -> Hashes:
    return np.sort(_cut(" ".join(stop_words()).encode())[0])


def _hashed_words(texts: pl.Series) -> tuple[Hashes, Indices]:
    """The hash and the post of every word."""
    lowered = pl.DataFrame({"text": texts}).select(_LOWERED).to_series()
    buffer, ends, unspaced = _folded(lowered)
    if len(unspaced):
        lowered = lowered.scatter(unspaced, pl.select(spaced(pl.lit(lowered.gather(unspaced)))).to_series())
        buffer, ends, _ = _folded(lowered)
    hashes, offsets = _cut(buffer)
    return hashes, np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(offsets, ends), prepend=0))


def _folded(texts: pl.Series) -> tuple[bytes, Indices, Indices]:
    """The texts as one buffer with spaces for separators, where each one ends, and which hold an unspaced script."""
    encoded = texts.cast(pl.Binary).to_list()
    ends = np.cumsum(np.fromiter(map(len, encoded), np.intp, len(encoded)) + 1)
    buffer = np.frombuffer(bytearray(b" ".join(encoded).translate(_FOLD)), np.uint8)
    wide = np.flatnonzero(buffer > 127)
    wide_bytes = buffer[wide]
    characters = np.frombuffer(wide_bytes.tobytes().decode().encode("utf-32-le"), "<u4")
    roles = _roles(characters)[np.cumsum(wide_bytes >= 0xC0) - 1]  # in UTF-8, such a byte starts a character
    buffer[wide[roles == _SEPARATOR]] = 32
    return buffer.tobytes(), ends, np.flatnonzero(np.bincount(np.searchsorted(ends, wide[roles == _UNSPACED], "right")))


def _roles(characters: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """What `spaced` does with each character: it is asked once, and the answer kept."""
    new = list(set(characters[_ROLES[characters] == 0].tolist()))
    if new:
        answers = pl.select(spaced(pl.lit(pl.Series([chr(code) for code in new])))).to_series()
        _ROLES[new] = [_SEPARATOR if answer == " " else _UNSPACED if " " in answer else _LETTER for answer in answers]
    return _ROLES[characters]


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
