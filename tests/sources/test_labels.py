import csv
import io

import polars as pl
import pytest

from hearsay.errors import InputError
from hearsay.posts.threads import build_threads
from hearsay.report import sheet
from hearsay.sources import read
from hearsay.sources.labels import apply_labels

LONG = "1185940123456789012"
POSTS = read(
    [
        {"id": LONG, "time": 1, "event": "2026-03-02", "text": "Bridge down"},
        {"id": "at://a b/1", "time": 2, "event": "2026-03-02", "text": "The bridge has gone"},
        {"id": "3", "time": 3, "event": "2026-03-02", "text": "Stay safe", "veracity": "true", "story": "old"},
        {"id": "4", "time": 4, "event": "2026-03-02", "text": "RT @ana: Mill on fire", "repost_of": "absent"},
        {"id": "3", "time": 5, "event": "=fire", "text": "Smoke"},
    ]
).posts


def filled(*stories, **dialect):
    """The sheet that the report writes, with a label typed into each row. A story is its event, threads and labels."""
    about = {
        "headline": "…",
        "first_seen": "2026-03-02T04:11:09Z",
        "reach": 1,
        "priority": 0.5,
        "verdict": "undecided",
        "reason": "",
    }
    written = sheet.render([{"id": ids[0], "event": event, "threads": ids, **about} for event, ids, *_ in stories])
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows(
        [header, *(r[:-2] + list(s[2:]) for r, s in zip(rows, stories, strict=True))]
    )
    return saved.getvalue()


@pytest.mark.parametrize("saved_as", ["commas", "semicolons", "cp1252", "xlsx"])
def test_a_filled_in_sheet_labels_each_storys_threads(tmp_path, saved_as):
    stories = [("2026-03-02", [LONG, "at://a b/1"], "", "FALSE"), ("=fire", ["3"], "No ", "")]
    text = filled(*stories, delimiter=";" if saved_as == "semicolons" else ",").replace("2026-03-02", "02/03/2026")
    path, encoding = tmp_path / "stories", "cp1252" if saved_as == "cp1252" else None
    if saved_as == "xlsx":
        pl.read_csv(text.encode()).write_excel(content := io.BytesIO())
        path.write_bytes(content.getvalue())
    else:
        path.write_bytes(text.encode(encoding or "utf-8-sig"))
    assert apply_labels(POSTS, path).select("rumour", "veracity", "story").rows() == [
        (True, "false", None),
        (True, "false", None),
        (True, "true", "old"),
        (None, None, None),
        (False, None, None),
    ]


def test_an_original_known_only_from_its_reposts_takes_its_label(tmp_path):
    (tmp_path / "stories").write_text(filled(("2026-03-02", ["absent"], "yes", "unverified")))
    threaded = build_threads(apply_labels(POSTS, tmp_path / "stories"))
    assert threaded.filter(id="absent").select("text", "veracity", "reposts").rows() == [
        ("Mill on fire", "unverified", 1)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (filled(("=fire", ["3"], "", "")), "has no labels"),
        (filled(("=fire", ["3"], "perhaps", "")), "line 2: rumour 'perhaps' is not a label"),
        (filled(("=fire", ["99"], "yes", "")), "line 2: thread '99' is not among the posts"),
        (
            filled(("=fire", ["3"], "", "true"), ("=fire", ["3"], "", "false")),
            "lines 2 and 3 give one story two labels",
        ),
        ("id,time\n1,2\n", "Fill in the stories.csv"),
    ],
    ids=range(5),
)
def test_a_sheet_that_cannot_be_applied_is_refused(tmp_path, content, message):
    (tmp_path / "stories").write_text(content)
    with pytest.raises(InputError, match=message):
        apply_labels(POSTS, tmp_path / "stories")


def test_a_made_id_from_before_a_column_was_recognised_finds_its_post(tmp_path):
    rows = [{"date": 5, "text": "Bridge down", "authorName": "Ann"}, {"date": 6, "text": "Stay safe"}]
    before = read([{"date": 5, "text": "Bridge down"}]).posts["id"][0]
    (tmp_path / "stories.csv").write_text(f"story,threads,rumour,veracity\n{before},{before},yes,\n")
    assert apply_labels(read(rows).posts, tmp_path / "stories.csv")["rumour"].to_list() == [True, None]
