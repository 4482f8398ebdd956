"""The posts that use some words, with the conversations that they start."""

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import REFERENCES
from hearsay.posts.text import spaced

DEEPEST_REPLY = 100


def matching(posts: pl.DataFrame, words: str) -> pl.Series:
    """Which rows have all the words, in any case, or react to a post that does. Commas separate alternatives.

    A denial seldom repeats the words of its claim, and a repost may have no text, so reactions count too.
    """
    wanted = pl.select(spaced(pl.lit(pl.Series(words.split(","))).str.normalize())).to_series()
    if not (groups := [group.split() for group in wanted if group.strip()]):
        raise InputError(f"--match {words!r} has no words. Write it as 'dam burst, flood'.")
    text = " " + spaced(pl.col("text").str.normalize() if "text" in posts.columns else pl.lit("")) + " "
    found = pl.any_horizontal(pl.all_horizontal(map(_has, group)) for group in groups)
    kept = posts.with_columns(text=text).select(found.fill_null(False)).to_series()
    for _ in range(DEEPEST_REPLY):
        ids, before = posts["id"].filter(kept).implode(), kept.sum()
        for name in {*REFERENCES} & {*posts.columns}:
            kept |= posts[name].is_in(ids).fill_null(False)
        if kept.sum() == before:
            break
    return kept


def _has(word: str) -> pl.Expr:
    """One letter of a script with no spaces is only half of a pair."""
    return pl.col("text").str.contains(word if len(word) == 1 and not word.isascii() else f" {word} ", literal=True)
