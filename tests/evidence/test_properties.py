from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.errors import InputError
from hearsay.evidence.denials import affirmed, asserted, denied_parts, passages, rejected
from hearsay.evidence.differences import differ
from hearsay.evidence.entries import COLUMNS
from hearsay.evidence.reading import read_rows

WORDS = [
    "dam",
    "Dam",
    "not",
    "No",
    "fake",
    "that",
    "is",
    "1,2.3",
    "$5",
    "²",
    "1..2",
    ".",
    "?",
    "\n",
    "\0",
    "#",
    "@a",
    "地震",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
KEYS = st.sampled_from([*COLUMNS, "@type", "claims", "claimReview", "claimReviewed", "reviewRating", "author", "name"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=5), max_size=4))
def test_any_rows_are_read_or_counted(rows):
    with suppress(InputError):
        entries, tally, _ = read_rows(rows)
        assert len(entries) == tally["kept"] == tally["read"] - tally["duplicates"] - tally["rejected"]
        assert all(entry.wording and entry.id for entry in entries)
        msgspec.json.encode(entries)


@given(TEXTS, TEXTS)
def test_any_texts_can_be_compared(first, second):
    assert differ(first, second) == differ(second, first)
    assert not differ(first, first)
    assert all(denied_parts(first)) and all(len(claim) <= len(first) for claim in rejected(first))
    assert passages(first) and bool(affirmed(first)) == bool(asserted(first)) == bool(first)


@pytest.mark.parametrize("text", ["https://a.example", "@a", "the of", "!? x", "\0 dam \ufffe", "dam " * 5000])
def test_a_text_with_next_to_no_words_or_very_many_is_looked_up(checker, text):
    found = checker.including_rows([{"text": text}, {"claim": text, "rating": "True"}]).lookup(text)
    assert found["verdict"] in ("undecided", "likely_true")
