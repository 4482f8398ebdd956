import csv
import gzip
import io
import os
import shutil
from contextlib import closing

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearsay.errors import InputError
from hearsay.sources import ReadOptions
from hearsay.sources.following import files, rows
from hearsay.sources.following.files import Cursor, GrowingFile

HEADER = b"id,time,text\n"


def line(*numbers):
    return b"".join(b'{"id":"%d","time":%d,"text":"gauge"}\n' % (number, 1_700_000_000 + number) for number in numbers)


def row(number, text=b"gauge"):
    return b"%d,%d,%b\n" % (number, 1_700_000_000 + number, text)


class Follower:
    def __init__(self, path):
        path.touch()
        self.path, self.said = path, []
        self.file = GrowingFile(path, say=self.said.append)

    def texts(self):
        pieces = iter(lambda: self.file.read(3000), None)
        return {
            int(post): text for piece in pieces for post, text in piece.read(ReadOptions()).posts["id", "text"].rows()
        }

    def ids(self):
        return list(self.texts())

    def restart(self):
        cursor = msgspec.json.decode(msgspec.json.encode(self.cursor), type=Cursor)
        self.file = GrowingFile(self.path, cursor, say=self.said.append)

    def stop(self):
        self.cursor = self.file.cursor
        self.file.close()

    def append(self, content, suffix=""):
        with self.beside(suffix).open("ab") as file:
            file.write(content)

    def beside(self, suffix):
        return self.path.with_name(self.path.name + suffix)


@pytest.fixture
def follower(tmp_path):
    follower = Follower(tmp_path / "posts.log")
    yield follower
    follower.file.close()


@pytest.mark.parametrize("restarted", [False, True])
def test_lines_written_to_the_old_file_after_a_rotation_are_read(follower, restarted):
    follower.append(line(1))
    assert follower.ids() == [1]
    follower.path.rename(follower.beside(".1"))
    follower.append(line(2))
    assert follower.ids() == [2]
    if restarted:
        follower.stop()
        follower.restart()
    follower.append(line(3), ".1")
    assert (follower.ids(), follower.said) == ([3], [])


def test_a_file_that_was_moved_away_is_read_until_the_new_one_has_long_taken_over(follower, tmp_path, monkeypatch):
    assert follower.ids() == []
    (tmp_path / "old").mkdir()
    follower.path.rename(tmp_path / "old" / "posts")
    follower.append(line(2))
    (tmp_path / "old" / "posts").write_bytes(line(1).rstrip())
    assert (follower.ids(), len(follower.file.cursor.places)) == ([1, 2], 2)
    monkeypatch.setattr(files, "ROTATED_SECONDS", -60)
    assert (follower.ids(), len(follower.file.cursor.places)) == ([], 1)


@pytest.mark.parametrize("how", ["renamed", "copied", "compressed"])
def test_rotations_during_a_stop_lose_nothing(follower, how):
    follower.append(line(1) + line(2)[:9])
    assert follower.ids() == [1]
    follower.stop()
    follower.append(line(2)[9:])
    old = follower.beside(".2.gz" if how == "compressed" else ".2")
    if how == "renamed":
        follower.path.rename(old)
    else:
        old.write_bytes((gzip.compress if how == "compressed" else bytes)(follower.path.read_bytes()))
    for age, (suffix, number) in enumerate({".1": 3, old.name.removeprefix("posts.log"): None, ".3": 0}.items()):
        follower.append(b"" if number is None else line(number), suffix)
        os.utime(follower.beside(suffix), (0, 1000 - age))
    follower.append(line(99), ".bak")
    follower.path.write_bytes(line(4))
    follower.restart()
    assert (follower.ids(), follower.said) == ([2, 3, 4], [])


def test_a_table_that_had_only_its_header_is_not_taken_for_the_next(follower):
    follower.append(HEADER)
    assert follower.ids() == []
    follower.stop()
    follower.append(row(1))
    follower.path.rename(follower.beside(".1"))
    follower.append(HEADER + row(2))
    follower.restart()
    assert follower.ids() == [1, 2]


def test_an_old_file_that_cannot_be_found_is_spoken_of(follower):
    follower.append(line(1, 2))
    follower.ids()
    follower.stop()
    follower.path.write_bytes(line(3))
    follower.restart()
    assert follower.ids() == [3]
    assert "after line 2, those lines were not read" in follower.said[0]


@pytest.mark.parametrize(("header", "write"), [(b"", line), (HEADER, row)])
def test_truncation_under_a_writer_that_does_not_append(follower, header, write):
    with follower.path.open("wb", buffering=0) as writer:
        writer.write(header)
        for number in range(0, 600, 200):
            writer.write(b"".join(map(write, range(number, number + 150))))
            assert follower.ids() == list(range(number, number + 150))
            writer.write(write(number + 198))
            shutil.copy(follower.path, follower.beside(f"-{number}"))
            os.truncate(follower.path, 0)
            writer.write(write(number + 199))
            assert follower.ids() == [number + 198, number + 199]
    follower.stop()
    follower.restart()
    assert (follower.ids(), follower.said) == ([], [])


def test_a_quotation_mark_within_a_cell_holds_nothing_up(follower):
    follower.append(HEADER + row(1, b'5" of rain') + row(2))
    assert follower.texts() == {1: '5" of rain', 2: "gauge"}
    follower.append(row(3, b'2" more') + row(4) + row(5, b'and 1" more'))
    assert follower.texts() == {3: '2" more', 4: "gauge", 5: 'and 1" more'}


def test_a_cell_that_is_never_closed_holds_up_the_next_rows_only_briefly(follower, monkeypatch):
    follower.append(HEADER + row(1, b'"one\ntwo"') + row(2, b'"it is\nrising'))
    monkeypatch.setattr(rows, "OPEN_CELL_SECONDS", 0)
    assert follower.texts() == {1: "one\ntwo"}
    follower.append(b'fast"\n' + row(3, b'"stray') + row(4))
    assert follower.texts() == {2: "it is\nrising\nfast", 3: '"stray', 4: "gauge"}


@given(st.lists(st.text('a,;" \n', max_size=6), max_size=5), st.integers(1, 9), st.sampled_from(",;\t"))
def test_a_table_is_cut_only_between_rows(texts, size, separator):
    written, table = io.StringIO(), [["1", text] for text in texts]
    csv.writer(written, delimiter=separator).writerows([["time", "text"], *table])
    content, cutter, found = written.getvalue().encode(), rows.Rows({}), []
    for start in range(0, len(content), size):
        cutter.add(content[start : start + size])
        if piece := cutter.take():
            found += csv.reader(io.StringIO(piece.rows.decode()), delimiter=separator, strict=True)
    assert found == table


def test_problems_name_lines_of_the_whole_file_whatever_is_above_the_header(follower):
    follower.append(b"Collected posts\n\n" + HEADER + row(1))
    assert follower.ids() == [1]
    follower.append(b"2,never,gauge\n")
    assert [problem["line"] for problem in follower.file.read(99).read(ReadOptions()).tally["problems"]] == [5]


def test_what_is_not_a_file_of_text_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a file"):
        GrowingFile(tmp_path / "absent")
    (tmp_path / "posts.gz").write_bytes(gzip.compress(line(1)))
    with closing(GrowingFile(tmp_path / "posts.gz")) as file, pytest.raises(InputError, match="compressed"):
        file.read(99)


@pytest.mark.parametrize(
    "content",
    [line(1, 2).replace(b"\n", b"\r"), (HEADER + row(1)).replace(b"\n", b"\r"), b"[%b]" % line(1).strip()],
)
def test_a_file_whose_first_line_will_never_end_is_refused(follower, content):
    follower.append(content)
    with pytest.raises(InputError, match="hearsay convert"):
        follower.ids()
