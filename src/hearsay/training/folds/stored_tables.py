"""Tables as Parquet: one as bytes, or several in a zip file that appears whole or not at all."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from hearsay.folder import replacing


def parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(content := io.BytesIO())
    return content.getvalue()


def write_tables(path: Path, parts: Mapping[str, object]) -> None:
    """A part that is not a table is kept as JSON."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, part in parts.items():
            if isinstance(part, pl.DataFrame):
                archive.writestr(f"{name}.parquet", parquet(part))
            else:
                archive.writestr(f"{name}.json", msgspec.json.encode(part))


def read_tables(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        return {
            part.stem: (msgspec.json.decode if part.suffix == ".json" else pl.read_parquet)(part.read_bytes())
            for part in zipfile.Path(archive).iterdir()
        }


def is_whole(path: Path) -> bool:
    """Whether a zip file is there and passes its checksums. A cached one that does not is made again."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, zipfile.BadZipFile):
        return False
