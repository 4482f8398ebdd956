"""The working folder's evidence/: a file of JSON lines for each thing that was added, and where each came from."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from filelock import FileLock

from hearsay.errors import HearsayError, InputError
from hearsay.evidence.entries import Entry
from hearsay.folder import Folder, check_format, write_atomically
from hearsay.posts.table import spell_time

FORMAT = 1
SUFFIXES = {".csv", ".tsv", ".xlsx", ".json", ".jsonld", ".jsonl", ".ndjson", ".xml", ".rss", ".atom"}
_ORIGINS = ".origins.json"


class Origin(msgspec.Struct, omit_defaults=True):
    """A file's path, or the address of a feed or of a search. An address never holds a key."""

    place: str
    validators: dict[str, str] = {}
    reading: dict[str, str | bool] = {}  # the options with which it was added
    updated: str | None = None

    @property
    def is_address(self) -> bool:
        return is_address(self.place)


class _Origins(msgspec.Struct):
    hearsay: int = FORMAT
    files: dict[str, Origin] = {}


def is_address(place: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", place))


def files(folder: Folder) -> list[Path]:
    """Those that were added, and those that were put there by hand."""
    found = folder.evidence.iterdir() if folder.evidence.is_dir() else []
    return sorted(path for path in found if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")))


def index_of(path: Path) -> Path:
    return path.parent / ".index" / f"{path.name}.arrow"


def origins(folder: Folder) -> dict[str, Origin]:
    """By the name of the file. Deleting a file is as good as removing it."""
    path = folder.evidence / _ORIGINS
    if not path.is_file():
        return {}
    try:
        check_format(msgspec.json.decode(path.read_bytes(), type=dict).get("hearsay"), str(path), FORMAT)
        listed = msgspec.json.decode(path.read_bytes(), type=_Origins).files
    except msgspec.DecodeError as error:
        raise HearsayError(f"{path} is damaged ({error}). Restore it, or delete it and add the feeds again.") from error
    return {file.name: listed[file.name] for file in files(folder) if file.name in listed}


def file_of(folder: Folder, place: str) -> Path | None:
    return next((folder.evidence / name for name, origin in origins(folder).items() if origin.place == place), None)


def save(folder: Folder, origin: Origin, entries: list[Entry] | None) -> Path:
    """In place of what came from the same origin before. With None for `entries`, those stay as they are."""
    with _changing(folder) as known:
        path = file_of(folder, origin.place) or _new_file(folder, origin)
        if entries is not None:
            write_atomically(path, msgspec.json.Encoder().encode_lines(entries))
        known[path.name] = msgspec.structs.replace(origin, updated=spell_time(int(datetime.now(UTC).timestamp())))
    return path


def remove(folder: Folder, name: str) -> Path:
    """`name` is the file's, with or without its suffix, or else the path or the address that it came from."""
    here = files(folder)
    path = file_of(folder, name if is_address(name) else os.path.realpath(name))
    named = [path] if path else [file for file in here if name == file.name] or [f for f in here if name == f.stem]
    if len(named) != 1:
        names = ", ".join(file.name for file in named or here) or "nothing"
        raise InputError(f"{name.partition('?')[0]} does not name one file of {folder.evidence}, which has {names}.")
    with _changing(folder) as known:
        named[0].unlink()
        index_of(named[0]).unlink(missing_ok=True)
        known.pop(named[0].name, None)
    return named[0]


@contextmanager
def _changing(folder: Folder) -> Iterator[dict[str, Origin]]:
    folder.evidence.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.evidence / ".lock"):
        known = origins(folder)
        yield known
        write_atomically(folder.evidence / _ORIGINS, msgspec.json.format(msgspec.json.encode(_Origins(FORMAT, known))))


def _new_file(folder: Folder, origin: Origin) -> Path:
    parts = urlsplit(origin.place) if origin.is_address else None
    name = Path(origin.place).stem if parts is None else f"{parts.hostname} {Path(parts.path).stem}"
    stem = re.sub(r"\W+", "-", name.lower().removeprefix("www.")).strip("-")[:50] or "evidence"
    taken = {file.stem.lower() for file in files(folder)}
    free = (name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)
    return folder.evidence / f"{next(free)}.jsonl"
