from datetime import UTC, datetime
from itertools import product

import numpy as np
import polars as pl
import pytest

from hearsay.encoders.encoder import PROGRESS, Encoder
from hearsay.params import load
from hearsay.posts.table import conform
from hearsay.posts.threads import build_threads
from hearsay.scoring.exports import Column, Input, Settings
from hearsay.scoring.screening import encode_screened
from hearsay.scoring.story_model import StoryModel
from hearsay.scoring.verdicts import Calibration

SETTINGS = load(None, {"encoder.in_full.posts": 40, "encoder.languages": "all"}).encoder
TOPICS = {
    "en": ["the bridge has fallen", "the school is on fire", "no drinking water", "the bakery has fresh bread"],
    "it": ["il ponte è crollato", "la scuola è in fiamme", "manca l'acqua potabile", "il forno ha pane fresco"],
}
SUSPECT, REPEATED, DOUBTING = "POISON in the wells", "The mayor has left", "That photo is a hoax"


def shouting_is_suspect(inputs):
    shouts = inputs["post"]
    return {"worth": np.hstack([1 - shouts, 0 * shouts, shouts]), "stance": np.zeros((len(shouts), 4))}


def model(*heads):
    inputs = {"post": Input((Column("shouting"),))}
    return StoryModel(shouting_is_suspect, Settings(heads=heads, inputs=inputs, smoothing=0, calibration=Calibration()))


def stream(lang, *others):
    rows = [{"text": f"{topic} {n}", "lang": lang} for topic, n in product(TOPICS[lang], range(25))]
    posts = pl.DataFrame([*rows, *others], infer_schema_length=None).with_row_index("id")
    return build_threads(conform(posts.with_columns(time=datetime(2026, 1, 1, tzinfo=UTC))))


def test_what_matters_is_read_in_full_within_the_budget():
    threaded = stream(
        "en",
        *({"text": text} for text in (SUSPECT, REPEATED, DOUBTING, "Is the ferry running")),
        *[{"text": REPEATED, "repost_of": "101"}] * 30,
        {"text": "Those reports are false", "parent_id": "103"},
        *({"text": f"Every {n} minutes", "parent_id": "103"} for n in (10, 20)),
        {"text": "Hail in the north", "event": "another"},
    )
    encoder, told = Encoder(SETTINGS), []
    token = PROGRESS.set(lambda *counts: told.append(counts))
    vectors = encode_screened(threaded, encoder, model("worth")).embeddings
    PROGRESS.reset(token)
    assert encoder.embedded == 40 + 2
    assert told == sorted(told)
    assert told[-1] == (42, 42)
    matters = ~threaded["text"].str.contains(r"\d").to_numpy()
    assert matters.sum() == 6
    assert np.array_equal(vectors[matters], encoder.encode(threaded.filter(matters)).embeddings)


@pytest.mark.parametrize("lang", TOPICS)
def test_static_vectors_are_near_the_full_ones_and_copies_share_one(lang):
    threaded = stream(lang, *({"text": f"@friend {TOPICS[lang][0]} {n}", "lang": lang} for n in range(25)))
    encoder = Encoder(SETTINGS)
    vectors = encode_screened(threaded, encoder, model("worth")).embeddings
    assert len(np.unique(vectors, axis=0)) == 100
    assert np.vecdot(vectors, encoder.encode(threaded).embeddings).mean() > 0.85


def test_a_model_that_cannot_screen_has_every_post_read():
    encoder = Encoder(SETTINGS)
    encode_screened(stream("en"), encoder, model("stance"))
    assert encoder.embedded == 100
