import csv
import io
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from hearsay.errors import InputError
from hearsay.posts.threads import build_threads
from hearsay.sources import read, streams

ROWS = [
    ["id", "time", "text", "parent_id"],
    ["1185940123456789012", "2026-03-02T04:10:00Z", "Café, school; and “mill” flooded", ""],
    ["1185940123456789013", "2026-03-02T04:11:00Z", "Is that true?", "1185940123456789012"],
]
EXPECTED = [
    ("1185940123456789012", datetime(2026, 3, 2, 4, 10, tzinfo=UTC), "Café, school; and “mill” flooded", None),
    ("1185940123456789013", datetime(2026, 3, 2, 4, 11, tzinfo=UTC), "Is that true?", "1185940123456789012"),
]


def sheet(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy hh:mm", "strings_to_urls": False}) as book:
        for rows in sheets:
            page = book.add_worksheet()
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
    return content.getvalue()


def shown(reading):
    return reading.posts.select("id", "time", "text", "parent_id").rows()


SAVED_AS = {
    "clean": sheet(),
    "semicolons": sheet(delimiter=";"),
    "tabs": sheet(delimiter="\t"),
    "byte-order mark": "\ufeff" + sheet(),
    "UTF-16": sheet(delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + sheet()).encode("utf-16-be"),
    "CRLF": sheet(lineterminator="\r\n"),
    "CR": sheet(lineterminator="\r"),
    "title": sheet([["Flood posts, 2 March"], ["Date", "2026-03-02"], [], *ROWS]),
    "separator hint": "sep=;\n" + sheet(delimiter=";"),
    "blank rows": sheet([ROWS[0], [], ROWS[1], ["", "", "", ""], ROWS[2], [" "]]),
    "padded headers": sheet([[" ID ", "TIME", " Text", "Parent ID"], *ROWS[1:]]),
    "padded cells": sheet(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing separators": sheet([ROWS[0], *([*row, "", ""] for row in ROWS[1:])]),
    "no last newline": sheet().rstrip(),
    "ids protected from Excel": sheet(
        [ROWS[0], *([f'="{row[0]}"', *row[1:3], row[3] and f"'{row[3]}"] for row in ROWS[1:])]
    ),
    "workbook": workbook([["Read me"]], [["Flood posts"], [], *ROWS]),
    "all at once": "\ufeff"
    + sheet([["Flood"], [h.upper() for h in ROWS[0]], [], *ROWS[1:]], delimiter=";", lineterminator="\r\n"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_sheet_reads_the_same_however_it_was_saved(read_text, way):
    reading = read_text(SAVED_AS[way])
    assert shown(reading) == EXPECTED
    assert reading.tally == {"read": 2, "kept": 2, "duplicates": 0, "rejected": 0, "problems": []}


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", [sheet(), pl.read_csv(sheet().encode()).write_ndjson()], ids=["CSV", "JSON"])
def test_another_encoding_is_refused_until_it_is_named(read_text, encoding, text):
    with pytest.raises(InputError, match=r"encoding UTF-8.*--encoding"):
        read_text(text.encode(encoding))
    assert shown(read_text(text.encode(encoding), encoding=encoding)) == EXPECTED


def test_an_unknown_encoding_is_named(read_text):
    with pytest.raises(InputError, match="--encoding klingon is not an encoding"):
        read_text(sheet(), encoding="klingon")


@pytest.mark.parametrize(
    ("save", "first", "second"),
    [
        (sheet, "1.18594E+18", "1.18594E+18"),
        (sheet, "1,18594E+18", "1,18595E+18"),
        (sheet, "1185940123456780000", "1185940123456780000"),
        (sheet, "1.185940123456789e+18", "1185940123456788992.0"),
        (workbook, 1185940123456789012, 1185940123456789013),
    ],
)
def test_rounded_ids_lose_no_post_and_join_no_reply(read_text, save, first, second):
    rows = [ROWS[0], [first, ROWS[1][1], "Bridge down", ""], [second, ROWS[2][1], "Shop open", ""]]
    reading = read_text(save([*rows, ["7", "2026-03-02T04:12:00Z", "Which?", first]]))
    assert reading.posts["text"].to_list() == ["Bridge down", "Shop open", "Which?"]
    assert build_threads(reading.posts)["thread"].n_unique() == 3
    assert "ids are damaged" in reading.tally["notes"][0]


def test_a_rounded_id_is_restored_from_the_posts_address(read_text):
    reading = read_text(
        "id_str,created_at,status_url\n1.18594E+18,0,http://twitter.com/a/statuses/1185940123456789012\n"
    )
    assert reading.posts["id"].to_list() == ["1185940123456789012"]


def test_an_id_that_only_looks_like_a_number_is_kept(read_text):
    assert read_text("id,time\n007,1\n5e23,2\n1.5,3\n").posts["id"].to_list() == ["007", "5e23", "1.5"]


def test_id_str_beats_a_rounded_id(read_text):
    reading = read_text("id,id_str,created_at\n1.18594E+18,1185940123456789012,2026-03-02T04:10:00Z\n")
    assert reading.posts["id"].to_list() == ["1185940123456789012"]
    assert "notes" not in reading.tally


def test_long_ids_in_a_column_with_blanks_keep_every_digit(tmp_path, read_json):
    frame = pl.read_csv(sheet().encode(), schema_overrides={"id": pl.Int64, "parent_id": pl.Int64})
    frame.write_parquet(tmp_path / "posts")
    for source in (frame, frame.to_pandas(use_pyarrow_extension_array=True), tmp_path / "posts"):
        assert shown(read(source)) == EXPECTED
    assert shown(read_json(*frame.to_dicts())) == EXPECTED


def test_pandas_floats_are_ids_only_while_they_are_exact():
    frame = pd.DataFrame({"id": [1, 2, 3], "parent_id": [None, 1, 1185940123456789012], "mixed": [1, "a", None]})
    frame.index = pd.date_range("2026-03-02", periods=3, freq="min", name="time", tz="Europe/Paris")
    for source in (frame, frame.drop(columns="mixed")):
        reading = read(source)
        assert reading.posts["parent_id"].to_list() == [None, "1", None]
        assert reading.posts["time"][0] == datetime(2026, 3, 1, 23, tzinfo=UTC)
        assert "ids are damaged" in reading.tally["notes"][0]


AWKWARD = ["two\nlines", "a lone\rreturn", 'she said "no"', '"quoted"', "CRLF\r\ninside", "a,b;c\td", " padded "]


@pytest.mark.parametrize("save", [lambda rows: sheet(rows, lineterminator="\r\n"), workbook], ids=["CSV", "xlsx"])
def test_breaks_and_quotes_stay_inside_their_text(read_text, save):
    content = save([["id", "time", "text"], *([str(n), "2026-03-02", text] for n, text in enumerate(AWKWARD))])
    assert read_text(content).posts["text"].to_list() == AWKWARD


def test_quotes_that_nobody_escaped_are_text(read_text):
    texts = ['"Run, he said', 'a 5" crack', '"Stay" was the advice', "a lone\rreturn", "calm"]
    content = "time\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert read_text(content).posts["text"].to_list() == texts


def test_blocks_may_end_anywhere(read_text, monkeypatch):
    content = sheet([["id", "time", "text"], *([n, 100 + n, AWKWARD[n % 7]] for n in range(30))], lineterminator="\r\n")
    whole = read_text(content)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 37)
    assert read_text(content).posts.equals(whole.posts)


def test_a_bad_row_is_reported_at_its_line_in_the_file(read_text):
    rows = 'Flood\ntime,text\n1,"two\nlines"\n\nn/a,late\n2,b\n3,c\n4,d\n'
    assert [(p["line"], p["reason"]) for p in read_text(rows).tally["problems"]] == [(6, "time 'n/a' is not a date")]
    assert [(p["line"], p["reason"]) for p in read_text(rows + '5,e,f\n6,"cut').tally["problems"]] == [
        (10, "it has 3 cells, and the header has 2"),
        (11, "a quotation mark is never closed"),
        (6, "time 'n/a' is not a date"),
    ]


@pytest.mark.parametrize(
    "export",
    [
        "id_str,from_user,text,created_at,time,in_reply_to_status_id_str\n"
        "2,ana,A &amp; B,Mon Mar 02 04:10:00 +0000 2026,02/03/2026 05:10:00,1\n",
        "id,conversation_id,referenced_tweets.replied_to.id,created_at,text,author.created_at,author.username\n"
        "2,1,1,2026-03-02T04:10:00.000Z,A &amp; B,2010-01-01T00:00:00.000Z,ana\n",
        "id,thread_id,parent_id,timestamp,unix_timestamp,body,author\n2,1,1,2026-03-02 05:10:00,1772424600,A & B,ana\n",
        "id,link_id,parent_id,created_utc,body,author\n2,t3_0,t1_1,1772424600.0,A &amp; B,ana\n",
        "id,in_reply_to_id,created_at,content,username\n2,1,2026-03-02T04:10:00Z,<p>A &amp; B</p>,ana\n",
        "Tweet Id,Date,Time,Tweet,Username,inReplyToTweetId\n2,2026-03-02,04:10:00,A & B,ana,1\n",
        "id,created_at,text,full_text,screen_name,in_reply_to_status_id\n2,1772424600000,A…,A & B,ana,1.0\n",
    ],
    ids=["TAGS", "twarc-csv", "4CAT", "Pushshift", "Mastodon", "date and clock", "full text"],
)
def test_common_tools_need_no_options(read_text, export):
    assert read_text(export).posts.select("id", "time", "text", "author", "parent_id").rows() == [
        ("2", datetime(2026, 3, 2, 4, 10, tzinfo=UTC), "A & B", "ana", "1")
    ]


def test_any_other_header_can_be_named(read_text):
    export = "When,Said,text\n2026-03-02T04:10:00Z,Bridge down,ignored\n"
    reading = read_text(export, columns={"time": "when", "text": "Said"})
    assert reading.posts["text"].to_list() == ["Bridge down"]
    assert list(reading.formats.values()) == [["CSV with time=When, text=Said"]]
    with pytest.raises(InputError, match=r"no column 'Message' for --column text.*'When', 'Said'"):
        read_text(export, columns={"time": "When", "text": "Message"})
    with pytest.raises(InputError, match="--column txt=Said names no column"):
        read_text(export, columns={"txt": "Said"})


def test_labels_may_be_typed_in_any_usual_way(read_text):
    typed = ["TRUE", "Yes", "1", "False ", "no", "0", "", " "]
    posts = read_text(sheet([["time", "Rumor"], *enumerate(typed)])).posts
    assert posts["rumour"].to_list() == [True, True, True, False, False, False, None, None]


def test_a_veracity_implies_a_rumour(read_text):
    posts = read_text("time,veracity,stance\n1,FALSE,Deny\n2, Unverified,\n3,,\n").posts
    assert posts.select("rumour", "veracity", "stance").rows() == [
        (True, "false", "deny"),
        (True, "unverified", None),
        (None, None, None),
    ]
    with pytest.raises(InputError, match="line 2: rumour is false, but only a rumour has a veracity"):
        read_text("time,rumour,veracity\n1,no,true\n")


@pytest.mark.parametrize("label", ["rumour", "veracity", "stance"])
def test_any_other_label_is_an_error_that_names_its_row(read_text, label):
    with pytest.raises(InputError, match=f"line 3: {label} 'maybe' is not a label"):
        read_text(f"time,{label}\n1,\n2,maybe\n")


def test_absent_is_not_zero_or_false(read_text):
    rows = 'time,author_followers,author_verified\n1,"1,234",yes\n2,0,no\n3,NA,\n4,12.0,?\n5,1.2E+03,\n6,1.2K,\n'
    posts = read_text(rows).posts
    assert posts["author_followers"].to_list() == [1234, 0, None, 12, 1200, None]
    assert posts["author_verified"].to_list() == [True, False, None, None, None, None]
