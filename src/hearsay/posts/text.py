"""Cleaning, words and copies, in any script, as Polars expressions over a text column."""

from itertools import pairwise

import polars as pl

# Scripts written without spaces between words. U+30FC is the long vowel mark of Japanese.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_LETTER = rf"[[{UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
# Unicode counts the selectors and the keycap that follow an emoji as marks, like accents.
EMOJI_MARKS = "".join(map(chr, [*range(0xFE00, 0xFE10), 0x20E3]))
_SEPARATOR = rf"[[^ \p{{L}}\p{{M}}\p{{N}}]{EMOJI_MARKS}]+"

# A link ends at a space or where unspaced text resumes.
LINK = (
    r"(?:[hH]ttps?://|(?-u:\b)(?:www\.|pic\.twitter\.com/))"
    rf"[^\s{UNSPACED}\u3000-\u303f\uff00-\uffef]*"
)
# Also @name.bsky.social and @name@server.example, but not the middle of an e-mail address.
_MENTION = r"(?-u:\B)@[A-Za-z0-9_]+(?:@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+|(?:\.[a-z0-9-]+)+)?:?"
_REPOST = r"(?-u:\b)RT:?\s*@[A-Za-z0-9_.@-]+:?"
MARKUP = f"{LINK}|{_REPOST}|{_MENTION}"
# Where a spreadsheet would start a formula (OWASP, "CSV Injection"), unless an apostrophe stands between the two
# parts. In much of the world Excel also starts a cell at a semicolon.
CELL_START, FORMULA = "(^|;)", r"""('*"*[=+\-@\t\r＝＋－＠])"""


def plain(text: pl.Expr) -> pl.Expr:
    """The text without links, mentions and "RT @name:", on one line. A null becomes ""."""
    return text.fill_null("").str.replace_all(MARKUP, " ").str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()


def spaced(text: pl.Expr) -> pl.Expr:
    """The text in lower case, with nothing but spaces between its words.

    Unspaced scripts become overlapping pairs of letters, which needs no dictionary.
    """
    return (
        text.str.to_lowercase()
        .str.replace_all(f"(?:{_UNSPACED_LETTER})+", " $0 ")
        .str.replace_all(_UNSPACED_LETTER, "$0 $0")
        .str.replace_all(_SEPARATOR, " ")
    )


def words(text: pl.Expr) -> pl.Expr:
    """The lower-cased words of the plain text, in order, as a list."""
    unmarked = text.fill_null("").str.replace_all(MARKUP, " ")
    return spaced(unmarked).str.extract_all("[^ ]+")


def copy_key(text: pl.Expr) -> pl.Expr:
    """Equal for posts that differ only in case, punctuation, links, mentions or "RT @name:".

    It is "" for a post with no words.
    """
    return words(text).list.join(" ")


def in_slices(texts: pl.Series, size: int) -> list[tuple[int, pl.Series]]:
    """Slices of about `size` bytes, each with its first row. No text is null."""
    if texts.estimated_size() <= size:
        return [(0, texts)]
    ends = texts.str.len_bytes().to_numpy().cumsum(dtype="int64")
    cuts = ends.searchsorted(range(size, ends[-1], size), "right").tolist()
    return [(start, texts.slice(start, stop - start)) for start, stop in pairwise(sorted({0, *cuts, len(texts)}))]
