import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.plain_encoder import PlainEncoder
from hearsay.encoders.encoder import TOKENIZER, Encoder, embed_cached, encoder_files
from hearsay.errors import HearsayError, InputError
from hearsay.params import load

SETTINGS = load().encoder
TEXTS = [
    "The bridge on Mill Lane has collapsed",
    "Mill Lane bridge is down, it fell into the river",
    "Which bakery sells the best bread in town?",
    "no",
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
    alone = np.concatenate([forgetful.embed([text]) for text in TEXTS])
    with ThreadPoolExecutor(4) as callers:
        for together in callers.map(forgetful.embed, [TEXTS[::-1]] * 4):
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


def test_the_disk_cache_embeds_only_new_texts_and_ignores_a_half_written_file(forgetful, tmp_path):
    embed_cached(forgetful, TEXTS[:3], tmp_path)
    (next(tmp_path.iterdir()) / ".draft.npy").write_bytes(b"cut short")
    before = forgetful.embedded
    vectors = embed_cached(forgetful, TEXTS[::-1] + TEXTS, tmp_path)
    assert forgetful.embedded - before == 2
    assert np.array_equal(vectors, forgetful.embed(TEXTS[::-1] + TEXTS))


def test_a_downloaded_encoder_loads_without_the_network(monkeypatch):
    encoder_files(SETTINGS)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the network was used"))
    assert Encoder(SETTINGS).embed(["offline"]).shape == (1, 384)


def test_a_failed_download_names_the_other_way(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(HearsayError, match=r"encoder\.folder"):
        Encoder(SETTINGS).embed(["offline"])


def test_a_named_folder_is_used_only_if_it_holds_the_same_files(forgetful, tmp_path):
    (tmp_path / "onnx").mkdir()
    for name, path in encoder_files(SETTINGS).items():
        shutil.copyfile(path, tmp_path / name)
    settings = replace(SETTINGS, folder=str(tmp_path))
    assert np.array_equal(Encoder(settings).embed(TEXTS), forgetful.embed(TEXTS))
    (tmp_path / TOKENIZER).write_text("{}")
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        Encoder(settings).embed(TEXTS)
