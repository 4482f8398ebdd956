"""The words of many posts at once, cut from one buffer of bytes and known only by a hash.

This is `hearsay.posts.text.words` at a third of the cost, which makes `textrank` twice as fast.
It differs in one way: a link or a mention takes with it everything up to the next space.
"""

import unicodedata

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.text import spaced

Indices = NDArray[np.intp]
Hashes = NDArray[np.uint64]

_MAY_BE_LETTER = bytes(byte > 127 or chr(byte).isalnum() for byte in range(256))
_LINK_STARTS = (b"http://", b"https://", b"www.", b"pic.twit")

_LETTER, _MARK, _SEPARATOR, _UNSPACED = 1, 2, 3, 4
_ROLES = np.zeros(0x110000, np.uint8)  # by code point, and filled as characters are met

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 128  # past this many bytes, only a word's length counts


def hashed_words(texts: pl.Series) -> tuple[Hashes, Indices]:
    """The hash of every word, and the position of its text. No text is null."""
    encoded = texts.str.to_lowercase().cast(pl.Binary).to_list()
    ends = np.cumsum(np.fromiter(map(len, encoded), np.intp, len(encoded)) + 1) + 1
    written = b" ".join([b" ", *encoded, b" " * 8])
    inside, unspaced_starts, unspaced_stops = _letters(written)
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, stops = edges[::2], edges[1::2]
    # Overlapping items: item i is the eight bytes from offset i, so most words are read in one step.
    eights: Hashes = np.ndarray((len(written) - 7,), "<u8", written, strides=(1,))
    openings = eights[starts]
    kept = np.flatnonzero(~_is_markup(np.frombuffer(written, np.uint8), inside, starts, openings, unspaced_starts))
    starts, stops = starts[kept], stops[kept]
    hashes = _hash(eights, openings[kept], starts, stops - starts)
    posts = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(starts, ends), prepend=0))
    if len(unspaced_starts):
        starts, stops = _pairs(unspaced_starts, unspaced_stops)
        hashes = np.append(hashes, _hash(eights, eights[starts], starts, stops - starts))
        posts = np.append(posts, np.searchsorted(ends, starts))
    return hashes, posts


def _letters(written: bytes) -> tuple[NDArray[np.bool_], Indices, Indices]:
    """Which bytes are inside a spaced word; and where each unspaced letter, with its marks, starts and stops."""
    inside = np.frombuffer(bytearray(written).translate(_MAY_BE_LETTER), np.bool_)
    buffer = np.frombuffer(written, np.uint8)
    wide = np.flatnonzero(buffer > 127)
    wide_bytes = buffer[wide]
    leads = np.flatnonzero(wide_bytes >= 0xC0)  # in UTF-8, such a byte starts a character
    widths = np.diff(leads, append=len(wide))
    roles = _roles(np.frombuffer(wide_bytes.tobytes().decode().encode("utf-32-le"), "<u4"))
    starts = stops = wide[:0]
    if (roles == _UNSPACED).any():
        starts, stops = wide[leads], wide[leads] + widths
        bases = np.flatnonzero((roles != _MARK) | (starts != np.roll(stops, 1)))
        sizes = np.diff(bases, append=len(roles))
        unspaced = roles[bases] == _UNSPACED
        roles[np.repeat(unspaced, sizes)] = _UNSPACED
        starts, stops = starts[bases[unspaced]], stops[(bases + sizes - 1)[unspaced]]
    inside[wide] = np.repeat(roles <= _MARK, widths)
    return inside, starts, stops


def _pairs(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """The words of unspaced letters: each letter with the next, and the first and last of a stretch alone."""
    follows = starts == np.roll(stops, 1)
    with_next = np.where(np.roll(follows, -1), np.roll(stops, -1), stops)
    return np.append(starts, starts[~follows]), np.append(with_next, stops[~follows])


def _roles(characters: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """What `spaced` does with each character: it is asked once, and the answer kept."""
    if new := list(set(characters[_ROLES[characters] == 0].tolist())):
        answers = pl.select(spaced(pl.lit(pl.Series([chr(code) for code in new])))).to_series()
        for code, answer in zip(new, answers, strict=True):
            if " " in answer:
                _ROLES[code] = _SEPARATOR if answer == " " else _UNSPACED
            else:
                _ROLES[code] = _MARK if unicodedata.category(chr(code)).startswith("M") else _LETTER
    return _ROLES[characters]


def _is_markup(
    written: NDArray[np.uint8], inside: NDArray[np.bool_], starts: Indices, openings: Hashes, unspaced: Indices
) -> NDArray[np.bool_]:
    """The words from the start of a link or a mention to the next space or unspaced letter."""
    is_link = np.zeros(len(starts), np.bool_)
    for link in _LINK_STARTS:
        is_link |= openings & _FIRST_BYTES[len(link)] == int.from_bytes(link, "little")
    signs = np.flatnonzero(written == ord("@"))
    opens = np.concatenate([starts[is_link], signs[~inside[signs - 1]]])
    is_break = written <= ord(" ")
    is_break[unspaced] = True
    spaces = np.flatnonzero(is_break)
    reach = np.zeros(len(starts) + 1, np.intp)
    np.maximum.at(reach, np.searchsorted(starts, opens), spaces[np.searchsorted(spaces, opens)])
    return np.maximum.accumulate(reach[:-1]) > starts


def _hash(eights: Hashes, openings: Hashes, starts: Indices, lengths: Indices) -> Hashes:
    hashes = (openings & _FIRST_BYTES[np.minimum(lengths, 8)]) * _ODD
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, _LONGEST, 8):
        if not len(longer):
            return hashes
        so_far, left = hashes[longer], lengths[longer] - done
        more = eights[starts[longer] + done] & _FIRST_BYTES[np.minimum(left, 8)]
        hashes[longer] = (so_far ^ so_far >> np.uint64(32) ^ more) * _ODD
        longer = longer[left > 8]
    hashes[longer] += lengths[longer].astype(np.uint64) * _ODD
    return hashes
