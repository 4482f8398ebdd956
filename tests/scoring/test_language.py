import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.posts.language import NO_WORDS, NOT_ENGLISH, unjudgeable


def reason(text, lang=None):
    return unjudgeable(pl.DataFrame({"text": [text], "lang": [lang]}, dict.fromkeys(["text", "lang"], pl.String)))[0]


@pytest.mark.parametrize(
    "text",
    ["no", "fake", "lol wtf", "@mayor source?", "12?", "The bridge is shut #PrayForVallée #ПомощьРядом", "RIP 🙏"],
)
def test_short_and_mixed_english_is_judged(text):
    assert reason(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "Il ponte sul fiume è crollato questa notte, non ci sono feriti",
        "El puente se ha caído y la policía ha cerrado la carretera",
        "Grave accidente de tren en España",
        "Die Brücke ist heute Nacht eingestürzt",
        "Мост рухнул",
        "انهار الجسر",
        "पुल गिर गया",
        "桥塌了",
        "สะพานถล่ม",
    ],
)
@pytest.mark.parametrize("lang", [None, "und"])
def test_other_languages_are_detected_where_no_tag_says(text, lang):
    assert reason(text, lang) == NOT_ENGLISH


@pytest.mark.parametrize("text", [None, "", "😱😱", "?!", "@mayor https://example.org/a"])
def test_a_post_without_words_says_so(text):
    assert reason(text, "en") == NO_WORDS


def test_a_tag_is_believed_unless_the_script_belies_it():
    assert reason("Non", "fr") == NOT_ENGLISH
    assert reason("Fire at Santa Maria della Salute", "en-GB") is None
    assert reason("Мост рухнул", "en") == NOT_ENGLISH


@given(st.text())
def test_any_characters_get_an_answer(text):
    assert reason(f"a b c d {text}") in (None, NOT_ENGLISH)
