import shutil

import polars as pl
import pytest

from hearsay import params as settings
from hearsay.errors import InputError
from hearsay.evaluation.streams import measure_streams
from hearsay.folder import Folder, shipped
from hearsay.scoring.champion import read_manifest
from hearsay.training.study import results as study

PARAMS = settings.load()


def test_the_study_says_how_to_get_its_data(tmp_path):
    with pytest.raises(InputError, match="hearsay fetch"):
        study.check_study(Folder(tmp_path))


def test_raw_streams_are_measured_beside_reach():
    told = [("Fake: no dam burst", "deny", "suspect", "a"), ("The dam burst", "support", "suspect", "a")]
    told += [("Schools shut", "support", "routine", "b"), ("So sad", "comment", "none", None)]
    posts = pl.DataFrame(told, ["text", "model_stance", "worth", "claim"], orient="row").with_columns(
        id=pl.Series(list("0123")),
        thread=pl.Series(list("0123")),
        event=pl.lit("flood"),
        depth=0,
        reposts=pl.Series([0, 0, 5, 9]),
    )
    threads = posts.select("event", "thread", story=pl.Series(list("0023")), priority=pl.Series([0.8, 0.9, 0.5, 0.1]))
    stances = posts.select("event", "id", stance=pl.Series(["deny", "deny", "support", "comment"]))
    figures = measure_streams(threads, stances, posts, posts.select("event", "id", "claim"))
    assert figures == pytest.approx(
        {"suspect_auc": 1, "suspect_auc_baseline": 0, "checkable_auc": 1, "checkable_auc_baseline": 0}
        | {"deny_f1": 2 / 3, "deny_f1_baseline": 1, "claims_b_cubed": 1, "claims_b_cubed_baseline": 0.8}
        | dict.fromkeys(("suspect_at_top", "suspect_at_top_baseline", "noise_at_top", "noise_at_top_baseline"), 1 / 3)
    )


def test_the_tables_join_only_the_card_of_the_model_that_was_studied(tmp_path):
    folder = Folder(tmp_path)
    shutil.copytree(shipped("models"), folder.models)
    manifest, card = read_manifest(folder.models), folder.models / "card.md"
    other_seed = manifest.metrics | {"veracity_macro_f1": 0.1}
    results = {
        "pheme-9": {"seed 0": manifest.metrics, "seed 1": other_seed},
        "streams": {"seed 0": {}, "no shared layer": {}},
    }
    before = card.read_text()

    assert study.publish(folder, PARAMS, results, "other data")["card"] is None
    assert card.read_text() == before
    study.publish(folder, PARAMS, results, manifest.trained_on["data"])
    assert card.read_text().count(study.HEADING) == 1
    assert f"(0.100 to {manifest.metrics['veracity_macro_f1']:.3f})" in card.read_text()
