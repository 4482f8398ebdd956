import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from hearsay.cli import app
from hearsay.errors import HearsayError, InputError
from hearsay.sources import read, read_objects
from hearsay.sources.collectors import Collection, source_named
from hearsay.sources.collectors.appending import appending
from tests.collectors.local_servers import Jetstream, iso


def line(number, second=0):
    return json.dumps({"id": str(number), "time": iso(1_788_256_800 + second), "text": f"post {number}"}) + "\n"


def collect(*arguments):
    return CliRunner().invoke(app, ["collect", *map(str, arguments)])


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Bluesky: flood, #varrow ;lang=en; back=2h;", "bluesky:flood, #varrow; lang=en"),
        ("mastodon:Varrow.example#Flood", "mastodon:varrow.example/tags/flood"),
        ("mastodon:https://varrow.example/tags/%E5%9C%B0%E9%9C%87/", "mastodon:varrow.example/tags/地震"),
        ("mastodon:varrow.example; every=1m", "mastodon:varrow.example/public"),
        (
            "https://varrow.example/rss;jsessionid=1;match=dam",
            "feed:https://varrow.example/rss;jsessionid=1; match=dam",
        ),
    ],
)
def test_a_source_has_one_name_however_it_is_typed(typed, name):
    assert source_named(typed).name == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("bluesky:", "Say what to collect"),
        ("bluesky:!!", "has no words"),
        ("bluesky:dam; language=en", "no option 'language'"),
        ("bluesky:dam; lang=english", "language's code"),
        ("bluesky:dam; back=2", "not a duration"),
        ("bluesky:dam; server=https://varrow.example", "Jetstream's address"),
        ("mastodon:varrow.example/@ann", "Name a Mastodon timeline"),
        ("mastodon:#flood", "Name a Mastodon timeline"),
        ("https://ann:secret@varrow.example/rss", "holds a password"),
        ("bsky:dam", "There is no file"),
        ("replay:.; speed=0", "not a speed"),
    ],
)
def test_a_wrong_name_is_refused_at_once(typed, cause):
    with pytest.raises(InputError, match=cause):
        Collection([typed])


def test_a_growing_file_is_resumed_after_its_last_whole_line(tmp_path, store):
    path = tmp_path / "posts.jsonl"
    path.write_text(line(1) + line(2)[:20])
    store.start(str(path)).until_text("post 1").stop()
    path.write_text(line(1) + line(2) + "oops\n" + line(3))
    assert store.start(str(path)).until_text("post 3").texts == ["post 1", "post 2", "post 3"]
    assert store.health.message.startswith("Line 3 was left out")
    store.start(str(path)).until(lambda: store.health.state == "live")


def test_a_replay_keeps_the_order_and_times_skips_silences_and_resumes(tmp_path, store):
    path = tmp_path / "posts.jsonl"
    path.write_text(line(3, 86_400) + line(1) + line(2, 30))
    name = f"replay:{path}; speed=100"
    assert store.start(name).until_text("post 1").texts == ["post 1"]
    store.start(name).until(lambda: store.collection.ended)
    assert store.texts == ["post 1", "post 2", "post 3"]
    assert (store.rows[2]["time"].day, store.health.state) == (2, "finished")


def test_a_batch_is_written_once_wherever_the_writing_was_cut(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text(line(1).strip())
    with appending(path) as file:
        file.append("a", replace(read_objects([json.loads(line(2)), json.loads(line(3))]), cursor=3))
    whole = path.read_bytes()
    for size in (len(line(1)), len(line(1)) + 9, len(whole) - 1, len(whole)):
        path.write_bytes(whole[:size])
        with appending(path) as file:
            assert ([post[0] for post in file.held()], file.cursors) == (["1", "2", "3"], {"a": 3})
        assert path.read_bytes() == whole
    path.unlink()
    with appending(path) as file:
        assert (file.cursors, path.read_bytes()) == ({}, b"")
    (tmp_path / ".posts.jsonl.cursors").write_text("not a database" * 20)
    with pytest.raises(InputError, match="is damaged"), appending(path):
        pass


def test_an_output_that_would_be_harmed_is_refused(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text(line(1))
    assert "also a source" in str(collect(path, "-o", path).exception)
    assert "End its name in .jsonl" in str(collect(path, "-o", tmp_path / "posts.csv").exception)


def test_the_command_fails_if_a_source_does(server, tmp_path):
    result = collect(f"bluesky:dam; server={server(Jetstream).address}/wrong", "-o", tmp_path / "posts.jsonl")
    assert isinstance(result.exception, HearsayError)
    assert "answered 404" in result.output


def test_a_kill_loses_and_doubles_nothing_and_the_file_reads_as_the_platform_stands(server, tmp_path):
    stream, path = server(Jetstream), tmp_path / "posts.jsonl"
    arguments = [f"bluesky:dam; server={stream.address}", "-o", str(path)]

    def run_until(text, end):
        with subprocess.Popen([sys.executable, "-m", "hearsay", "collect", *arguments]) as process:
            try:
                deadline = time.monotonic() + 90
                while not (path.exists() and text in path.read_text()):
                    assert time.monotonic() < deadline
                    assert process.poll() is None
                    time.sleep(0.05)
                assert "Another `hearsay collect`" in str(collect(*arguments).exception)
            finally:
                process.send_signal(end)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(30)
                process.kill()
        return process.returncode

    claim = stream.post("ann", "1", "The dam has burst")
    stream.post("bob", "2", "The dam is gone")
    stream.post("eve", "3", "dam dam")
    run_until("dam dam", signal.SIGKILL)
    stream.commit("update", "ann", "1", text="The dam holds")
    stream.commit("delete", "bob", "2")
    stream.add("account", "eve", {"did": "did:plc:eve", "active": False, "status": "takendown", "seq": 1})
    stream.post("cat", "4", "Good", parent=claim)
    assert run_until("Good", signal.SIGTERM) == 0
    assert read(path).posts["text"].to_list() == ["The dam holds", "Good"]
    assert len([row for row in map(json.loads, path.read_text().splitlines()) if "id" in row]) == 5
