"""The index of words, over posts and the log."""

import re
from collections.abc import Iterable

from hearsay.desk.store.database import Connection, Row
from hearsay.errors import InputError

LONGEST_QUERY = 500
START, END = "\x02", "\x03"  # around what matched
_GAP = "\u2063"  # an invisible separator
# Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, so each letter is a word and a word is a phrase.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]")
_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]|([^\s,"“”„]+)|(,)')


def index(db: Connection, rows: Iterable[tuple[int, str | None, str | None]]) -> None:
    """Each row is a key, a text and its author. One that is already there is replaced."""
    spaced = [(key, _spaced(text or ""), _spaced(author or "")) for key, text, author in sorted(rows)]
    db.run(
        "REPLACE INTO words (rowid, text, author) SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)",
        spaced,
    )


def as_query(typed: str) -> str:
    """Every word must be there, quotation marks make a phrase, and commas separate alternatives."""
    if len(typed) > LONGEST_QUERY:
        raise InputError(f"A search may have {LONGEST_QUERY} characters. Use fewer words.")
    groups: list[list[str]] = [[]]
    for phrase, word, comma in _TERM.findall(typed):
        if comma:
            groups.append([])
        elif re.search(r"[^\W_]", phrase or word):
            groups[-1].append(f'"{_spaced(phrase or word)}"')
    if not any(groups):
        raise InputError("There is no word to look for. Type one, such as bridge.")
    return " OR ".join(f"({' '.join(group)})" for group in groups if group)


def matches(db: Connection, typed: str, above: int, below: int, most: int) -> list[Row]:
    """The highest keys between the two, each with its text `marked` by START and END."""
    return db.rows(
        "SELECT rowid AS key, replace(highlight(words, 0, ?, ?), ?, '') AS marked FROM words "
        "WHERE words MATCH ? AND rowid > ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
        *(START, END, _GAP, as_query(typed), above, below, most),
    )


def _spaced(text: str) -> str:
    return _UNSPACED.sub(rf"{_GAP}\g<0>{_GAP}", re.sub("[\0-\3]", " ", text))
