"""Data frames and dicts, as a Python user has them."""

import io
import json
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import hearsay

TIME = "2026-03-02T04:10:00Z"
POST = {"id": "7", "time": TIME, "text": "The mill is flooded"}
READ = [("7", datetime(2026, 3, 2, 4, 10, tzinfo=UTC), "The mill is flooded")]
FIRST, REPLY = "1185940123456789013", "1185940123456789015"
TWEETS = [
    {"id_str": post, "in_reply_to_status_id_str": parent, "created_at": TIME, "text": "a", "user": {"name": "demo"}}
    for post, parent in ((FIRST, None), (REPLY, FIRST))
]
STATUSES = [
    {"id": post, "in_reply_to_id": parent, "created_at": TIME, "content": "<p>a</p>", "account": {"acct": "demo"}}
    for post, parent in ((FIRST, None), (REPLY, FIRST))
]


class Table(pd.DataFrame):
    pass


@pytest.mark.parametrize(
    "source",
    [
        Table([POST]),
        pd.DataFrame([POST]).set_index(["id", "time"]),
        pd.DataFrame([POST]).set_index(["id", "time"], drop=False),
        pd.DataFrame([POST]).drop(columns="time").set_axis(pd.to_datetime([TIME])),
        pd.DataFrame([POST]).set_axis(pd.to_datetime(["2001-01-01"])),
        pd.DataFrame([POST | {"user": np.array(["a", "b"])}]),
        [POST | {"parent_id": pd.NA, "author": pd.NaT, "lang": np.nan}],
        [POST | {"text": b"The mill is flooded"}],
        pl.DataFrame([{"data": [POST], "error": None}]),
    ],
    ids=["subclass", "index", "kept index", "time index", "idle index", "array", "missing", "bytes", "response"],
)
def test_a_post_is_the_same_however_python_holds_it(source):
    posts = hearsay.read(source)
    assert posts.select("id", "time", "text").rows() == READ
    assert posts.select("parent_id", "author", "lang").rows() == [(None, None, None)]


@pytest.mark.parametrize("objects", [TWEETS, STATUSES], ids=["Twitter", "Mastodon"])
def test_ids_that_pandas_made_into_numbers_are_refused_with_a_remedy_that_works(objects):
    with pytest.raises(hearsay.InputError, match="dtype=False"):
        hearsay.read(pd.read_json(io.StringIO(json.dumps(objects))))
    posts = hearsay.read(pd.read_json(io.StringIO(json.dumps(objects)), dtype=False))
    assert posts.select("id", "parent_id").rows() == [(FIRST, None), (REPLY, FIRST)]


def test_dicts_that_are_mostly_unusable_are_refused_as_a_file_is():
    with pytest.raises(hearsay.InputError, match=r"mostly unusable \(2 of 3 rows\)"):
        hearsay.moments([POST, {"when": TIME}, {"when": TIME}])


@pytest.mark.parametrize("source", [io.StringIO("time\n1\n"), b"time\n1\n"])
def test_a_files_content_is_not_taken_for_paths(source):
    with pytest.raises(hearsay.InputError, match="Pass paths, a data frame or dicts"):
        hearsay.read(source)


def test_a_text_too_long_to_be_a_path_is_an_input_error():
    with pytest.raises(hearsay.InputError, match="Check the path"):
        hearsay.read("The mill is flooded. " * 30)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "posts.json").write_text(json.dumps([POST]))
    (tmp_path / "params.yaml").write_text("hearsay: 1\nmoments: {window: 7m}\n")
    assert hearsay.moments("~/posts.json", folder="~")["window"] == "7m"
