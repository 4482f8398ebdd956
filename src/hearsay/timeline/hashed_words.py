"""The words of many posts at once, cut from one buffer of bytes and known only by a hash.

This is `hearsay.posts.text.words` at a quarter of the cost. It differs in one way: a link or a mention takes with it
everything up to the next space. Streams keep these hashes in their state, so they must not change.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.text import EMOJI_MARKS, UNSPACED

Indices = NDArray[np.intp]
Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_LETTER, _MARK, _SEPARATOR, _UNSPACED = 1, 2, 3, 4
_ROLES = np.zeros(0x110000, np.uint8)  # by code point, and filled as characters are met

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 128  # past this many bytes, only a word's length counts

_LINKS = (b"http://", b"https://", b"www.", b"pic.twit")
_LINK_STARTS = np.array([[int.from_bytes(link, "little")] for link in _LINKS], np.uint64)
_LINK_BYTES = _FIRST_BYTES[[[len(link)] for link in _LINKS]]


def hashed_words(texts: Sequence[str]) -> tuple[Hashes, Indices]:
    """The hash of every word, and the position of its text."""
    written, eights, bounds = _joined(map(str.lower, texts))
    inside, unspaced_starts, unspaced_stops = _letters(written)
    edges = changes(inside).nonzero()[0][1:-1]
    starts, stops = edges[::2].copy(), edges[1::2]
    openings = eights[starts]
    kept = _outside_markup(written, inside, starts, openings, unspaced_starts)
    starts = starts.take(kept)
    hashes = _hash(eights, openings.take(kept), starts, stops[kept] - starts)
    firsts = starts.searchsorted(bounds)
    posts = np.arange(len(texts)).repeat(firsts[1:] - firsts[:-1])
    if len(unspaced_starts):
        starts, stops = _pairs(unspaced_starts, unspaced_stops)
        hashes = np.append(hashes, _hash(eights, eights[starts], starts, stops - starts))
        posts = np.append(posts, bounds.searchsorted(starts) - 1)
    return hashes, posts


def hashes_of(words: Iterable[str]) -> Hashes:
    """The hash of each of these, taken as one word."""
    _, eights, bounds = _joined(words)
    starts = bounds[:-1] + 1
    return _hash(eights, eights[starts], starts, bounds[1:] - starts)


def changes(values: NDArray[Any]) -> Mask:
    """True where a value differs from the one before, at the start, and once more past the end."""
    differs = np.empty(len(values) + 1, np.bool_)
    differs[0] = differs[-1] = True
    np.not_equal(values[1:], values[:-1], out=differs[1:-1])
    return differs


def every_other(bounds: Indices) -> Mask:
    """True from the first bound to the second, from the third to the fourth, and so on."""
    return (np.arange(1, len(bounds)) & 1 > 0).repeat(bounds[1:] - bounds[:-1])


def _joined(texts: Iterable[str]) -> tuple[Bytes, Hashes, Indices]:
    """The bytes, the eight bytes from each of them as one number, and where the spaces between the texts are."""
    encoded = [b"", *map(str.encode, texts)]
    written = b" ".join([*encoded, b" " * 8])
    bounds = (np.fromiter(map(len, encoded), np.intp, len(encoded)) + 1).cumsum() - 1
    return np.frombuffer(written, np.uint8), np.ndarray((len(written) - 7,), "<u8", written, strides=(1,)), bounds


def _letters(written: Bytes) -> tuple[Mask, Indices, Indices]:
    """Which bytes are inside a spaced word; and where each unspaced letter, with its marks, starts and stops."""
    inside = (written - ord("a") < 26) | (written - ord("0") < 10)
    wide = (written > 127).nonzero()[0]
    wide_bytes = written[wide]
    is_lead = wide_bytes >= 0xC0  # in UTF-8, such a byte starts a character
    characters = is_lead.cumsum() - 1  # of each wide byte
    roles = _roles(np.frombuffer(wide_bytes.tobytes().decode().encode("utf-32-le"), "<u4"))
    starts = stops = wide[:0]
    if (roles == _UNSPACED).any():
        starts = wide[is_lead]
        stops = starts + np.bincount(characters)
        is_base = (roles != _MARK) | ~_follows(starts, stops)[:-1]
        unspaced = (roles[is_base] == _UNSPACED)[is_base.cumsum() - 1]
        roles[unspaced] = _UNSPACED
        starts, stops = starts[unspaced & is_base], stops[unspaced & np.append(is_base[1:], True)]
    inside[wide] = (roles <= _MARK)[characters]
    return inside, starts, stops


def _pairs(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """The words of unspaced letters: each letter with the next, and the first and last of a stretch alone."""
    follows = _follows(starts, stops)
    with_next, is_first = stops[np.arange(len(stops)) + follows[1:]], ~follows[:-1]
    return np.concatenate([starts, starts[is_first]]), np.concatenate([with_next, stops[is_first]])


def _follows(starts: Indices, stops: Indices) -> Mask:
    """Whether each starts where the one before stops, and then False."""
    return np.concatenate([[False], starts[1:] == stops[:-1], [False]])


def _roles(characters: NDArray[np.uint32]) -> Bytes:
    """Each character's role is found when it is first met."""
    if new := list(map(chr, set(characters[_ROLES[characters] == 0].tolist()))):
        unspaced = pl.Series(new).str.contains(f"[{UNSPACED}]")
        for character, is_unspaced in zip(new, unspaced, strict=True):
            kind = unicodedata.category(character)[0]
            if kind in "LN":
                _ROLES[ord(character)] = _UNSPACED if is_unspaced else _LETTER
            else:
                _ROLES[ord(character)] = _MARK if kind == "M" and character not in EMOJI_MARKS else _SEPARATOR
    return _ROLES[characters]


def _outside_markup(written: Bytes, inside: Mask, starts: Indices, openings: Hashes, unspaced: Indices) -> Indices:
    """The words but those from the start of a link or a mention to the next space or unspaced letter."""
    fours = openings.astype(np.uint32)
    maybe = reduce(or_, (fours == int.from_bytes(link[:4], "little") for link in _LINKS)).nonzero()[0]
    links = starts[maybe[(openings[maybe] & _LINK_BYTES == _LINK_STARTS).any(axis=0)]]
    signs = (written == ord("@")).nonzero()[0]
    opens = np.sort(np.concatenate([links, signs[~inside[signs - 1]]]))
    is_break = written <= ord(" ")
    is_break[unspaced] = True
    spaces = is_break.nonzero()[0]
    firsts, ends = starts.searchsorted(opens), starts.searchsorted(spaces[spaces.searchsorted(opens)])
    firsts[1:] = np.maximum(firsts[1:], ends[:-1])  # one may lie inside another
    bounds = np.concatenate([[0], np.stack([firsts, ends], axis=1).ravel(), [len(starts)]])
    return every_other(bounds).nonzero()[0]


def _hash(eights: Hashes, openings: Hashes, starts: Indices, lengths: Indices) -> Hashes:
    hashes = (openings & _FIRST_BYTES.take(lengths, mode="clip")) * _ODD
    longer = (lengths > 8).nonzero()[0]
    for done in range(8, _LONGEST, 8):
        if not len(longer):
            return hashes
        so_far, left = hashes[longer], lengths[longer] - done
        more = eights[starts[longer] + done] & _FIRST_BYTES.take(left, mode="clip")
        hashes[longer] = (so_far ^ so_far >> 32 ^ more) * _ODD
        longer = longer[left > 8]
    hashes[longer] += lengths[longer].astype(np.uint64) * _ODD
    return hashes
