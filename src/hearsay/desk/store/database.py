"""Opening the store, its transactions, its clock and its backups."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import apsw
import filelock
import msgspec

from hearsay.desk.store.schema import APPLICATION_ID, MIGRATIONS
from hearsay.errors import HearsayError, InputError
from hearsay.folder import check_format, replacing

FILE = "desk.sqlite"
BUSY_MILLISECONDS = 10_000
JOURNAL_MILLISECONDS = 500  # how long emptying the journal waits for readers

AMONG = "IN (SELECT value FROM json_each(?))"

Row = dict[str, Any]


class CannotWrite(HearsayError):
    """The disk took no more. The transaction is undone, and may be tried again."""


class Connection(apsw.Connection):
    """A list or dict among a statement's values is passed as JSON, for `json_each`."""

    has_deleted = False  # text that the journal may still hold

    def run(self, sql: str, *values: Any) -> Any:
        """Returns the cursor."""
        return self.execute(sql, [as_json(value) if isinstance(value, list | dict) else value for value in values])

    def rows(self, sql: str, *values: Any) -> list[Row]:
        cursor = self.run(sql, *values)
        try:
            names = [name for name, _ in cursor.get_description()]
        except apsw.ExecutionCompleteError:
            return []
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def recall(self, name: str, otherwise: Any = None) -> Any:
        stored = self.value("SELECT value FROM state WHERE name = ?", name)
        return otherwise if stored is None else msgspec.json.decode(stored)

    def remember(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO state VALUES (?, ?)", name, as_json(value))

    def now(self) -> float:
        """The desk's clock, which a replay sets back to the time of its posts."""
        return time.time() - self.recall("behind", 0)


def as_json(value: Any) -> str:
    return msgspec.json.encode(value).decode()


class Store:
    """The one writer of a store. A transaction is on disk when its block ends."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._alone = filelock.FileLock(f"{self.path}.lock", thread_local=False)
        try:
            self._alone.acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(f"Another desk is using {path}. Stop it, or choose another folder with -C.") from None
        self._turn = threading.Lock()
        try:
            self.path.touch(mode=0o600)
            with _explained(self.path):
                self._db = Connection(str(self.path))
                self._prepare()
        except BaseException:
            self._alone.release()
            raise

    def _prepare(self) -> None:
        db = self._db
        db.set_busy_timeout(BUSY_MILLISECONDS)
        version = _version(db, self.path) if db.value("SELECT count(*) FROM sqlite_schema") else 0
        db.pragma("journal_mode", "wal")
        for name, value in {"synchronous": "full", "secure_delete": 1, "foreign_keys": 1, "temp_store": 2}.items():
            db.pragma(name, value)
        for number, migrate in enumerate(MIGRATIONS[version:], start=version + 1):
            with db:
                migrate(db)
                db.pragma("user_version", number)
        db.has_deleted = True  # before a kill, perhaps
        self._empty_journal()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._turn, _explained(self.path):
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")
            self._empty_journal()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with reading(self.path) as db:
            yield db

    def tidy(self) -> None:
        """Empty the journal of deleted text, if a long reader such as a backup was in the way before."""
        with self._turn:
            self._empty_journal()

    def close(self) -> None:
        """The journal is moved into the file, which is then whole by itself."""
        with self._turn:
            self._db.has_deleted = True
            self._empty_journal()
            self._db.close()
        self._alone.release()

    def _empty_journal(self) -> None:
        if self._db.has_deleted:
            self._db.set_busy_timeout(JOURNAL_MILLISECONDS)
            try:
                self._db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
                self._db.has_deleted = False
            except (apsw.BusyError, apsw.FullError, apsw.IOError):
                pass
            finally:
                self._db.set_busy_timeout(BUSY_MILLISECONDS)


@contextmanager
def reading(path: Path, snapshot: bool = True) -> Iterator[Connection]:
    """The store as it stands, whether or not a desk is running on it."""
    if not path.is_file():
        raise InputError(f"There is no desk's store at {path}. Name the desk's folder with -C.")
    with _explained(path), closing(Connection(str(path), apsw.SQLITE_OPEN_READONLY)) as db:
        db.set_busy_timeout(BUSY_MILLISECONDS)
        if _version(db, path) < len(MIGRATIONS):
            raise InputError(f"{path} is from an earlier release. Start `hearsay desk` on it once, to update it.")
        if snapshot:
            db.execute("BEGIN")
        yield db


def back_up(path: Path, copy: Path) -> None:
    if copy.exists():
        raise InputError(f"{copy} is already there. Name a new file for the backup.")
    with reading(path, snapshot=False) as db, replacing(copy) as draft, _explained(copy):
        draft.touch(mode=0o600)
        db.run("VACUUM INTO ?", os.fspath(draft))


def _version(db: Connection, path: Path) -> int:
    if db.pragma("application_id") != APPLICATION_ID:
        raise InputError(f"{path} is another program's database. Move it, or choose another folder with -C.")
    if (version := db.pragma("user_version")) > len(MIGRATIONS):
        check_format(version, str(path), len(MIGRATIONS))
    return version


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError) as error:
        raise CannotWrite(
            f"{path} cannot be written: the disk is full or refuses ({error}). Nothing that was stored is lost. "
            "Make room on the disk."
        ) from error
    except (apsw.NotADBError, apsw.CorruptError) as error:
        raise HearsayError(f"{path} is damaged, or is not a desk's store. Put a backup in its place.") from error
