import shutil

import pytest

from hearsay.encoders.files import copy_model, download, model_files
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL, PUBLISHED_NETWORK, RERANKER, TOKENIZER
from hearsay.errors import HearsayError, InputError


def test_a_model_is_downloaded_once(english_hub, caplog):
    files = model_files(ENGLISH, None)
    assert "Downloading Xenova/all-MiniLM-L6-v2 (24 MB)" in caplog.text
    english_hub.asked.clear()
    assert model_files(ENGLISH, None) == files
    assert not english_hub.asked


@pytest.mark.parametrize("which", ["network", "tokenizer"])
def test_a_cut_file_in_the_cache_is_downloaded_again(english_hub, which):
    path = getattr(model_files(ENGLISH, None), which)
    whole = path.read_bytes()
    path.write_bytes(whole[:1000])
    assert getattr(model_files(ENGLISH, None), which).read_bytes() == whole


def test_a_wrong_download_is_refused_and_not_kept(english_hub):
    right = english_hub.files[PUBLISHED_NETWORK]
    english_hub.files[PUBLISHED_NETWORK] = b"<html>Sign in to use this network</html>"
    with pytest.raises(HearsayError, match="is not the published file"):
        model_files(ENGLISH, None)
    english_hub.files[PUBLISHED_NETWORK] = right
    assert model_files(ENGLISH, None).network.read_bytes() == right


def test_a_dropped_download_names_the_other_way_and_can_be_tried_again(english_hub):
    english_hub.drops = True
    with pytest.raises(HearsayError, match=r"could not be downloaded.*encoder\.folder"):
        model_files(ENGLISH, None)
    english_hub.drops = False
    assert model_files(ENGLISH, None).network.read_bytes() == english_hub.files[PUBLISHED_NETWORK]


@pytest.fixture(scope="module")
def reranker_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (folder / RERANKER.subfolder).mkdir()
    for name in RERANKER.sha256:
        shutil.copyfile(download(RERANKER, name), folder / RERANKER.subfolder / name)
    return str(folder)


def test_published_weights_in_a_folder_are_converted_once_and_again_if_that_is_cut(reranker_folder, hub):
    network = model_files(RERANKER, reranker_folder).network
    whole, made = network.read_bytes(), network.stat().st_mtime_ns
    assert model_files(RERANKER, reranker_folder).network.stat().st_mtime_ns == made
    network.write_bytes(whole[:1000])
    assert model_files(RERANKER, reranker_folder).network.read_bytes() == whole
    assert not hub.asked


def test_a_copied_model_runs_from_its_folder_unless_it_is_changed(tmp_path):
    for model in (ENGLISH, MULTILINGUAL):
        copy_model(model, None, tmp_path)
        assert all(path.is_relative_to(tmp_path) for path in model_files(model, str(tmp_path)))
    (tmp_path / TOKENIZER).write_text("{}")
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        model_files(ENGLISH, str(tmp_path))
