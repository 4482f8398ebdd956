import msgspec
import numpy as np
import polars as pl
import pytest

from hearsay import params, sample
from hearsay.encoders.encoder import Encoder
from hearsay.folder import Folder
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import Manifest
from hearsay.scoring.exports import Settings
from hearsay.scoring.verdicts import Calibration
from hearsay.training.release import bundles, lineage
from hearsay.training.verifier.start import write_weights

POSTS = sample.posts()
EVENT = POSTS["event"][0]
THREADED = build_threads(POSTS.filter(event=EVENT))


def install(models, name, events=(), marks=(), weights=True, synthetic=False):
    (exported := models / "verifier-00000000").mkdir(parents=True)
    given = {"version": "1", "folder": exported.name, "run": "", "encoder": Encoder.name, "synthetic": synthetic}
    (models / "manifest.json").write_bytes(
        msgspec.json.encode(Manifest(name=name, trained_on={"events": events}, **given))
    )
    (exported / "trained-on.txt").write_text("\n".join(marks))
    settings = Settings(heads=(), inputs={}, smoothing=0, calibration=Calibration())
    (exported / "verifier.json").write_bytes(msgspec.json.encode(settings))
    if weights:
        write_weights({"hidden_0.bias": np.ones(2, "f")}, exported)


@pytest.fixture
def start(tmp_path, monkeypatch):
    install(tmp_path / "shipped", "shipped", events=["ferguson"])
    monkeypatch.setattr(lineage, "shipped", lambda name: tmp_path / "shipped")

    def start(threaded=THREADED, **changes):
        experiment = msgspec.structs.replace(params.load().experiment, **changes)
        found = lineage.find_start(Folder(tmp_path), threaded, experiment)
        return found and found.title

    return start


@pytest.mark.parametrize(
    ("champion", "wanted"),
    [
        ({"events": ["another event"]}, "own 1"),
        ({"weights": False}, "shipped 1"),
        ({"synthetic": True}, "shipped 1"),
        ({"events": [EVENT]}, "shipped 1"),
        ({"events": ["its old name"], "marks": bundles.fingerprints(THREADED)[:1]}, "shipped 1"),
    ],
)
def test_the_champion_is_the_start_unless_it_cannot_be(start, tmp_path, champion, wanted):
    install(tmp_path / "models", "own", **champion)
    assert start() == wanted


def test_nothing_starts_from_a_model_that_has_seen_a_labelled_event(start):
    assert start() == "shipped 1"
    assert start(pl.concat([THREADED, THREADED.with_columns(event=pl.lit("ferguson"))])) is None


@pytest.mark.parametrize("change", [{"from_champion": False}, {"model": "mtl3"}, {"protocol": "rumoureval"}])
def test_other_models_and_the_papers_protocols_start_from_nothing(start, change):
    assert start(**change) is None
