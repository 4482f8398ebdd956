"""Plain text from what the platforms send."""

import html
import re

import polars as pl

# Twitter and Reddit escape the first three, and tools that export their posts sometimes the rest.
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&#039;": "'"}

_QUOTE_LINK = re.compile(r'<p class="quote-inline">RE: (?:[^<]|<(?!/?p\b))*</p>')
_PARAGRAPH_END = re.compile(r"</(?:p|blockquote|pre|h\d)>")
_LINE_END = re.compile(r"<br ?/?>|</li>")
_TAG = re.compile(r"<[^<>]*>")


def unescape(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ENTITIES)


def from_html(content: str) -> str:
    """Mastodon sanitises what it serves, so a `<` always opens one of a few simple tags."""
    content = _LINE_END.sub("\n", _PARAGRAPH_END.sub("\n\n", _QUOTE_LINK.sub("", content)))
    return html.unescape(_TAG.sub("", content)).strip()
