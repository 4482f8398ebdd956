import shutil
import sqlite3
from contextlib import closing

import pytest

from hearsay import params
from hearsay.scoring.champion import load_champion
from hearsay.training import tracking
from hearsay.training.release import promotion, registry
from hearsay.training.tracking.review import compare_runs

RUNS = {"default": "6eafc5477a7e4baeaa0e4a520ecef7d6", "paper": "95e6a6ff5ff94aeeb4bb7760155ff12c"}


@pytest.fixture
def folder(released, with_champion):
    """The working folder as it was left: the paper's network had just been promoted by hand."""
    folder = with_champion("paper")
    shutil.unpack_archive(released / "runs.tar.xz", folder.runs)
    with closing(sqlite3.connect(folder.runs / "mlflow.db")) as store:
        store.executescript((folder.runs / "mlflow.sql").read_text().replace("/FOLDER", str(folder.root)))
    for kind, run in RUNS.items():
        for path in filter(lambda path: path.is_file(), (released / f"{kind}-champion" / "models").rglob("*")):
            shutil.copy(path, folder.runs / "artifacts" / run / "artifacts" / "model")
    return folder


def test_runs_are_found_by_name_and_compare_as_they_did(folder):
    compared = compare_runs(folder, "stories seed 0", "mtl3 seed 0")
    assert [compared[side]["run"] for side in ("first", "second")] == list(RUNS.values())
    detection = compared["measures"]["detection_macro_f1"]
    assert [detection[name] for name in ("difference", "low", "high")] == pytest.approx(
        [-0.2257, -0.3548, -0.1178], abs=1e-4
    )
    logged = tracking.find_run(folder, RUNS["default"]).data.metrics
    assert compared["measures"]["check_first"]["first"] == logged["check_first"]


def test_the_champions_run_loses_its_stale_tag_and_an_earlier_run_can_be_promoted(folder):
    promotion.synchronise(folder)
    assert tracking.find_run(folder, RUNS["paper"]).data.tags["promotion"] == "promoted: chosen by hand"

    promotion.promote_by_hand(folder, RUNS["default"], "", params.load())
    manifest = load_champion(folder, params.load()).manifest
    assert manifest.version == registry.alias_of(folder, manifest).tags["version"] == "3154c94d"
