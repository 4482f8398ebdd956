import gzip
import json
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest

import hearsay
from hearsay.errors import InputError
from hearsay.live.state_file import StateFile, locked
from hearsay.live.watcher import Watcher
from hearsay.params import load
from hearsay.sources import ReadOptions

START = 1_700_000_100
ROWS = [{"id": str(n), "time": START + 20 * n, "text": f'gauge {n % 9},\n"rising"'} for n in range(150)]
COMMAND = [sys.executable, "-m", "hearsay", "watch", "--detector", "every"]
WAIT = 60


def lines(rows):
    return b"".join(json.dumps(row).encode() + b"\n" for row in rows)


def batch(rows):
    return hearsay.moments(rows, window="5m", detector="every")["moments"]


def run(folder, content, *options):
    done = subprocess.run([*COMMAND, *options], input=content, capture_output=True, cwd=folder, timeout=WAIT)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


@contextmanager
def watching(folder, *options):
    """The process, and a function that waits for its next moments."""
    printed = queue.Queue()
    with subprocess.Popen([*COMMAND, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder) as process:
        reader = threading.Thread(target=lambda: [printed.put(line) for line in process.stdout])
        reader.start()
        try:
            yield process, lambda count: [json.loads(printed.get(timeout=WAIT)) for _ in range(count)]
        finally:
            process.kill()
            reader.join()


def test_standard_input_gives_the_batchs_moments_and_an_account_of_the_rest(tmp_path):
    late = {"id": "late", "time": START, "text": "too late"}
    status, moments, told = run(tmp_path, lines(ROWS[:2]) + b"{oops\n" + lines([*ROWS[1:], late]).rstrip())
    assert (status, moments) == (0, batch(ROWS))
    assert "Line 3: " in told
    assert "Read 153: 150 kept, 1 duplicates, 1 late, 1 rejected." in told


def test_csv_is_followed_too(tmp_path):
    assert run(tmp_path, pl.DataFrame(ROWS).write_csv().encode())[:2] == (0, batch(ROWS))


@pytest.mark.parametrize("content", [b"", gzip.compress(lines(ROWS)), b"a shopping list\n" * 50])
def test_what_is_not_posts_is_refused(tmp_path, content):
    status, moments, told = run(tmp_path, content)
    assert (status, moments) == (2, [])
    assert "hearsay convert" in told


def test_a_live_window_is_printed_when_the_stream_goes_quiet(tmp_path):
    with watching(tmp_path, "--window", "1s") as (process, printed):
        process.stdin.write(lines([{"time": int(time.time()), "text": "the bridge is shut"}]))
        process.stdin.flush()
        assert printed(1)[0]["summary"][0]["text"] == "the bridge is shut"
        assert process.poll() is None


def test_a_growing_file_is_followed_through_half_lines_a_kill_and_a_rotation(tmp_path):
    path, expected, content = tmp_path / "posts.jsonl", batch(ROWS), lines(ROWS[:100])
    path.write_bytes(content[: len(lines(ROWS[:50])) + 9])
    with watching(tmp_path, "posts.jsonl", "--state", "state.json") as (_, printed):
        assert printed(3) == expected[:3]
        with path.open("ab") as file:
            file.write(content[path.stat().st_size :])
        assert printed(1) == expected[3:4]

    is_behind = _next_window(tmp_path) < 6  # read before the next process can move it on
    with watching(tmp_path, "posts.jsonl", "--state", "state.json") as (process, printed):
        again = printed(1) if is_behind else []
        while again and again[-1] != expected[5]:
            again += printed(1)
        assert again == expected[6 - len(again) : 6]
        path.rename(tmp_path / "posts.jsonl.1")
        path.write_bytes(lines(ROWS[100:]))
        assert printed(3) == expected[6:9]
        process.send_signal(signal.SIGTERM)
        assert process.wait(WAIT) == 0
    assert run(tmp_path, b"", "--state", "state.json")[:2] == (0, expected[9:])


def _next_window(folder):
    feeds = json.loads((folder / "state.json").read_bytes())["stream"]["feeds"]
    return feeds[0]["first_open"] - START // 300 if feeds else 0


class KilledError(Exception):
    pass


@pytest.mark.parametrize("killed_at", range(0, 9, 2))
def test_a_kill_at_any_moment_loses_none(tmp_path, monkeypatch, killed_at):
    monkeypatch.setattr("hearsay.live.watcher.PIECE_BYTES", 1_500)
    (path := tmp_path / "posts.jsonl").write_bytes(lines(ROWS))
    params, expected, printed = load(None, {"moments.detector": "every"}), batch(ROWS)[:9], []

    def until_killed(moment):
        if len(printed) == killed_at:
            raise KilledError
        printed.append(moment)

    def until_done(moment):
        printed.append(moment)
        if moment == expected[-1]:
            resumed.stop()

    with pytest.raises(KilledError):
        Watcher(params, ReadOptions(), until_killed, print, StateFile(tmp_path / "state")).watch(path)
    resumed = Watcher(params, ReadOptions(), until_done, print, StateFile(tmp_path / "state"))
    resumed.watch(path)
    assert list({json.dumps(moment): moment for moment in printed}.values()) == expected


def test_another_programs_file_is_not_taken_for_a_state(tmp_path):
    (path := tmp_path / "notes.json").write_text('{"mine": true}')
    with pytest.raises(InputError, match="was not written by hearsay"):
        Watcher(load(), ReadOptions(), print, print, StateFile(path))
    assert path.read_text() == '{"mine": true}'


def test_resuming_clears_the_draft_of_a_save_that_was_killed(tmp_path):
    for name in "state", ".0123456789ab.state", ".mine.state":
        (tmp_path / name).touch()
    with locked(tmp_path / "state"):
        assert {path.name for path in tmp_path.iterdir()} == {"state", ".mine.state", ".state.lock"}


def test_a_second_watcher_on_one_state_is_refused(tmp_path):
    with locked(tmp_path / "state.json"):
        status, _, told = run(tmp_path, lines(ROWS), "--state", "state.json")
    assert (status, (tmp_path / "state.json").exists()) == (2, False)
    assert "Another `hearsay watch` is using" in told


def test_an_edit_that_is_read_without_verify_reaches_a_later_run_with_it(tmp_path, toy, monkeypatch):
    def printed(champion, *rows):
        (tmp_path / "piped").write_bytes(lines(rows))
        said = []
        with (tmp_path / "piped").open() as piped:
            monkeypatch.setattr(sys, "stdin", piped)
            state = StateFile(tmp_path / "state.json")
            Watcher(load(tmp_path), ReadOptions(), said.append, print, state, champion).watch(Path("-"))
        return str(said)

    rumour = {"id": "1", "time": START, "text": "zebras have escaped from the zoo"}
    assert "zebras" in printed(toy, rumour, *ROWS[20:60])
    printed(None, rumour | {"text": "all are safe", "updated": START + 1200})
    later = printed(toy, {"id": "reply", "time": START + 1300, "text": "truly?", "parent_id": "1"})
    assert "all are safe" in later and "zebras" not in later
