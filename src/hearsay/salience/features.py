"""What the salience model sees in a post: runs of characters, cue words and the post's form."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.cues import has_cue, unpunctuated
from hearsay.posts.text import LINK, MARKUP

BITS = 20
RUN_LENGTHS = (3, 5)
_ODD = np.uint32(0x9E3779B1)

_CUES = (
    "affected_people",
    "infrastructure",
    "advice",
    "donations",
    "sympathy",
    "report",
    "hazard",
    "chatter",
    "denial",
)
_text = pl.col("text")
_body = pl.col("body")
_length = _body.str.len_bytes().cast(pl.Float32)
_FORM = {
    "link": _text.str.contains(LINK),
    "repost": _text.str.contains("RT @", literal=True),
    "reply": _text.str.starts_with("@"),
    "number": _body.str.contains(r"\d"),
    "colon": _body.str.contains("[:：]"),
    "question": _body.str.contains("[?？؟]"),
    "exclamation": _body.str.contains("[!！]"),
    "emoji": _body.str.contains(r"[\u2600-\u27bf\U0001f300-\U0001faff]|[:;]-?[()D]"),
    "hashtags": _body.str.count_matches("#", literal=True).clip(upper_bound=6) / 4,
    "length": _length.clip(upper_bound=120) / 64,
    "short": _length < 30,
}


def surface_features(texts: pl.Series) -> pl.DataFrame:
    """Each text's `body`, in lower case without links and mentions, then the traits that hold in any language."""
    cues = {group: has_cue(pl.col("bare"), group) for group in _CUES}
    return (
        pl.DataFrame({"text": texts.cast(pl.String).fill_null("")})
        .with_columns(body=" " + _text.str.replace_all(MARKUP, " ").str.strip_chars().str.to_lowercase() + " ")
        .with_columns(bare=unpunctuated(_body))
        .select("body", *(trait.cast(pl.Float32).alias(name) for name, trait in (cues | _FORM).items()))
    )


def runs(bodies: pl.Series) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The number of characters in each body, and the bucket of the run at each character, a row for each run length.

    A run that would cross into the next post gets bucket 0, which has no weight. The hash is written
    out here because a library's may change between versions, and the weights would then mean nothing.
    """
    texts = bodies.to_list()
    lengths = np.array([len(text) for text in texts], np.intp)
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), "<u4").copy()
    characters[(characters >= ord("1")) & (characters <= ord("9"))] = ord("0")
    room = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(characters))
    hashes = np.zeros(len(characters), np.uint32)
    buckets = []
    for length in range(1, max(RUN_LENGTHS) + 1):
        following = characters[length - 1 :]
        hashes[: len(following)] += following
        hashes *= _ODD
        if length in RUN_LENGTHS:
            buckets.append((hashes >> 32 - BITS) * (room >= length))
    return lengths, np.array(buckets)
