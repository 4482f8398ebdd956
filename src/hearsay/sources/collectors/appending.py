"""A file of JSON lines that batches are appended to, each exactly once whenever the process is killed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from hearsay.errors import HearsayError, InputError
from hearsay.folder import check_format
from hearsay.sources import Batch
from hearsay.sources.collectors.selecting import Held

FORMAT = 1
# `last` is stored with the cursor that covers it before the file is written, so a write that was cut can be finished.
_TABLES = f"""
CREATE TABLE cursors (source TEXT PRIMARY KEY, cursor BLOB);
CREATE TABLE last (start INTEGER, lines BLOB);
INSERT INTO last VALUES (0, x'');
PRAGMA user_version = {FORMAT};
"""


class _Row(msgspec.Struct):
    id: str
    updated: datetime | None = None
    author_id: str | None = None
    context: bool | None = None


@contextmanager
def appending(path: Path) -> Iterator["Appender"]:
    """The cursors are in an SQLite file beside it, whose lock keeps a second writer out."""
    path.parent.mkdir(parents=True, exist_ok=True)
    beside = path.with_name(f".{path.name}.cursors")
    try:
        with closing(sqlite3.connect(beside, timeout=0)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            if found := db.execute("PRAGMA user_version").fetchone()[0]:
                check_format(found, str(beside), FORMAT)
            else:
                db.executescript(f"BEGIN; {_TABLES} COMMIT")
            if not path.exists():
                db.executescript("BEGIN; DELETE FROM cursors; UPDATE last SET lines = x''; COMMIT")
            file = Appender(path, db)
            file.finish()
            yield file
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise InputError(f"Another `hearsay collect` is writing {path}. Stop it, or choose a new name.") from None
        if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise InputError(f"{beside} is damaged. Delete it, and the sources will start afresh.") from None
        raise HearsayError(f"{beside} cannot be written: {error}. Mend that, and run the same command again.") from None


class Appender:
    """The file is never cut or rewritten, so another program can follow it."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self._path, self._db = path, db
        self.cursors: dict[str, Any] = {
            source: msgspec.json.decode(cursor) for source, cursor in db.execute("SELECT * FROM cursors")
        }

    def held(self) -> Iterator[Held]:
        decode = msgspec.json.Decoder(_Row).decode
        with self._path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):
                    row = decode(line)
                    updated = round(row.updated.timestamp() * 1e6) if row.updated else None
                    yield row.id, updated, row.author_id, row.context

    def append(self, source: str, batch: Batch) -> None:
        """Deletions come first, since a post in the same batch is one that was written again."""
        lines = msgspec.json.encode({"revisions": batch.revisions}) + b"\n" if batch.revisions else b""
        if len(batch.posts):
            lines += batch.posts.select(column.name for column in batch.posts if column.count()).write_ndjson().encode()
        if lines or batch.cursor != self.cursors.get(source):
            with self._path.open("ab") as file, self._db:
                self._db.execute("REPLACE INTO cursors VALUES (?, ?)", (source, msgspec.json.encode(batch.cursor)))
                self._db.execute("UPDATE last SET start = ?, lines = ?", (file.tell(), lines))
            self.cursors[source] = batch.cursor
            self.finish()

    def finish(self) -> None:
        """Write what the file lacks of the last batch, and end its last line."""
        start, lines = self._db.execute("SELECT * FROM last").fetchone()
        with self._path.open("a+b") as file:
            size = file.tell()
            file.seek(start)
            if size >= start and lines.startswith(written := file.read(len(lines))):
                file.write(lines[len(written) :])
            if end := file.seek(0, os.SEEK_END):
                file.seek(end - 1)
                file.write(b"" if file.read(1) == b"\n" else b"\n")
            file.flush()
            os.fsync(file.fileno())
