import csv
import json
import os
import re
import shlex
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import mlflow.onnx
import polars as pl
import psutil
import pytest
from sklearn.metrics import f1_score

from hearsay import sample
from hearsay.cli import figures
from hearsay.errors import InputError
from hearsay.flows.steps.parameters import read_options
from hearsay.folder import Folder
from hearsay.scoring.champion import find_champion
from hearsay.sources import write_posts
from hearsay.training import tracking

NOTE = "mlflow.note.content"
EVENTS = sorted(sample.posts()["event"].unique())


def test_the_sample_ends_in_a_report_and_stays_in_its_own_folder(first_run):
    analysis = json.loads(Path(first_run.result["analysis"]).read_text())
    assert analysis["moments"] and analysis["stories"]
    assert analysis["model"] == first_run.result["promotion"]["champion"]
    assert "<svg" in Path(first_run.result["report"]).read_text()
    assert [path.relative_to(first_run.outer) for path in first_run.outer.glob("*/*")] == [Path("runs/sample")]
    assert list(first_run.outer.parent.iterdir()) == [first_run.outer]
    assert "hearsay ui -C runs/sample" in first_run.progress
    assert not re.search("Traceback|absl|cuda", first_run.progress)


def test_the_ending_says_which_model_is_in_use_and_what_to_open(first_run, monkeypatch, capsys):
    monkeypatch.chdir(first_run.outer)
    monkeypatch.setenv("PATH", "")  # as after `make run`
    kept = {"promoted": False, "reason": "its gain could be chance", "champion": "stories 0a1b2c3d"}
    figures.show(first_run.result | {"promotion": kept}, False, figures.release)
    figures.point_to_pages(first_run.folder)
    printed, hint = capsys.readouterr()
    assert "The model in use stays: stories 0a1b2c3d." in printed and "its gain could be chance" in printed
    assert Path(printed.partition("Open it in a browser:")[2].split()[0]).samefile(first_run.result["report"])
    program, *words = shlex.split(hint.partition(": ")[2])
    assert os.access(program, os.X_OK) and words == ["ui", "-C", "runs/sample"]


def test_mlflow_has_the_experiment_and_a_child_for_each_event(first_run):
    run = tracking.find_run(first_run.folder, first_run.result["run"])
    children = tracking.finished_runs(
        first_run.folder, _experiment_name(first_run.folder, run), "mlflow.parentRunId", run.info.run_id
    )
    assert sorted(child.data.params["fold"] for child in children) == EVENTS
    assert not any(name in child.data.metrics for child in children for name in ("veracity_macro_f1", "check_first"))
    assert all(run.info.run_name in child.info.run_name for child in children)
    assert f"| `{EVENTS[0]}` | {run.data.metrics[f'veracity_macro_f1/{EVENTS[0]}']:.3f} |" in run.data.tags[NOTE]
    assert all("synthetic" in each.info.run_name for each in [run, *children])
    assert {"data", "scored", "code", "prefect_run", "promotion"} <= run.data.tags.keys()
    for name in (
        "veracity_macro_f1_low",
        "detection_accuracy",
        f"stance_f1_deny/{EVENTS[0]}",
        "lone_check_first",
        "seconds",
    ):
        assert name in run.data.metrics
    with tracking.connect(first_run.folder) as client:
        stored = {artifact.path for artifact in client.list_artifacts(run.info.run_id)}
    assert {"confusion.png", "learning-curves.png", "predictions", "validation.json", "model"} <= stored
    assert "outcomes.json" in run.data.tags["mlflow.loggedArtifacts"]


def test_the_logged_figure_is_that_of_the_logged_predictions(first_run):
    run = tracking.find_run(first_run.folder, first_run.result["run"])
    with tracking.connect(first_run.folder) as client:
        predicted = pl.read_parquet(client.download_artifacts(run.info.run_id, "predictions/threads.parquet"))
    rumours = (
        sample.posts().drop_nulls("veracity").join(predicted, left_on=["event", "id"], right_on=["event", "thread"])
    )
    guesses = [max(("true", "false", "unverified"), key=row.get) for row in rumours.to_dicts()]
    assert run.data.metrics["veracity_macro_f1"] == pytest.approx(
        f1_score(rumours["veracity"], guesses, average="macro")
    )


def test_the_registry_gives_the_champion_as_an_onnx_model(first_run, tmp_path):
    models, manifest = find_champion(first_run.folder)
    with tracking.connect(first_run.folder) as client:
        source = client.get_model_version_by_alias("hearsay-verifier", "champion").source
    source = shutil.copytree(unquote(source.removeprefix("file://")), tmp_path / "model")  # `load_model` misreads %25
    assert (
        mlflow.onnx.load_model(source).SerializeToString() == (models / manifest.folder / "verifier.onnx").read_bytes()
    )
    header = (models / "held-out.csv").read_text().splitlines()[0]
    assert header == "thread,event,story,rumour,true,false,unverified,priority,verdict"


def test_prefect_recorded_every_task_and_link_before_the_process_ended(first_run):
    with sqlite3.connect(first_run.folder.runs / "prefect" / "prefect.db") as store:
        tasks = store.execute("select name, state_type from task_run").fetchall()
        links = dict(store.execute("select key, data from artifact order by created desc"))  # the first run's win
    assert {state for _, state in tasks} == {"COMPLETED"}
    assert sum("stories seed 0, held out" in name for name, _ in tasks) == len(EVENTS)
    assert any(name.startswith("analyse and report") for name, _ in tasks)
    assert first_run.result["run"] in links["mlflow-run"]
    assert first_run.result["report"] in links["report"]
    assert f"{first_run.result['metrics']['detection_macro_f1']:.3f}" in links["figures"]
    assert first_run.result["promotion"]["reason"] in links["promotion"]
    assert "expect_compound_columns_to_be_unique" in links["validation"]


def test_a_second_run_trains_nothing_and_embeds_nothing(first_run, hearsay, monkeypatch):
    monkeypatch.setattr("hearsay.training.models.import_module", None)
    monkeypatch.setattr("hearsay.encoders.transformer.Transformer.load", None)
    again = hearsay(Folder(first_run.outer), "run", "--sample", "--json")
    assert "Analyse: cached" in again.progress
    assert not again.result["promotion"]["promoted"]
    assert again.result["metrics"] == pytest.approx(first_run.result["metrics"], abs=1e-12)
    for key in ("run", "report"):
        assert again.result[key] == first_run.result[key]


def test_cut_files_in_the_cache_are_made_again(first_run, hearsay):
    runs = first_run.folder.runs
    kept = ("cache/folds/*", "cache/exports/*", "validation/*passed.json")
    cut = [min(runs.glob(name), key=os.path.getmtime) for name in kept]  # other tests have run in this folder since
    cut += [Path(first_run.result["analysis"])]
    sizes = [path.stat().st_size for path in cut]
    for path, size in zip(cut, sizes, strict=True):
        os.truncate(path, size // 2)
    again = hearsay(first_run.folder, "run", "--json")
    assert "1 of 4 folds to train" in again.progress
    assert again.result["run"] == first_run.result["run"]
    assert [path.stat().st_size for path in cut] == pytest.approx(sizes, rel=0.01)


def test_a_setting_of_the_summaries_redoes_only_the_analysis(first_run, hearsay, monkeypatch):
    monkeypatch.setattr("hearsay.training.models.import_module", None)
    changed = hearsay(Folder(first_run.outer), "run", "--sample", "--json", "-S", "moments.top=2").result
    assert changed["run"] == first_run.result["run"]
    moments = json.loads(Path(changed["analysis"]).read_text())["moments"]
    assert max(len(moment["summary"]) for moment in moments) == 2


def test_an_event_with_no_labels_is_analysed_until_a_filled_in_sheet_makes_it_a_fold(folder, hearsay):
    """The options for reading the event do not apply to the folder's data set, which is not reported on either."""
    new = sample.posts().filter(event=EVENTS[-1]).drop("url", "rumour", "veracity", "stance", "story")
    (folder.root / "new.csv").write_text(new.rename({"text": "Said"}).write_csv(), encoding="utf-16-le")
    folder.data.mkdir()
    (folder.root / "posts.jsonl").rename(folder.data / "pheme.jsonl")
    given = [folder.root / "new.csv", "--encoding", "utf-16-le", "--column", "text=Said", "--timezone", "Asia/Kolkata"]
    result = hearsay(folder, "run", *given, "--model", "mtl3", "--json").result
    assert not result["synthetic"]
    assert [name for name in result["metrics"] if name.startswith("veracity_accuracy/")] == [
        f"veracity_accuracy/{event}" for event in EVENTS[:-1]
    ]
    assert {story["event"] for story in json.loads(Path(result["analysis"]).read_text())["stories"]} == {EVENTS[-1]}
    assert "Asia/Kolkata" in Path(result["report"]).read_text()

    with Path(result["report"]).with_name("stories.csv").open(encoding="utf-8-sig") as sheet:
        row = next(row for row in csv.DictReader(sheet) if row["event"] == EVENTS[-1])
    pl.DataFrame([row | {"veracity": "false"}]).write_csv(folder.root / "labels.csv")
    labelled = hearsay(folder, "train", *given, "--labels", folder.root / "labels.csv", "--json").result
    assert f"veracity_accuracy/{EVENTS[-1]}" in labelled["metrics"]


def test_a_failed_expectation_stops_the_flow_and_leaves_the_champion(first_run, hearsay, posts, tmp_path):
    culprit = posts["id"][7]
    future = pl.when(id=culprit).then(pl.col("time").dt.offset_by("80y")).otherwise("time")
    write_posts(posts.with_columns(time=future), tmp_path / "bad.jsonl")
    before = [find_champion(first_run.folder), sorted(first_run.folder.cache.glob("folds/*"))]
    with pytest.raises(InputError, match=rf"(?s)every time is between.*values_to_be_between.*id {culprit}"):
        hearsay(first_run.folder, "run", tmp_path / "bad.jsonl")
    assert [find_champion(first_run.folder), sorted(first_run.folder.cache.glob("folds/*"))] == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "Run `hearsay fetch`"),
        (["run", "--sample", "posts.jsonl"], "takes no files"),
        (["run", "--sample", "--model", "majority"], "cannot be served"),
        (["run", "--sample", "-S", "promotion.measure=f1"], "names the measure 'f1'"),
        (["train", "--sample", "-S", "experiment.sead=1"], "experiment.sead.*Did you mean experiment.seed"),
        (["train", "--sample", "-S", "experiment.seed"], "NAME=VALUE"),
        (["train", "--sample", "--model", "bert"], "no model 'bert'"),
        (["train", "--sample", "--protocol", "random"], "no protocol 'random'"),
        (["train", "absent.csv"], "absent.csv"),
    ],
)
def test_a_mistake_is_named(hearsay, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        hearsay(Folder(tmp_path), *arguments)


def test_a_deployments_mistyped_reading_option_is_named():
    with pytest.raises(InputError, match=r"no option 'zone'.*timezone"):
        read_options("zone: Europe/Paris")


def test_a_killed_run_leaves_no_server_and_resumes_from_its_finished_folds(folder, paused, hearsay, eventually):
    command = ["train", folder.root / "posts.jsonl"]
    process = paused(*command, at="[1/3]")
    [server] = psutil.Process(process.pid).children()
    process.kill()
    process.wait()

    assert "2 of 3 folds to train" in hearsay(folder, *command).progress
    with suppress(psutil.NoSuchProcess):
        eventually(lambda: server.status() == psutil.STATUS_ZOMBIE)


def _experiment_name(folder, run):
    with tracking.connect(folder) as client:
        return client.get_experiment(run.info.experiment_id).name
