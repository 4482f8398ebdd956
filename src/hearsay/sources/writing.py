"""The posts table as a file."""

import io
from pathlib import Path

import polars as pl

from hearsay.errors import HearsayError, InputError
from hearsay.folder import replacing
from hearsay.posts.table import iso
from hearsay.posts.text import CELL_START, FORMULA

SUFFIXES = (".jsonl", ".ndjson", ".parquet", ".csv")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path} does not say which format to write. End its name in .jsonl, .parquet or .csv.")


def write_posts(posts: pl.DataFrame, path: Path) -> None:
    """Write JSON lines, Parquet or CSV, by the suffix. Reading the file gives the same posts."""
    check_suffix(path)
    times = [iso(pl.col("time")), pl.col("^updated$").dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ")]
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            match path.suffix.lower():
                case ".parquet":  # whose own error for a full disk does not say so
                    posts.write_parquet(content := io.BytesIO())
                    file.write(content.getbuffer())
                case ".csv":
                    guarded = pl.col(pl.String).str.replace_all(CELL_START + FORMULA, "$1'$2")
                    posts.with_columns(guarded, *times).write_csv(file)
                case _:
                    posts.with_columns(times).write_ndjson(file)
    except OSError as error:
        cause = error.strerror or error
        raise HearsayError(f"{path} was not written ({cause}). Make room, or choose another place.") from error


def unguard(cells: pl.DataFrame) -> pl.DataFrame:
    """Take off the apostrophes that keep a CSV's text from running as formulas."""
    guard = f"{CELL_START}'{FORMULA}"
    texts = (column for column in cells if column.dtype == pl.String and column.name != "time")
    guarded = [text for text in texts if text.str.starts_with("'").any() or text.str.contains(";'", literal=True).any()]
    return cells.with_columns(text.str.replace_all(guard, "$1$2") for text in guarded)
