"""What the salience model sees in a post: runs of characters, cue words and the post's form."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import yaml
from numpy.typing import NDArray

from hearsay.posts.text import LINK, MARKUP

BITS = 20
RUN_LENGTHS = (3, 5)
_ODD = np.uint32(0x9E3779B1)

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


@cache
def cues() -> dict[str, list[str]]:
    """Each group's patterns, to be found in a text that has a space on both sides of every word."""
    written = yaml.load(Path(__file__).with_name("cues.yaml").read_bytes(), yaml.CSafeLoader)
    return {
        group: [
            pl.escape_regex(pattern.replace("_", " "))
            for pattern in [f" {word} ".replace("* ", "") for word in lists["words"].split()] + lists["parts"].split()
        ]
        for group, lists in written.items()
    }


def describe(texts: pl.Series) -> pl.DataFrame:
    """Each text's `body`, in lower case without links and mentions, then the traits that hold in any language."""
    return (
        pl.DataFrame({"text": texts.cast(pl.String).fill_null("")})
        .with_columns(body=" " + _text.str.replace_all(MARKUP, " ").str.strip_chars().str.to_lowercase() + " ")
        .with_columns(bare=_body.str.replace_all(r"[[\p{P}\s]--[ ]]+", " "))
        .select("body", *_traits())
    )


@cache
def _traits() -> list[pl.Expr]:
    # Polars keeps a compiled pattern, where `contains_any` would build its automaton for every window.
    groups = {group: pl.col("bare").str.contains("|".join(patterns)) for group, patterns in cues().items()}
    return [trait.cast(pl.Float32).alias(name) for name, trait in (groups | _FORM).items()]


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
