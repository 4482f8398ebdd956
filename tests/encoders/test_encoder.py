from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace

from benchmarks.languages import TRANSLATIONS
from benchmarks.plain_encoder import PlainEncoder
from hearsay.encoders.cache import CachedEncoder
from hearsay.encoders.encoder import Encoder
from hearsay.folder import Folder
from hearsay.params import load

SETTINGS = replace(load().encoder, languages="all")
TEXTS = [
    "The bridge on Mill Lane has collapsed",
    "Mill Lane bridge is down, it fell into the river",
    "Which bakery sells the best bread in town?",
    "no, it is not so",
    "Police say that nobody was hurt, and ask drivers to stay away until the water has gone down. " * 3,
]


@pytest.fixture(scope="module")
def forgetful():
    return Encoder(replace(SETTINGS, remembered=0))


def test_vectors_are_close_to_those_of_the_full_precision_model(forgetful):
    vectors = forgetful.embed(TEXTS)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors * PlainEncoder().embed(TEXTS)).sum(axis=1).min() > 0.96


def test_a_vector_does_not_depend_on_its_batch_or_on_other_callers(forgetful):
    texts = [*TEXTS, "Мост рухнул", "Город затопило"]
    alone = np.concatenate([forgetful.embed([text]) for text in texts])
    with ThreadPoolExecutor(4) as callers:
        for together in callers.map(forgetful.embed, [texts[::-1]] * 4):
            assert np.array_equal(together[::-1], alone)


def test_links_mentions_and_hash_signs_change_nothing(forgetful):
    dressed, bare = forgetful.embed(["@mayor #Flood warning https://example.org/a", "Flood warning"])
    assert np.array_equal(dressed, bare)


def test_empty_absent_and_huge_texts_have_vectors(forgetful):
    assert forgetful.embed([]).shape == (0, 384)
    assert np.isfinite(forgetful.embed(["", None, "\0", "word " * 200_000])).all()


def test_memory_keeps_the_most_recently_used_texts():
    encoder = Encoder(replace(SETTINGS, remembered=2))
    for text in ["first", "second", "first", "third", "first"]:
        encoder.embed([text, text])
    assert encoder.embedded == 3
    encoder.embed(["second"])
    assert encoder.embedded == 4


def test_a_claim_is_nearest_to_its_translation(forgetful):
    claims = pl.read_csv(TRANSLATIONS, separator="\t").head(8)
    english = forgetful.embed(claims["en"])
    for language in claims.columns[1:]:
        similarity = forgetful.embed(claims[language]) @ english.T
        assert similarity.argmax(axis=1).tolist() == list(range(8))
        assert similarity.diagonal().mean() > 0.6


def test_progress_counts_distinct_texts_up_to_their_number(forgetful):
    told = []
    forgetful.embed([*TEXTS, *TEXTS, "Мост рухнул"], lambda done, total: told.append((done, total)))
    assert told == sorted(told)
    assert told[-1] == (6, 6)


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole,
        lambda whole: whole[:-1],
        lambda whole: whole[:20],
        lambda _: b"",
        lambda whole: whole[:-2000] + bytes(2000),
    ],
    ids=["none", "cut", "cut in its header", "emptied", "zeroed"],
)
def test_the_disk_cache_embeds_only_what_is_new_or_damaged(forgetful, tmp_path, damage):
    CachedEncoder(Folder(tmp_path), SETTINGS).embed(TEXTS[:3])
    (shard,) = tmp_path.rglob("*.npy")
    shard.with_name(".draft.npy").write_bytes(b"cut short")
    whole = shard.read_bytes()
    shard.write_bytes(damage(whole))
    for expected in (2 if damage(whole) == whole else 5, 0):
        encoder = CachedEncoder(Folder(tmp_path), SETTINGS)
        assert np.array_equal(encoder.embed(TEXTS[::-1] + TEXTS), forgetful.embed(TEXTS[::-1] + TEXTS))
        assert encoder.embedded == expected
