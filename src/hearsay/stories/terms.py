"""The terms by which two posts are seen to make one claim: stems, numbers and links."""

import polars as pl

from hearsay.posts.cues import without_cue
from hearsay.posts.text import LINK, copy_key

STEM = 5  # letters that are kept of a word
_READ = 2000  # characters
_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMERALS = {word: str(number) for number, word in enumerate(_SPELT, start=2)}
# A number in a name, as in "at Dock 7", is one more word of the event. It gets a letter, and so no more weight.
_NAMING = r"([\p{Ll},] \p{Lu}\p{Ll}+ )(\d+(?: \p{Ll}|[.,] |$))"


def terms_of(posts: pl.DataFrame) -> pl.DataFrame:
    """Each `row` with each of its distinct terms, as `term`. Only links hold a slash.

    Words such as "fake" are no terms, so a denial is near its claim and not near other denials.
    """
    text = pl.col("text").fill_null("").str.head(_READ)
    claim = without_cue(" " + copy_key(text.str.replace_all(_NAMING, "${1}n${2}")) + " ", "refuting")
    stems = claim.str.extract_all("[^ ]+").list.eval(pl.element().replace(NUMERALS).str.head(STEM))
    links = pl.concat_str(text, "links", separator=" ", ignore_nulls=True).str.extract_all(LINK)
    pages = links.list.eval(pl.element().str.extract(r"([^/]+/[^/].*?)\W*$"))  # a site alone says nothing
    terms = stems.list.concat(pages).list.unique(maintain_order=True)
    return posts.select(term=terms).with_row_index("row").explode("term").drop_nulls()
