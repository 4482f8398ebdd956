import csv
import io

import pytest

from hearsay import report, sample
from hearsay.posts.table import conform, unlabelled
from hearsay.report import sheet
from hearsay.sources.labels import apply_labels


def story(**changes):
    return {
        "id": "1185940000000000001",
        "event": "flood",
        "headline": "Мост рухнул",
        "first_seen": "2026-03-02T04:11:09Z",
        "reach": 340,
        "threads": ["1185940000000000001", "at://a b"],
        "priority": 0.8125,
        "verdict": "undecided",
        "reason": "Few replies.",
    } | changes


def rows(content, **dialect):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def test_a_row_has_ids_that_a_spreadsheet_cannot_round_and_empty_labels():
    (row,) = rows(sheet.render([story()]))
    assert row["story"] == "id:1185940000000000001"
    assert row["threads"] == "id:1185940000000000001 id:at%3A%2F%2Fa%20b"
    assert (row["headline"], row["rumour"], row["veracity"]) == ("Мост рухнул", "", "")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \r\n=1", "＝1", "a;=1+1", 'a;"=1', "a\n=1"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_starts_a_formula_whichever_separator_the_spreadsheet_assumes(text, delimiter):
    content = sheet.render([story(id=text, threads=[text], event=text, headline=text, reason=text)])
    cells = [cell for row in csv.reader(io.StringIO(content.decode()), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r＝"))]


def test_a_story_too_large_for_a_cell_continues_on_further_rows():
    threads = [str(10**18 + number) for number in range(4_000)]
    cells = [row["threads"] for row in rows(sheet.render([story(threads=threads)]))]
    assert max(map(len, cells)) <= 32_767
    assert " ".join(cells).replace("id:", "").split() == threads


def test_labels_typed_into_the_sheet_come_back_on_the_threads_of_the_story(sample_analysis, tmp_path):
    path, first = report.write(sample_analysis, tmp_path)[2], sample_analysis.result["stories"][0]
    filled = rows(path.read_bytes())
    filled[0]["veracity"] = "FALSE"
    with path.open("w", encoding="utf-8-sig", newline="") as saved:  # as Excel saves where commas mark decimals
        writer = csv.DictWriter(saved, filled[0], delimiter=";")
        writer.writeheader()
        writer.writerows(filled)
    labelled = apply_labels(conform(unlabelled(sample.posts())), path).filter(veracity="false", rumour=True)
    assert sorted(labelled["id"]) == sorted(first["threads"])
