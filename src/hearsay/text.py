"""Cleaning, words and copies, in any script, as Polars expressions over a text column."""

import polars as pl

# Scripts written without spaces between words. U+30FC is the long vowel mark of Japanese.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
_WORD = rf"(?:{_LETTER}){{1,2}}|[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]*"

# A link ends at a space or where unspaced text resumes.
_LINK = rf"(?:[hH]ttps?://|(?-u:\b)(?:www\.|pic\.twitter\.com/))[^\s{_UNSPACED}\u3000-\u303f\uff00-\uffef]*"
# Also @name.bsky.social and @name@server.example, but not the middle of an e-mail address.
_MENTION = (
    r"(?-u:\B)@[A-Za-z0-9_]+(?:@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+|(?:\.[a-z0-9-]+)+)?:?"
)
_REPOST = r"(?-u:\b)RT:?\s*@[A-Za-z0-9_.@-]+:?"


def plain(text: pl.Expr) -> pl.Expr:
    """The text without links, mentions and "RT @name:", on one line. A null becomes ""."""
    return (
        text.fill_null("")
        .str.replace_all(f"{_LINK}|{_REPOST}|{_MENTION}", " ")
        .str.replace_all(r"\s{2,}|[^\S ]", " ")
        .str.strip_chars()
    )


def words(text: pl.Expr) -> pl.Expr:
    """The lower-cased words of the plain text, in order, as a list.

    Unspaced scripts give overlapping pairs of letters, which needs no dictionary. No word depends
    on anything beyond the spaces around it, so a text may be split at spaces first.
    """
    return (
        text.fill_null("")
        .str.replace_all(f"{_LINK}|{_MENTION}|(?-u:\\b)RT(?-u:\\b)", " ")
        .str.to_lowercase()
        .str.replace_all(_LETTER, "$0 $0")
        .str.extract_all(_WORD)
    )


def copy_key(text: pl.Expr) -> pl.Expr:
    """Equal for posts that differ only in case, punctuation, links, mentions or "RT".

    It is "" for a post with no words.
    """
    return words(text).list.join(" ")
