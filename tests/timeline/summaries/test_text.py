import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hearsay.posts.text import copy_key, in_slices, plain, words
from hearsay.timeline.summaries.bags import bags_of_words, stop_words


def apply(function, *texts):
    return pl.DataFrame({"text": texts}, {"text": pl.String}).select(function(pl.col("text"))).to_series().to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @harbour_watch: Pier 4 is  closed\nhttp://t.co/a1…", "Pier 4 is closed"),
        ("@ana.bsky.social @li@social.example is it true?", "is it true?"),
        ("Write to desk@town.example", "Write to desk@town.example"),
        ("港で火災https://t.co/a1避難して@desk下さい", "港で火災 避難して 下さい"),
        (None, ""),
    ],
)
def test_plain_text_has_no_links_or_mentions(text, expected):
    assert apply(plain, text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#Flood: 2 DEAD, says @desk", ["flood", "2", "dead", "says"]),
        ("Мост ЗАКРЫТ!", ["мост", "закрыт"]),
        ("पुल बंद है।", ["पुल", "बंद", "है"]),
        ("الجسر مغلق، الآن", ["الجسر", "مغلق", "الآن"]),
        ("M7大地震。", ["m7", "大", "大地", "地震", "震"]),
        ("น้ำมา", ["น้", "น้ำ", "ำม", "มา", "า"]),
        ("❤️ 🙏 https://t.co/a1", []),
    ],
)
def test_words_in_any_script(text, expected):
    assert apply(words, text) == [expected]


def test_copies_share_a_key_and_denials_do_not():
    post, copy, denial = apply(
        copy_key, "Pier 4 is closed", "RT @a: PIER 4 is closed! http://t.co/1", "Pier 4 is not closed"
    )
    assert post == copy != denial


PIECES = [
    "the",
    "Pier",
    "pier",
    "É",
    "é",
    "İ",
    "ΟΔΟΣ",
    "_",
    "7",
    " ",
    "\n",
    "\0",
    ".",
    "…",
    "❤️",
    " @a_b: ",
    " (@_a.b) ",
    "a@b",
    " RT ",
    " http://x/é ",
    " www.x.y\n",
    "地",
    " @a地",
    " http://x地",
    "\u0301",
    "震",
]
LONG = ["น้", "पुल", "evacuation", "evacuations", "достопримечательность"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES + LONG), max_size=8).map("".join)
        | st.text(st.characters(exclude_characters="@", exclude_categories=["Cs", "Cn"]), max_size=12),
        min_size=1,
        max_size=6,
    )
)
def test_hashed_bags_match_the_words(texts):
    expected = [set(found) - stop_words() for found in apply(words, *texts)]
    bags = bags_of_words(texts)
    assert bags.shared_with(np.arange(len(texts))).tolist() == [[len(a & b) for a in expected] for b in expected]


def test_slices_are_cut_by_bytes_and_lose_no_text():
    slices = in_slices(pl.Series(["a" * 25, "éé", "", "bbbbb", "c" * 4, "d"]), 10)
    assert [(start, len(texts)) for start, texts in slices] == [(0, 3), (3, 3)]
