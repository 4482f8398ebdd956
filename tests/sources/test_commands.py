import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

import hearsay
from hearsay.sources import write_posts


def run(*arguments, cwd, given=b""):
    command = [sys.executable, "-c", "from hearsay.cli import main; main()", *arguments]
    return subprocess.run(command, cwd=cwd, input=given, capture_output=True, check=False)


def test_a_formula_after_a_semicolon_is_guarded_and_read_back(tmp_path):
    texts = ["so;=1+1", "＝1+1", "wink ;-) ;'-)"]
    posts = hearsay.read([{"time": 1_700_000_000 + n, "text": text} for n, text in enumerate(texts)])
    write_posts(posts, tmp_path / "posts.csv")
    with (tmp_path / "posts.csv").open(encoding="utf-8") as file:
        assert [post["text"] for post in csv.DictReader(file)] == ["so;'=1+1", "'＝1+1", "wink ;'-) ;''-)"]
    assert hearsay.read(tmp_path / "posts.csv")["text"].to_list() == texts


def test_convert_shows_what_it_chose_and_writes_no_formula(tmp_path):
    export = b"Date;Said\n2026-03-02 05:10;=HYPERLINK(1)\n"
    options = ["--column", "text=Said", "--timezone", "Europe/Paris"]
    done = run("convert", "-", "-o", "posts.csv", *options, cwd=tmp_path, given=export)
    shown = (done.stdout + done.stderr).decode()
    assert "standard input: CSV with time=Date, text=Said" in shown
    assert "read as Europe/Paris" in shown
    with (tmp_path / "posts.csv").open() as file:
        [post] = csv.DictReader(file)
    assert (post["time"], post["text"]) == ("2026-03-02T04:10:00Z", "'=HYPERLINK(1)")
    again = run("convert", "posts.csv", "-o", "posts.jsonl", "--json", cwd=tmp_path)
    assert json.loads(again.stdout)["input"]["kept"] == 1
    assert json.loads((tmp_path / "posts.jsonl").read_text())["text"] == "=HYPERLINK(1)"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["convert", "notes.csv", "-o", "posts.jsonl"], "no time column"),
        (["convert", "notes.csv", "-o", "posts.txt"], "End its name in .jsonl"),
        (["convert", "notes.csv", "-o", "notes.csv"], "is also an input"),
        (["fetch", "--from", "."], "has no PHEME_veracity.tar.bz2"),
    ],
)
def test_a_refusal_has_status_2_and_writes_nothing(tmp_path, arguments, message):
    (tmp_path / "notes.csv").write_text("id,text\n1,Hello\n")
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr.decode()
    assert [path.name for path in tmp_path.iterdir()] == ["notes.csv"]


def test_a_post_dated_1970_changes_no_moment(tmp_path):
    start = 1_772_424_000
    times = [*range(start, start + 7 * 86_400, 60), *range(start + 300_000, start + 300_600)]
    posts = [{"id": str(number), "time": time} for number, time in enumerate(times)]
    moments = hearsay.moments(posts, folder=tmp_path)["moments"]
    assert moments
    assert hearsay.moments([*posts, {"id": "old", "time": 0}], folder=tmp_path)["moments"] == moments


@pytest.mark.parametrize("name", ["posts.jsonl", "posts.csv", "posts.parquet"])
def test_a_full_disk_is_an_error_that_leaves_the_old_file(tmp_path, monkeypatch, name):
    posts, really_open = hearsay.read([{"time": n, "text": "flood " * 50} for n in range(500)]), Path.open
    (tmp_path / name).write_text("old")
    with monkeypatch.context() as patch, pytest.raises(hearsay.HearsayError, match=r"not written .*No space left"):
        patch.setattr(Path, "open", lambda _, mode: really_open(Path("/dev/full"), mode))
        write_posts(posts, tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]
