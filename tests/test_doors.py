"""The commands and the Python functions, with the shipped model."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import polars as pl
import pytest

import hearsay
from hearsay import sample
from hearsay.sources import write_posts


@pytest.fixture(scope="module")
def posts():
    whole = sample.posts()
    return whole.filter(event=whole["event"].min())


@pytest.fixture(scope="module")
def file(posts, tmp_path_factory):
    path = tmp_path_factory.mktemp("doors") / "posts.jsonl"
    write_posts(posts, path)
    return path


@pytest.fixture(scope="module")
def analysed(posts):
    return hearsay.analyse(posts)


def command(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "hearsay", *map(str, words)], capture_output=True, text=True, **options
    )


def test_the_command_and_the_function_agree_in_any_time_zone(file, analysed, tmp_path):
    done = command("analyse", file, "--json", "-o", tmp_path, env=os.environ | {"TZ": "Asia/Kolkata"})
    assert json.loads(done.stdout) == json.loads((tmp_path / "analysis.json").read_bytes()) == analysed
    assert analysed["moments"] and analysed["stories"]


def test_a_terminal_sees_progress_and_the_result_stays_clean(posts, tmp_path):
    write_posts(posts.head(20), path := tmp_path / "few.jsonl")
    screen, terminal = os.openpty()
    words = [sys.executable, "-m", "hearsay", "verify", path, "--json"]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as running:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # which is how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        assert json.loads(running.stdout.read())["stories"]
    assert b"Finding stories" in shown and b"100%" in shown


def test_neither_the_order_of_rows_nor_labels_change_the_result(posts, analysed):
    shuffled = posts.sample(fraction=1, shuffle=True, seed=0).drop("stance", "rumour", "veracity", "story")
    assert hearsay.analyse(shuffled.to_dicts()) == analysed


def test_every_line_of_a_summary_leads_to_a_story(analysed):
    lines = [line for moment in analysed["moments"] for line in moment["summary"]]
    assert {line["story"] for line in lines} <= {story["id"] for story in analysed["stories"]}


def test_a_small_budget_still_covers_the_summaries_and_counts_what_it_leaves(posts, analysed, tmp_path):
    (tmp_path / "params.yaml").write_text("analysis: {threads: 1}")
    result = hearsay.analyse(posts, folder=tmp_path)
    assert result["threads_left"] > 0
    assert result["threads_left"] + len(result["threads"]) == len(analysed["threads"])
    assert all(line["story"] for moment in result["moments"] for line in moment["summary"])


def test_times_alone_give_moments_with_empty_summaries(posts):
    result = hearsay.analyse(posts.select("time"))
    assert result["moments"]
    assert not any(moment["summary"] for moment in result["moments"])


def test_reading_warns_of_rejected_rows():
    with pytest.warns(UserWarning, match="1 of 3 rows"):
        posts = hearsay.read([{"time": "2026-03-02T04:10:00Z"}, {"time": "2026-03-02T04:11:00Z"}, {"time": "n/a"}])
    assert isinstance(posts, pl.DataFrame) and len(posts) == 2


@pytest.mark.parametrize(
    ("options", "named"),
    [(["--detector", "hann"], "hann"), (["--window", "5"], "not a duration"), (["--column", "text"], "NAME=HEADER")],
)
def test_a_wrong_option_is_one_sentence_and_status_2(file, options, named):
    done = command("moments", file, "--json", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and "Traceback" not in done.stderr


def test_analysing_loads_none_of_the_training_stack_and_switches_telemetry_off(file):
    program = "import hearsay, os, sys; hearsay.analyse(sys.argv[1]); print(os.environ['DO_NOT_TRACK'], *sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "DO_NOT_TRACK"}
    switch, *loaded = subprocess.check_output([sys.executable, "-c", program, file], env=environment, text=True).split()
    assert switch == "1"
    assert not {"tensorflow", "prefect", "mlflow", "great_expectations", "bentoml", "sklearn"} & set(loaded)
