"""The terms by which two posts are seen to make one claim."""

import polars as pl

from hearsay.encoders.transformer import MAX_CHARACTERS
from hearsay.posts.text import words

STEM = 5  # letters that are kept of a word
_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMERALS = {word: str(number) for number, word in enumerate(_SPELT, start=2)}
# A number in a name, as in "at Dock 7", is one more word of the event. It gets a letter, and so no more weight.
_NAMING = r"([\p{Ll},] \p{Lu}\p{Ll}+ )(\d+(?: \p{Ll}|[.,] |$))"


def terms_of(posts: pl.DataFrame) -> pl.DataFrame:
    """Each `row` with each of its distinct stems, as `term`."""
    opening = pl.col("text").str.head(MAX_CHARACTERS).str.replace_all(_NAMING, "${1}n${2}")
    stems = words(opening).list.eval(pl.element().replace(NUMERALS).str.head(STEM)).list.unique(maintain_order=True)
    return posts.select(term=stems).with_row_index("row").explode("term").drop_nulls()
