import pytest

from hearsay.folder import replacing, write_atomically


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "table.csv"
    write_atomically(path, b"old")
    with pytest.raises(OSError, match="disk is full"), replacing(path) as draft:
        draft.write_bytes(b"ne")
        raise OSError("the disk is full")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("table.csv", b"old")]
