"""Writing a report into a folder that already holds one."""

import csv
import io
import json
import os
import shutil
from pathlib import Path

import polars as pl
import pytest

import hearsay
from hearsay import report
from hearsay.sources.labels import apply_labels

RELEASED = Path(__file__).parents[1] / "released" / "report"
FILES = ["analysis.json", "report.html", "stories.csv"]


def posts_in(**stories):
    """Each story's threads, as a string of digits that are also their minutes."""
    threads = [(story, digit) for story, digits in stories.items() for digit in digits]
    return hearsay.read([{"id": n, "time": f"2026-03-02T04:0{n}Z", "text": name, "story": name} for name, n in threads])


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def fill(path, **by_headline):
    rows = [row | by_headline.get(row["headline"], {}) for row in rows_of(path)]
    with path.open("w", encoding="utf-8-sig", newline="") as saved:
        writer = csv.DictWriter(saved, list({name: None for row in rows for name in row}), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def findings(path, *names):
    return [tuple(row[name] for name in ("story", "threads", *names)) for row in rows_of(path)]


@pytest.mark.parametrize("edit", [(b"dam", b"dam (asked the council)"), (b" id:2", b""), (b'"",""\r', b'"no",""\r')])
def test_any_edit_keeps_a_sheet_and_an_untouched_one_is_replaced(analyse, tmp_path, edit):
    path = report.write(analyse(posts_in(dam="1")), tmp_path)[2]
    assert report.write(analyse(posts_in(dam="12")), tmp_path)[2] == path
    path.write_bytes(edited := path.read_bytes().replace(*edit))
    for threads in ("123", "1234"):
        assert report.write(analyse(posts_in(dam=threads)), tmp_path)[2] == tmp_path / "stories-2.csv"
    assert path.read_bytes() == edited


def test_findings_follow_their_threads_through_growth_merges_and_splits(analyse, tmp_path):
    path = report.write(analyse(posts_in(dam="12", mill="3", zoo="45")), tmp_path)[2]
    fill(path, dam={"veracity": "FALSE", "Notes": "=called\nthem"}, mill={"rumour": "no"}, zoo={"rumour": "yes"})
    posts = posts_in(dam="0123", lion="4", wolf="5")
    path = report.write(analyse(posts), tmp_path)[2]
    assert findings(path, "rumour", "veracity", "Notes") == [
        ("id:0", "id:1 id:2", "", "FALSE", "'=called\nthem"),
        ("", "id:3", "no", "", ""),
        ("", "id:0", "", "", ""),
        ("id:4", "id:4", "yes", "", ""),
        ("id:5", "id:5", "yes", "", ""),
    ]
    assert apply_labels(posts, path)["rumour"].to_list() == [None, True, True, False, True, True]


def test_the_sheet_saved_last_wins_and_a_blank_erases_nothing(analyse, tmp_path):
    analysis = analyse(posts_in(dam="1", mill="2"))
    fill(first := report.write(analysis, tmp_path)[2], dam={"veracity": "true"})
    second = report.write(analysis, tmp_path)[2]
    fill(second, dam={"rumour": "no", "veracity": ""}, mill={"rumour": "yes"})
    os.utime(first, (1, 1))
    third = report.write(analysis, tmp_path)[2]
    assert findings(third, "rumour", "veracity") == [("id:1", "id:1", "no", ""), ("id:2", "id:2", "yes", "")]
    os.utime(second, (0, 0))
    assert report.write(analysis, tmp_path)[2] == third
    assert findings(third, "rumour", "veracity") == [("id:1", "id:1", "", "true"), ("id:2", "id:2", "yes", "")]


def test_a_workbook_gives_its_findings_but_not_to_another_events_threads(analyse, tmp_path):
    flood, fire = (posts_in(dam="1").with_columns(event=pl.lit(name)) for name in ("flood", "fire"))
    path = report.write(analyse(flood), tmp_path)[2]
    pl.read_csv(path).with_columns(rumour=pl.lit("yes")).write_excel(path.with_suffix(".xlsx"))
    assert report.write(analyse(pl.concat([flood, fire])), tmp_path)[2] == path
    assert {row["event"]: row["rumour"] for row in rows_of(path)} == {"flood": "yes", "fire": ""}


def test_a_sheet_that_cannot_be_read_is_kept_and_named(analyse, tmp_path, caplog):
    (tmp_path / "stories.csv").write_text("call the council\n")
    assert report.write(analyse(posts_in(dam="1")), tmp_path)[2].name == "stories-2.csv"
    assert "nothing was carried over" in caplog.text and "stories.csv" in caplog.text


def test_letters_that_a_code_page_hides_are_spoken_of(analyse, tmp_path, caplog):
    (tmp_path / "stories.csv").write_text("story,threads,rumour,veracity,note\nid:1,id:1,yes,,geprüft\n", "cp1252")
    assert findings(report.write(analyse(posts_in(dam="1")), tmp_path)[2], "rumour") == [("id:1", "id:1", "yes")]
    assert "Save it as CSV UTF-8" in caplog.text


def test_the_first_releases_sheet_is_replaced_if_blank_and_else_carried_over(analyse, tmp_path):
    posts = hearsay.read(RELEASED / "posts.jsonl")
    for name in ("analysis.json", "stories.csv"):
        shutil.copy(RELEASED / name, tmp_path)
    assert report.write(analyse(posts), tmp_path)[2].name == "stories.csv"
    shutil.copy(RELEASED / "labelled.csv", tmp_path / "stories.csv")
    for path in (RELEASED / "labelled.csv", report.write(analyse(posts), tmp_path)[2]):
        labelled = apply_labels(posts, path).drop_nulls("rumour").select("id", "rumour", "veracity").rows()
        assert labelled == [("1", True, "false"), ("2", True, "false"), ("4", False, None)]


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_kill_never_leaves_a_page_beside_another_result_and_its_drafts_go(analyse, tmp_path, monkeypatch, renames):
    out, killed, replace = tmp_path / "out", tmp_path / "killed", Path.replace
    report.write(analyse(posts_in(stale="1")), out)
    done = []

    def replace_until_killed(draft, path):
        if len(done) == renames:
            shutil.copytree(out, killed)
        done.append(replace(draft, path))

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace_until_killed)
        report.write(fresh := analyse(posts_in(fresh="1")), out)
    headline = json.loads((killed / "analysis.json").read_bytes())["stories"][0]["headline"]
    assert all(f">{headline}</h3>" in page.read_text() for page in killed.glob("report.html"))
    report.write(fresh, killed)
    assert sorted(path.name for path in killed.iterdir()) == FILES
