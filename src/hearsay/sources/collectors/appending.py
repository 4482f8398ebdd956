"""A file of JSON lines that batches are appended to, each exactly once whenever the process is killed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from hearsay.errors import InputError
from hearsay.folder import check_format, remove_drafts, write_atomically
from hearsay.sources import Batch
from hearsay.sources.collectors.selecting import Held

FORMAT = 1


class _State(msgspec.Struct):
    """The cursors hold once `lines` stand at `offset`. It is written before they are, so they can be finished."""

    format: int = FORMAT
    cursors: dict[str, Any] = {}
    offset: int = 0
    lines: bytes = b""


class _Row(msgspec.Struct):
    id: str
    updated: datetime | None = None
    author_id: str | None = None
    context: bool | None = None


class Appender:
    """The file is never cut or rewritten, so another program can follow it. The caller must be its only writer."""

    def __init__(self, path: Path) -> None:
        self._path, self._beside = path, path.with_name(f".{path.name}.cursors")
        remove_drafts(self._beside)
        self._state = state = self._stored() if path.exists() and self._beside.exists() else _State()
        with path.open("a+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(state.offset)
            written = file.read(len(state.lines))
            if size >= state.offset and state.lines.startswith(written):
                file.write(state.lines[len(written) :])
            if size := file.seek(0, os.SEEK_END):
                file.seek(size - 1)
                file.write(b"" if file.read(1) == b"\n" else b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._keep(self.cursors, b"")

    @property
    def cursors(self) -> dict[str, Any]:
        return self._state.cursors

    def held(self) -> Iterator[Held]:
        decode = msgspec.json.Decoder(_Row).decode
        with self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):
                    row = decode(line)
                    yield row.id, row.updated and round(row.updated.timestamp() * 1e6), row.author_id, row.context

    def append(self, source: str, batch: Batch) -> None:
        """Deletions come first, since a post in the same batch is one that was written again."""
        lines = msgspec.json.encode({"revisions": batch.revisions}) + b"\n" if batch.revisions else b""
        filled = [column.name for column in batch.posts if column.count()]
        if filled:
            lines += batch.posts.select(filled).write_ndjson().encode()
        if lines or batch.cursor != self.cursors.get(source):
            self._keep(self.cursors | {source: batch.cursor}, lines)

    def _keep(self, cursors: dict[str, Any], lines: bytes) -> None:
        with self._path.open("ab") as file:
            self._state = _State(FORMAT, cursors, file.tell(), lines)
            write_atomically(self._beside, msgspec.json.encode(self._state))
            if lines:
                file.write(lines)
                file.flush()
                os.fsync(file.fileno())

    def _stored(self) -> _State:
        try:
            stored = msgspec.json.decode(self._beside.read_bytes(), type=dict)
            check_format(stored.get("format"), str(self._beside), FORMAT)
            return msgspec.convert(stored, _State)
        except msgspec.DecodeError:
            raise InputError(f"{self._beside} is damaged. Delete it, and the sources will start afresh.") from None
