import math
import os
from pathlib import Path

import polars as pl
import pytest
import yaml

from hearsay import sample
from hearsay.errors import InputError
from hearsay.evaluation.splits import PHEME_5
from hearsay.posts.threads import build_threads
from hearsay.sources import write_posts
from hearsay.training import tracking


def runs_of_kind(folder, kind):
    with tracking.connect(folder) as client:
        experiments = [experiment.experiment_id for experiment in client.search_experiments()]
        return client.search_runs(experiments, f"tags.kind = '{kind}' and attributes.status = 'FINISHED'")


def test_a_killed_search_resumes_and_logs_each_trial_once(folder, posts, paused, hearsay, prefect_url):
    event = posts["event"].min()
    command = ["tune", folder.root / "posts.jsonl", "--model", "mtl2-detection", "--event", event, "--trials", 2]
    command += ["-S", "reproduction.trials_at_once=1", "-S", "reproduction.trial_epochs=1", "-S", "paper.min_batches=2"]
    process = paused(*command, at="Trial 1 of 2", env=os.environ | {"PREFECT_API_URL": prefect_url})
    process.kill()
    process.wait()
    [finished_before] = runs_of_kind(folder, "trial")

    resumed = hearsay(folder, *command, "--json")

    logged = sorted(runs_of_kind(folder, "trial"), key=lambda run: run.data.params["trial"])
    objectives = [
        math.prod(1 - run.data.metrics[f"{task}_macro_f1"] for task in ("veracity", "detection")) for run in logged
    ]
    assert resumed.progress.index("0 of 1 folds to train") < resumed.progress.index("Trial 1 of 2")
    assert logged[0].info.run_id == finished_before.info.run_id
    assert [trial["objective"] for trial in resumed.result["trials"]] == pytest.approx(objectives)
    assert resumed.result["best"]["objective"] == pytest.approx(min(objectives))
    for figures, has_it in (("metrics", True), ("metrics_without_tuning_event", False)):
        assert (f"veracity_macro_f1/{event}" in resumed.result[figures]) == has_it
    advice = hearsay(folder, *command).printed.partition("params.yaml:")[2]
    assert yaml.safe_load(advice) == {"paper": {"sizes": resumed.result["best"]["sizes"]}}


def test_reproduce_sets_the_logged_experiments_beside_the_paper(folder, hearsay):
    number = pl.col("thread").rank("dense")
    stand_in = build_threads(sample.posts()).with_columns(
        event=(number % 5).replace_strict(dict(enumerate(PHEME_5))),
        split=(number % 3).replace_strict({0: "train", 1: "dev", 2: "test"}),
        story=None,
    )
    for name in ("pheme", "rumoureval"):
        write_posts(stand_in.drop("depth", "reposts"), folder.data / f"{name}.jsonl")
    only = ["--paper", "kochkina", "--protocol", "pheme-5", "--model", "majority", "--model", "mtl3", "--seeds", 2]

    result = hearsay(folder, "reproduce", *only, "-S", "paper.min_batches=2", "--json").result["verification"]

    mtl3 = [run.data.metrics for run in runs_of_kind(folder, "experiment") if run.data.tags["model"] == "mtl3"]
    tables = {table["title"][:7]: table["rows"] for table in result["tables"]}
    assert list(tables) == [f"Table {number}" for number in range(1, 6)] and len(mtl3) == 2
    for cell, metric, printed in (
        (tables["Table 3"]["mtl3"]["macro-F1"], "veracity_macro_f1", 0.396),
        (tables["Table 4"]["ferguson"]["accuracy"], "veracity_accuracy/ferguson", 0.338),
    ):
        assert (cell["ours"], cell["paper"]) == pytest.approx(((mtl3[0][metric] + mtl3[1][metric]) / 2, printed))
    assert Path(result["folder"], "tables.md").read_text() == result["markdown"]
    assert Path(result["folder"], "figure-4.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reproduce"], "hearsay fetch"),
        (["reproduce", "--paper", "bert"], "han, kochkina"),
        (["tune"], "hearsay fetch"),
    ],
)
def test_a_mistake_is_named(folder, hearsay, arguments, message):
    with pytest.raises(InputError, match=message):
        hearsay(folder, *arguments)
