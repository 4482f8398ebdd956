import shutil

import pytest

from hearsay import params as settings
from hearsay import read
from hearsay.errors import InputError
from hearsay.folder import Folder, shipped
from hearsay.scoring.champion import load_champion, read_manifest
from hearsay.training.verifier import study

PARAMS = settings.load()


def test_the_study_says_how_to_get_its_data(tmp_path):
    with pytest.raises(InputError, match="hearsay fetch"):
        study.check_study(Folder(tmp_path))


def test_less_noise_reaches_the_top_than_chance_would_put_there(tmp_path, real_data):
    posts = read(real_data / "crisislex" / "2013_West_Texas_explosion-tweets_labeled.csv")
    counts = study.noise_at_the_top(posts, load_champion(Folder(tmp_path), PARAMS), PARAMS)
    assert counts["off_topic"] + counts["sympathy"] + counts["donations"] < counts["by_chance"] / 2


def test_the_tables_join_only_the_card_of_the_model_that_was_studied(tmp_path):
    folder = Folder(tmp_path)
    shutil.copytree(shipped("models"), folder.models)
    manifest, card = read_manifest(folder.models), folder.models / "card.md"
    other_seed = manifest.metrics | {"veracity_macro_f1": 0.1}
    results = {"pheme-9": {"seed 0": manifest.metrics, "seed 1": other_seed}}
    before = card.read_text()

    assert study.publish(folder, PARAMS, results, {}, "other data")["card"] is None
    assert card.read_text() == before
    study.publish(folder, PARAMS, results, {}, manifest.trained_on["data"])
    assert card.read_text().count(study.HEADING) == 1
    assert f"(0.100 to {manifest.metrics['veracity_macro_f1']:.3f})" in card.read_text()
