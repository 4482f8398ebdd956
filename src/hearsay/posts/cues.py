"""The groups of cue words in cues.yaml, as Polars expressions."""

from functools import cache
from pathlib import Path

import polars as pl
import yaml

from hearsay.posts.text import plain

OPENING = 280  # characters. A long post would otherwise hold every cue


@cache
def lexicon() -> dict[str, str]:
    """Each group's pattern, to be found in a text that has a space on both sides of every word."""
    written = yaml.load(Path(__file__).with_name("cues.yaml").read_bytes(), yaml.CBaseLoader)
    return {
        group: "|".join(
            pl.escape_regex(pattern.replace("_", " "))
            for pattern in [f" {word} ".replace("* ", "") for word in lists["words"].split()]
            + lists.get("parts", "").split()
        )
        for group, lists in written.items()
    }


def opening(text: pl.Expr) -> pl.Expr:
    return plain(text).str.head(OPENING)


def bare(text: pl.Expr) -> pl.Expr:
    """In lower case, with a space at each end and spaces for its punctuation."""
    return unpunctuated(" " + text.str.to_lowercase() + " ")


def unpunctuated(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"[[\p{P}\s]--[ ]]+", " ")


def bare_opening(text: pl.Expr) -> pl.Expr:
    return bare(opening(text))


def has_cue(bare_text: pl.Expr, *groups: str) -> pl.Expr:
    # Polars keeps a compiled pattern, where `contains_any` would build its automaton for every call.
    return bare_text.str.contains("|".join(lexicon()[group] for group in groups))


def without_cue(bare_text: pl.Expr, group: str) -> pl.Expr:
    """Without the words that a cue of this group begins."""
    return bare_text.str.replace_all("(?:" + lexicon()[group].replace(" |", r"\b|") + ")[^ ]*", " ")
