"""The file of `watch --state`, which one watcher has to itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from hearsay.errors import InputError
from hearsay.folder import remove_drafts, write_atomically
from hearsay.live.migrations import restore_saved
from hearsay.live.state import Saved


class StateFile(NamedTuple):
    path: Path

    def load(self) -> Saved | None:
        """An empty file, as `mktemp` leaves one, is no state yet."""
        if not (self.path.exists() and (content := self.path.read_bytes())):
            return None
        try:
            stored = msgspec.json.decode(content)
        except (ValueError, RecursionError):
            stored = None
        return restore_saved(stored, str(self.path))

    def save(self, saved: Saved) -> None:
        write_atomically(self.path, msgspec.json.encode(saved))


@contextmanager
def locked(path: Path) -> Iterator[StateFile]:
    """The system drops the lock with its process, so a kill leaves none behind."""
    from filelock import FileLock, Timeout

    path = path.resolve()
    try:
        lock = FileLock(path.with_name(f".{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another `hearsay watch` is using {path}. Stop it, or give this one its own --state."
        ) from None
    with lock:
        remove_drafts(path)
        yield StateFile(path)
