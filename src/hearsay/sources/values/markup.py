"""Plain text from what the platforms send."""

import html

import polars as pl

# Twitter and Reddit escape the first three, and tools that export their posts sometimes the rest.
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&#039;": "'"}

# Mastodon sanitises what it serves, so a `<` always opens one of a few simple tags.
_TAGS = {
    r'(?s)<p class="quote-inline">RE: .*?</p>': "",
    r"</(?:p|blockquote|pre|h\d)>": "\n\n",
    r"<br ?/?>|</li>": "\n",
    r"<[^<>]*>": "",
}


def unescape(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(ENTITIES)


def from_html(content: str) -> str:
    return all_from_html(pl.Series([content]))[0]


def all_from_html(contents: pl.Series) -> pl.Series:
    for tag, plain in _TAGS.items():
        contents = contents.str.replace_all(tag, plain)
    escaped = contents.str.contains("&", literal=True).arg_true()
    unescaped = pl.Series(map(html.unescape, contents.gather(escaped).to_list()), dtype=pl.String)
    return contents.scatter(escaped, unescaped).str.strip_chars()
