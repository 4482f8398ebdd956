"""The working folder: its paths, atomic writes and format versions."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hearsay.errors import InputError


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def evidence(self) -> Path:
        return self.root / "evidence"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def cache(self) -> Path:
        return self.runs / "cache"


def shipped(name: str) -> Path:
    """`params.yaml` or `models` as released. A Bento holds them beside the package, and a wheel inside it."""
    package = Path(__file__).parent
    inside = package / name
    return (inside if inside.exists() else package.parent / name).resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.{path.name}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Those of `path` that a kill left behind. The caller must be its only writer."""
    for draft in path.parent.glob(f".{'[0-9a-f]' * 12}.{glob.escape(path.name)}"):
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def check_format(found: object, what: str, known: int) -> None:
    """Refuse something stored, named by `what`, that this release cannot read. Each kind has its own version."""
    if found != known:
        raise InputError(f"{what} has format {found!r}, and this hearsay reads format {known}. Upgrade hearsay.")
