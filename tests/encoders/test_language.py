import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.posts.language import NO_WORDS, route

ITALIAN = "Il ponte sul fiume è crollato questa notte, non ci sono feriti"
ENGLISH = "The bridge over the river fell last night, and nobody was hurt"


def readers(texts, lang=None, event=None):
    posts = pl.DataFrame(
        {"text": texts, "lang": lang, "event": event}, dict.fromkeys(["text", "lang", "event"], pl.String)
    )
    return [why or ("multilingual" if multilingual else "english") for multilingual, why in route(posts).iter_rows()]


@pytest.mark.parametrize(
    "text",
    ["no", "fake", "lol wtf", "@mayor source?", "12?", "The bridge is shut #PrayForVallée #ПомощьРядом", "RIP 🙏"],
)
def test_short_and_mixed_english_is_english(text):
    assert readers([text]) == ["english"]


@pytest.mark.parametrize(
    "text",
    [
        ITALIAN,
        "Ma quale tsunami, basta con queste panzane",
        "El puente se ha caído y la policía ha cerrado la carretera",
        "Grave accidente de tren en España",
        "Die Brücke ist heute Nacht eingestürzt",
        "Мост рухнул",
        "انهار الجسر",
        "הגשר קרס הלילה",
        "पुल गिर गया",
        "桥塌了",
        "สะพานถล่ม",
    ],
)
@pytest.mark.parametrize("lang", [None, "und"])
def test_other_languages_are_detected_where_no_tag_says(text, lang):
    assert readers([text], lang) == ["multilingual"]


def test_a_language_that_neither_encoder_knows_is_named():
    assert "in Tagalog" in readers(["Gumuho ang tulay kagabi at walang nasaktan sa mga tao"])[0]
    assert "in Swahili" in readers(["Daraja limeanguka"], "sw")[0]


@pytest.mark.parametrize("text", [None, "", "😱😱", "?!", "@mayor https://example.org/a"])
def test_a_post_without_words_says_so(text):
    assert readers([text, ITALIAN], "it")[0] == NO_WORDS


@pytest.mark.parametrize(
    ("text", "lang", "reader"),
    [
        ("Non", "fr", "multilingual"),
        ("Tidak", "in", "multilingual"),
        ("Não", "pt-BR", "multilingual"),
        ("Fire at Santa Maria della Salute", "en-GB", "english"),
        ("Мост рухнул", "en", "multilingual"),
        (ITALIAN, "en", "multilingual"),
        (ENGLISH, "de", "english"),
    ],
)
def test_a_tag_is_believed_unless_the_text_plainly_belies_it(text, lang, reader):
    assert readers([text], lang) == [reader]


def test_a_post_too_short_to_tell_goes_with_its_own_event():
    found = readers(["bufala!", ITALIAN, "fake!", ENGLISH], event=["a", "a", None, None])
    assert found == ["multilingual", "multilingual", "english", "english"]


@given(st.text(), st.none() | st.text())
def test_any_characters_get_an_answer(text, lang):
    assert readers([f"a b c d {text}"], [lang]) != [NO_WORDS]
