"""The words of many posts at once, cut from one buffer of bytes and known only by a hash.

This is `hearsay.text.words` at a fifth of the cost, most of which lies in making a string of each word.
It differs in one way: a link or a mention takes with it everything up to the next space.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.text import copy_key, spaced

Indices = NDArray[np.intp]
Hashes = NDArray[np.uint64]

_SPACE = ord(" ")
_ASCII_FOLDED = bytes(byte if byte > 127 or chr(byte).isalnum() else _SPACE for byte in range(256))
_LINK_STARTS = (b"http://", b"https://", b"www.", b"pic.twit")

_LETTER, _SEPARATOR, _UNSPACED = 1, 2, 3
_ROLES = np.zeros(0x110000, np.uint8)  # by code point, and filled as characters are met

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 128  # past this many bytes, only a word's length counts


def hashed_words(texts: pl.Series) -> tuple[Hashes, Indices]:
    """The hash of every word, and the position of its text. No text is null."""
    written, folded, ends, unspaced = _join(texts)
    if len(unspaced):
        rewritten = pl.select(copy_key(pl.lit(texts.gather(unspaced)))).to_series()
        written, folded, ends, _ = _join(texts.clone().scatter(unspaced, rewritten))

    inside = folded != _SPACE
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, stops = edges[::2], edges[1::2]
    # Overlapping items: item i is the eight bytes from offset i, so most words are read in one step.
    eights: Hashes = np.ndarray((len(written) - 7,), "<u8", written, strides=(1,))
    openings = eights[starts]
    kept = np.flatnonzero(~_is_markup(np.frombuffer(written, np.uint8), inside, starts, openings))
    starts, stops = starts[kept], stops[kept]
    counts = np.diff(np.searchsorted(starts, ends), prepend=0)
    return _hash(eights, openings[kept], starts, stops - starts), np.repeat(np.arange(len(texts)), counts)


def _join(texts: pl.Series) -> tuple[bytes, NDArray[np.uint8], Indices, Indices]:
    """The texts in lower case; the same with a space for each separator; where each ends; and which are unspaced."""
    encoded = texts.str.to_lowercase().cast(pl.Binary).to_list()
    written = b" ".join([b" ", *encoded, b" " * 8])
    ends = np.cumsum(np.fromiter(map(len, encoded), np.intp, len(encoded)) + 1) + 1
    folded = np.frombuffer(bytearray(written).translate(_ASCII_FOLDED), np.uint8)
    wide = np.flatnonzero(folded > 127)
    wide_bytes = folded[wide]
    characters = np.frombuffer(wide_bytes.tobytes().decode().encode("utf-32-le"), "<u4")
    roles = _roles(characters)[np.cumsum(wide_bytes >= 0xC0) - 1]  # in UTF-8, such a byte starts a character
    folded[wide[roles == _SEPARATOR]] = _SPACE
    unspaced = np.flatnonzero(np.bincount(np.searchsorted(ends, wide[roles == _UNSPACED])))
    return written, folded, ends, unspaced


def _roles(characters: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """What `spaced` does with each character: it is asked once, and the answer kept."""
    if new := list(set(characters[_ROLES[characters] == 0].tolist())):
        answers = pl.select(spaced(pl.lit(pl.Series([chr(code) for code in new])))).to_series()
        _ROLES[new] = [_SEPARATOR if answer == " " else _UNSPACED if " " in answer else _LETTER for answer in answers]
    return _ROLES[characters]


def _is_markup(
    written: NDArray[np.uint8], inside: NDArray[np.bool_], starts: Indices, openings: Hashes
) -> NDArray[np.bool_]:
    """The words from the start of a link or a mention to the next space."""
    is_link = np.zeros(len(starts), np.bool_)
    for link in _LINK_STARTS:
        is_link |= openings & _FIRST_BYTES[len(link)] == int.from_bytes(link, "little")
    signs = np.flatnonzero(written == ord("@"))
    opens = np.concatenate([starts[is_link], signs[~inside[signs - 1]]])
    spaces = np.flatnonzero(written <= _SPACE)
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
