import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile

import pytest
import xlsxwriter
import zstandard

from benchmarks.payloads import tweet_v1
from hearsay.errors import InputError
from hearsay.posts.threads import build_threads
from hearsay.sources import limits, read, streams
from hearsay.sources.formats import json_text

POSTS = [{"id": str(n), "time": f"2026-03-02T04:1{n}:00Z", "text": f"Post {n}"} for n in range(3)]
LINES = "".join(json.dumps(post) + "\n" for post in POSTS).encode()
IDS = ["0", "1", "2"]


def ids(reading):
    return reading.posts["id"].to_list()


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress, bz2.compress, lzma.compress])
def test_compression_is_recognised_by_content_and_may_come_in_parts(read_text, compress):
    assert ids(read_text(compress(LINES[:30]) + compress(LINES[30:]))) == IDS


def test_a_compressed_file_with_no_end_is_read_as_far_as_it_goes(read_text):
    reading = read_text(gzip.compress(LINES, compresslevel=0)[:-20])
    assert ids(reading) == ["0", "1"]
    assert "cut off" in reading.tally["problems"][0]["reason"]


@pytest.mark.parametrize(
    "document",
    [
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        json.dumps({"exported": "today", "date": "2026-03-03", "posts": POSTS}, indent=2),
        "\n".join(json.dumps(post, indent=2) for post in POSTS),
        "\n".join(json.dumps([post]) for post in POSTS),
        "[" + ",\n".join(map(json.dumps, POSTS)) + "]",
        json.dumps([post | {"score": float("nan")} for post in POSTS]),
        LINES.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n"),
        b'half a line"}\n' + LINES,
    ],
)
def test_json_is_read_however_it_is_laid_out(read_text, document):
    assert ids(read_text(document)) == IDS


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(LINES))))
    assert ids(read("-")) == IDS


def test_a_folder_gives_its_posts_and_says_what_it_passed_over(tmp_path):
    (tmp_path / "day 2 [new]").mkdir()
    files = {
        "posts.jsonl": LINES,
        "day 2 [new]/more.csv": b"id,time\n3,2026-03-03\n",
        "README.md": b"Collected on Monday\n",
        "map.png": b"\x89PNG\r\n\x1a\n\0\0",
        "settings.json": b'{"query": "flood"}',
        ".DS_Store": b"\0",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    reading = read(tmp_path)
    assert (ids(reading), reading.tally["rejected"]) == ([*IDS, "3"], 0)
    assert [problem["file"] for problem in reading.tally["problems"]] == [
        str(tmp_path / name) for name in ("README.md", "map.png", "settings.json")
    ]
    (tmp_path / "excel.csv").write_bytes("time,text\n1,Café\n".encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path)


def two_files(tmp_path, first, second):
    paths = [tmp_path / "a", tmp_path / "b"]
    for path, content in zip(paths, (first, second), strict=True):
        path.write_text(content)
    reading = read(paths)
    assert read(paths[::-1]).posts.equals(reading.posts)
    return reading


def test_the_same_post_in_two_files_counts_once_and_keeps_its_labels(tmp_path):
    reading = two_files(tmp_path, LINES.decode(), "id,time,text,rumour\n1,2026-03-02T04:11:00Z,Post 1,yes\n")
    assert reading.tally == {"read": 4, "kept": 3, "duplicates": 1, "rejected": 0, "problems": []}
    assert reading.posts["rumour"].to_list() == [None, True, None]


def test_copies_that_differ_are_reported_and_the_fuller_is_kept(tmp_path):
    reading = two_files(tmp_path, "id,time,text\n1,5,Zig…\n", "id,time,text\n1,5,A longer text\n")
    assert reading.posts["text"].to_list() == ["A longer text"]
    assert "post '1' differ" in reading.tally["problems"][0]["reason"]


def test_one_id_in_two_events_is_two_posts(read_text):
    assert ids(read_text("id,time,event\n1,5,flood\n1,5,fire\n")) == ["1", "1"]


def test_two_files_with_no_ids_lose_nothing(tmp_path):
    reading = two_files(tmp_path, "time,text\n5,Help\n5,Help\n6,One\n", "time,text\n5,Help\n6,Two\n")
    assert reading.tally["kept"] == reading.posts["id"].n_unique() == 5


def test_a_reply_to_a_missing_post_or_to_itself_is_kept(read_text):
    posts = read_text("id,time,parent_id\n1,5,99\n2,6,2\n").posts
    assert build_threads(posts)["thread"].to_list() == ["1", "2"]


def archive(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty. It needs posts"),
        (b"\n \n", "is empty"),
        (b"[]", "has no posts"),
        (b"id,time,text\n", "has a header and no rows"),
        (b"id,text\n1,Hello\n", "no time column.*'id', 'text'.*--column time="),
        (b"Dear diary, it rained.\n", "no time column"),
        (b'{"name": "app", "version": "1.0"}', "no time among its fields .'name, version'"),
        (b"id,time\n1,soon\n2,later\n3,5\n", r"mostly unusable \(2 of 3 rows\).*line 2: time 'soon' is not a date"),
        (b'{"limit": {"track": 1}}\n', "has no posts .rate-limit"),
        (json.dumps(POSTS, indent=2)[:-20], "line 15: the JSON is broken or cut off"),
        (b"PAR1 and no more", "damaged Parquet"),
        (b"PK\x03\x04 and no more", "damaged"),
        (archive("xl/workbook.xml", "?"), "not a workbook"),
        (archive("notes.txt", "Dear diary\n"), "has no posts .passed over: .*notes.txt has no time column"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as xlsx"),
        (gzip.compress(LINES)[:10] + b"\xff" * 40, "damaged"),
    ],
    ids=range(16),
)
def test_what_is_not_posts_is_refused_with_what_was_found(read_text, content, message):
    with pytest.raises(InputError, match=message):
        read_text(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv cannot be read: No such file"):
        read(tmp_path / "gone.csv")


def test_a_text_over_the_limit_costs_only_its_row(read_json, read_text):
    at_limit, over = "é" * limits.TEXT_CHARACTERS, "é" * (limits.TEXT_CHARACTERS + 1)
    for reading in (
        read_json(tweet_v1(1, at_limit), tweet_v1(2, over)),
        read_text(f"time,text\n1,{at_limit}\n2,{over}\n"),
    ):
        assert reading.posts["text"].to_list() == [at_limit]
        assert reading.tally["problems"][0]["reason"] == "its text has more than 100,000 characters"


def test_deep_nesting_is_refused_without_a_crash(read_text):
    deep = b"[" * 100_000 + b"]" * 100_000
    assert "levels deep" in read_text(LINES + b'{"time": 1, "x": ' + deep + b"}").tally["problems"][0]["reason"]
    with pytest.raises(InputError, match="levels deep"):
        read_text(deep)


@pytest.mark.parametrize("start", [b'{"text": "', b"time,text\n1,"])
def test_a_line_over_the_limit_is_refused(read_text, monkeypatch, start):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(limits, "LINE_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="a line of more than 1 MB"):
        read_text(start + b"a" * 2 * limits.MEGABYTE)


@pytest.mark.parametrize(
    "pack", [gzip.compress, zstandard.compress, lambda content: archive("xl/workbook.xml", content)]
)
def test_a_file_that_expands_without_end_is_refused(read_text, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="expands to more than 300 times"):
        read_text(pack(LINES + b"\n" * 4 * limits.MEGABYTE))


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["time", "2026-03-02"])
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read(tmp_path / "posts.xlsx")


def test_odd_lines_among_plain_ones_read_as_they_do_alone(read_text, monkeypatch):
    odd = [
        '{"id": 1.18594e+18, "time": 7, "text": "rounded"}',
        '{"id": 12345678901234567890123, "time": 7.5, "text": "long"}',
        '{"id": 9999999999999999999, "time": 7, "text": "\\ud83c\\udf0a"}',
        '{"id": "s", "time": 8, "text": "half \\ud83c"}',
        '{"id": "k", "time": 9, "text": "a late key", "in_reply_to_id": "p1"}',
        '{"id": "t", "time": "soon"}',
        json.dumps(tweet_v1(1)),
        "",
        '{"id": "cut", "ti',
    ]
    content = "\n".join([*(json.dumps({"id": f"p{n}", "time": n, "text": "plain"}) for n in range(60)), *odd])
    slow = read_text(content)
    monkeypatch.setattr(json_text, "_SMALL_BYTES", 0)
    fast = read_text(content)
    assert fast.posts.equals(slow.posts)
    assert (fast.tally["kept"], fast.tally["rejected"]) == (66, 3)
    assert sorted(map(str, fast.tally["problems"])) == sorted(map(str, slow.tally["problems"]))
