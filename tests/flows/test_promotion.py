"""The challengers here share one exported model, and have held-out predictions whose accuracy each test sets."""

import json
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
import polars as pl
import pytest

from hearsay import params
from hearsay.errors import HearsayError, InputError
from hearsay.evaluation.measures import measure
from hearsay.evaluation.splits import event_name
from hearsay.folder import shipped
from hearsay.posts.table import VERACITIES
from hearsay.posts.threads import source_posts
from hearsay.scoring.champion import load_champion, read_manifest
from hearsay.scoring.scores import Scores
from hearsay.training import tracking
from hearsay.training.release import installing, promotion, registry
from hearsay.training.tracking.experiments import Experiment

PARAMS = params.load()
HEADLINE = "detection_macro_f1"
KILLED_AT = """
import os, signal, sys
from hearsay.cli import main
moment = sys.argv.pop()
def die(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(moment):
        os.killpg(0, signal.SIGKILL)
sys.addaudithook(die)
main()
"""


@pytest.fixture(autouse=True)
def nothing_shipped(monkeypatch, tmp_path):
    monkeypatch.setattr(promotion, "shipped", lambda name: tmp_path / name)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """A model of the sample that is trained already."""
    [trained] = (Path(__file__).parents[1] / "released" / "default-champion" / "models").glob("verifier-*")
    return Path(shutil.make_archive(tmp_path_factory.mktemp("export") / "model", "zip", trained))


@pytest.fixture
def challenge(export, folder, dataset):
    """Offers a model that is right on the given share of threads, and clears the given share."""

    def challenge(
        right, veracity=None, cleared=0, ranked=True, data=dataset, synthetic=False, settings=PARAMS, like=None
    ):
        place = (pl.int_range(pl.len()) / pl.len()).over("rumour")
        guess = pl.when(place < (veracity or right or 0)).then("veracity").otherwise(
            pl.col("veracity").replace({"true": "false", "false": "unverified", "unverified": "true"})
        )  # fmt: skip
        rumour = pl.lit(None) if right is None else pl.col("rumour") == (place < right)
        is_cleared = (pl.int_range(pl.len()) / pl.len()).over("veracity") < cleared
        threads = source_posts(data.threaded).select(
            "event",
            "thread",
            *(guess.eq_missing(name).cast(pl.Float64).alias(name) for name in VERACITIES),
            rumour=rumour.cast(pl.Float64),
            story=pl.coalesce("story", "thread"),
            priority=(pl.col("veracity").is_not_null() == ranked).cast(pl.Float64),
            verdict=pl.when(is_cleared).then(pl.lit("not_rumour")).otherwise(pl.lit("undecided")),
        )
        scores = Scores(threads, data.threaded.select("event", "id", "stance"))
        metrics = measure(*scores, data.threaded, intervals=False)
        run = tracking.log_run(folder, "test", f"right on {right}", metrics={HEADLINE: metrics.get(HEADLINE)})
        experiment = Experiment(run, "challenger", metrics, scores, synthetic, recipe=like or run)
        return promotion.promote_if_better(folder, export, experiment, data, settings) | {"run": run}

    return challenge


def part(dataset, rows, **changes):
    kept = dataset.threaded.select(rows).to_series().to_numpy()
    threaded = dataset.threaded.filter(kept).with_columns(**changes)
    return msgspec.structs.replace(dataset, threaded=threaded, embeddings=dataset.embeddings[kept])


def champions_run(folder):
    """The champion's run, once it is shown that models/ is whole and that the registry agrees."""
    manifest = load_champion(folder, PARAMS).manifest
    assert {path.name for path in folder.models.iterdir()} == {
        "manifest.json",
        "card.md",
        "held-out.csv",
        manifest.folder,
    }
    registered = registry.alias_of(folder, manifest)
    assert registered.tags["version"] == manifest.version
    for name in ("card.md", "held-out.csv"):
        kept = Path(registered.source.removeprefix("file://"), name)
        assert (folder.models / name).read_bytes() == kept.read_bytes()
    return manifest.run


def test_only_a_model_that_is_better_by_the_margin_is_promoted(folder, challenge):
    first = challenge(0.5)
    assert first["promoted"]
    assert not challenge(0.3)["promoted"]
    narrow = challenge(0.55, settings=params.override(PARAMS, {"promotion.margin": 0.2}))
    assert "must gain 0.2" in narrow["reason"]
    assert champions_run(folder) == first["run"]
    better = challenge(0.9)
    assert champions_run(folder) == better["run"]


def test_a_gain_that_could_be_chance_does_not_promote(challenge):
    challenge(0.5)
    assert "could be chance" in challenge(0.503, settings=params.override(PARAMS, {"promotion.margin": 0}))["reason"]


def test_another_seed_of_the_champions_recipe_is_not_promoted_however_lucky(challenge):
    first = challenge(0.5)
    assert "luck of its seed" in challenge(0.9, like=first["run"])["reason"]


def test_a_better_detector_that_is_worse_on_a_guard_does_not_promote(challenge):
    challenge(0.5, veracity=0.9)
    assert "but veracity_macro_f1 is" in challenge(0.9, veracity=0.2)["reason"]
    assert "but check_first is 0.000" in challenge(0.9, ranked=False)["reason"]
    assert "but wrongly_cleared is" in challenge(0.9, cleared=0.1)["reason"]
    assert "does not predict detection" in challenge(None)["reason"]
    assert challenge(0.9, veracity=0.89)["promoted"]


def test_the_champion_is_held_out_on_its_own_events_and_run_on_new_ones(challenge, dataset):
    rumours = source_posts(dataset.threaded).drop_nulls("rumour")
    challenge(0.0, data=part(dataset, event_name == rumours["event"][0]))
    outcome = challenge(1.0)
    # The exported model has seen all these posts and is nearly always right. Its held-out predictions never are.
    champion_f1 = float(outcome["reason"].partition("champion's ")[2].split()[0])
    assert 0.3 < champion_f1 < 0.75
    assert f"on {len(rumours)} labels" in outcome["reason"]


@pytest.mark.parametrize("change", [{"event": pl.col("event") + " again"}, {"time": pl.col("time").dt.offset_by("9d")}])
def test_with_no_fair_comparison_the_champion_stays(folder, challenge, dataset, change):
    """Its own threads under a new event's name, or new threads of its own events."""
    first = challenge(0.2)
    assert "no fair comparison" in challenge(1.0, data=part(dataset, pl.col("id").is_not_null(), **change))["reason"]
    assert champions_run(folder) == first["run"]


def test_on_later_stories_the_champion_is_run_on_those_that_it_has_not_seen(challenge, dataset):
    later = params.override(PARAMS, {"experiment.protocol": "later"})
    first, second = dataset.threaded["event"].unique().sort()[:2]
    challenge(0.0, data=part(dataset, event_name == first, event=pl.lit("flood")), settings=later)
    both = part(dataset, event_name.is_in([first, second]), event=pl.lit("flood"))
    reason = challenge(1.0, data=both, settings=later)["reason"]
    # Its held-out predictions are never right, and on the new stories it nearly always is.
    assert 0.3 < float(reason.partition("champion's ")[2].split()[0]) < 0.75
    assert f"on {source_posts(both.threaded)['rumour'].count()} labels" in reason


def test_held_out_labels_of_one_class_decide_nothing(challenge, dataset):
    challenge(0.5)
    rumours = part(dataset, pl.col("rumour").first().over("event", "thread").fill_null(False))
    assert "every held-out label is rumour" in challenge(1.0, data=rumours)["reason"]


def test_promote_overrides_and_rolls_back_and_is_recorded(folder, challenge, hearsay):
    good, bad = challenge(0.9), challenge(0.1)
    printed = hearsay(folder, "promote", bad["run"][:8], "--reason", "a drill").printed
    assert f"now uses the model {read_manifest(folder.models).title}.\nReason: chosen by hand: a drill." in printed
    assert champions_run(folder) == bad["run"]
    hearsay(folder, "promote", "right on 0.9")
    assert champions_run(folder) == good["run"]
    [record] = tracking.finished_runs(folder, "champions", "reason", "chosen by hand: a drill")
    assert record.data.tags["run"] == bad["run"]


def test_the_registry_and_the_runs_say_why_a_model_is_the_champion(folder, challenge):
    good, bad = challenge(0.9), challenge(0.1)
    promotion.promote_by_hand(folder, bad["run"], "a <b>drill</b>", PARAMS)
    champion = read_manifest(folder.models)
    registered = registry.alias_of(folder, champion)
    said = {name: tracking.find_run(folder, each["run"]).data.tags["promotion"] for name, each in [(1, good), (2, bad)]}
    assert said == {1: f"replaced by {champion.title}", 2: "promoted: chosen by hand: a <b>drill</b>"}
    assert registered.tags["promotion"] == said[2]
    assert f"`{said[2]}`" in registered.description
    assert f"macro-F1 | {registered.tags[HEADLINE]} |" in registered.description


@pytest.mark.parametrize("name", ["*/verifier.onnx", "held-out.csv", "manifest.json"])
def test_promoting_again_repairs_a_cut_champion(folder, challenge, name):
    first = challenge(0.9)
    [path] = folder.models.glob(name)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(HearsayError, match=r"is damaged.*hearsay promote"):
        challenge(0.1)
    promotion.promote_by_hand(folder, first["run"], "", PARAMS)
    assert path.read_bytes() == whole
    assert champions_run(folder) == first["run"]


def test_running_the_champions_own_run_again_repairs_it(folder, challenge):
    challenge(0.9)
    [path] = folder.models.glob("*/verifier.onnx")
    whole = path.read_bytes()
    path.write_bytes(whole[:100])
    assert "the champion already" in challenge(0.9)["reason"]
    assert path.read_bytes() == whole


def test_a_model_that_is_damaged_in_mlflow_never_becomes_the_champion(folder, challenge):
    first, other = challenge(0.9), challenge(0.1)
    [stored] = folder.runs.glob(f"artifacts/{other['run']}/**/verifier.onnx")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 0x40  # one weight, so that the file still loads
    stored.write_bytes(content)
    with pytest.raises(HearsayError, match="damaged in MLflow"):
        promotion.promote_by_hand(folder, other["run"], "", PARAMS)
    assert champions_run(folder) == first["run"]


def test_the_shipped_champion_is_a_run_to_roll_back_to(folder, challenge, monkeypatch):
    monkeypatch.setattr(promotion, "shipped", shipped)
    released = read_manifest(shipped("models"))
    assert challenge(1.0, settings=params.override(PARAMS, {"promotion.guards": []}))["promoted"]
    promotion.promote_by_hand(folder, f"adopt {released.title}", "", PARAMS)
    assert champions_run(folder) == released.run


def test_a_synthetic_model_never_replaces_the_shipped_one(folder, challenge, monkeypatch):
    monkeypatch.setattr(promotion, "shipped", lambda name: folder.root / name)
    first, fiction = challenge(0.1), challenge(1.0, synthetic=True)
    with pytest.raises(InputError, match="cannot replace the shipped model"):
        promotion.promote_by_hand(folder, fiction["run"], "", PARAMS)
    assert champions_run(folder) == first["run"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"encoder": "other-encoder"}, "other-encoder"),
        ({"hearsay": 2}, "format 2"),
        ({"folder": "../src"}, "not made by"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_by_name(folder, challenge, change, message):
    first, other = challenge(0.9), challenge(0.1)
    [stored] = folder.runs.glob(f"artifacts/{other['run']}/**/manifest.json")
    stored.write_text(json.dumps(json.loads(stored.read_text()) | change))
    with pytest.raises(InputError, match=message):
        promotion.promote_by_hand(folder, other["run"], "", PARAMS)
    assert champions_run(folder) == first["run"]


def test_another_projects_models_are_not_overwritten(folder, challenge):
    folder.models.mkdir()
    (theirs := folder.models / "manifest.json").write_text('{"layers": 3}')
    with pytest.raises(InputError, match="is not hearsay's"):
        challenge(0.9)
    assert [path.read_text() for path in theirs.parent.iterdir()] == ['{"layers": 3}']


def test_promotions_at_once_end_with_the_best(folder, challenge):
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(challenge, [0.3, 0.9, 0.5, 0.7]))
    assert champions_run(folder) == outcomes[1]["run"]


@pytest.mark.parametrize("fills_at", ["bundle", "model's folder", "manifest"])
def test_a_disk_that_fills_leaves_the_old_champion(folder, challenge, monkeypatch, fills_at):
    """The kernel refuses the write, part of the way through a file."""
    old, new = challenge(0.9), challenge(0.1)
    wanted = {"bundle": "/trial/", "model's folder": f"{folder.models}/.verifier-", "manifest": f"{folder.models}/."}
    copyfile, limits = shutil.copyfile, resource.getrlimit(resource.RLIMIT_FSIZE)

    def copy_with_no_room(source, target, **options):
        if wanted[fills_at] in str(target) and str(target).endswith("manifest.json") == (fills_at == "manifest"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            return copyfile(source, target, **options)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patched, pytest.raises(HearsayError, match=r"File too large.*free space"):
        patched.setattr(shutil, "copyfile", copy_with_no_room)
        promotion.promote_by_hand(folder, new["run"], "", PARAMS)
    assert champions_run(folder) == old["run"]
    promotion.promote_by_hand(folder, new["run"], "", PARAMS)
    assert champions_run(folder) == new["run"]


def test_a_store_that_cannot_be_written_stops_the_promotion_with_a_sentence(folder, challenge):
    old, new = challenge(0.9), challenge(0.1)
    room = max(path.stat().st_size for path in folder.models.rglob("*")) + 1000  # for a model, and not for SQLite
    with closing(sqlite3.connect(folder.runs / "mlflow.db")) as store:
        store.executescript("PRAGMA page_size = 65536; VACUUM")  # which moves most tables out of that room
    assert 4 * room < (folder.runs / "mlflow.db").stat().st_size
    limited = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    command = [sys.executable, "-m", "hearsay", "promote", new["run"]]
    ended = subprocess.run(command, cwd=folder.root, capture_output=True, text=True, preexec_fn=limited)
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1), ended.stderr
    assert "free space" in ended.stderr
    assert champions_run(folder) == old["run"]


@pytest.mark.parametrize(("moment", "committed"), [("manifest.json", False), ("held-out.csv", True)])
def test_a_kill_leaves_a_whole_champion_and_the_next_command_repairs_the_registry(folder, challenge, moment, committed):
    old, new = challenge(0.9), challenge(0.1)
    survivor = (new if committed else old)["run"]
    command = [sys.executable, "-c", KILLED_AT, "promote", new["run"], str(folder.models / moment)]
    with subprocess.Popen(command, cwd=folder.root, stderr=subprocess.PIPE, start_new_session=True) as killed:
        assert killed.wait() == -signal.SIGKILL
        assert load_champion(folder, PARAMS).manifest.run == survivor
        kept = folder.runs / "artifacts" / survivor / "artifacts" / "model"
        for name in installing.ON_TOP:
            assert not (path := folder.models / name).exists() or path.read_bytes() == (kept / name).read_bytes()
    promotion.synchronise(folder)
    assert champions_run(folder) == survivor
