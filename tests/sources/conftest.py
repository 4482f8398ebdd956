import json

import pytest

from hearsay.sources import ReadOptions, read


@pytest.fixture
def read_text(tmp_path):
    """Reads text or bytes from a file whose name says nothing about its format."""

    def reading(content, **options):
        path = tmp_path / "export"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, ReadOptions(**options))

    return reading


@pytest.fixture
def read_json(read_text):
    """Reads objects as JSON lines, and checks that they read the same from Python."""

    def reading(*objects):
        from_file = read_text("".join(json.dumps(value) + "\n" for value in objects))
        assert read(list(objects)).posts.equals(from_file.posts)
        return from_file

    return reading
