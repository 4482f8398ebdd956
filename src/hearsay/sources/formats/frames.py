"""Data frames, and Parquet files of them."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import polars as pl

from hearsay.errors import InputError
from hearsay.sources.formats.objects import WRAPPED, Harvest
from hearsay.sources.ledger import Ledger
from hearsay.sources.platforms.shapes import shape_of
from hearsay.sources.tables import columns
from hearsay.sources.tables.rows import LINE, Kind, read_table

BATCH_ROWS = 250_000
_TEXT_IDS = ("id_str", "in_reply_to_id")  # Twitter's and Mastodon's


def read_frame(frame: pl.DataFrame, kind: Kind, ledger: Ledger, first_line: int = 1) -> Iterator[pl.DataFrame]:
    """A frame with nested columns may hold a platform's objects, or its responses."""
    if any(kind.is_nested() for kind in frame.dtypes) or "action" in frame.columns:
        wraps = any(name in WRAPPED for name in frame.columns) and not _has_time({*frame.columns} - {*WRAPPED}, ledger)
        if wraps or pl.Struct in frame.dtypes or any(map(shape_of, frame.head(20).iter_rows(named=True))):
            return read_values(frame.iter_rows(named=True), ledger, first_line)
    return read_table([frame.with_row_index(LINE, first_line)], kind, ledger)


def read_values(values: Any, ledger: Ledger, first_line: int = 1) -> Iterator[pl.DataFrame]:
    """Nothing is read until a batch is asked for, so that `clean` sees the faults as this input's."""
    harvest = Harvest(ledger)
    for line, value in enumerate(values, first_line):
        harvest.add(value, line)
    yield from harvest.batches()


def read_pandas(frame: Any, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A column of Python objects may mix types, which Polars cannot hold."""
    if frame.index.dtype.kind == "M" and not _has_time([*frame.columns, frame.index.name], ledger):
        frame = frame.rename_axis("time")
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame.columns])
    frame = frame.loc[:, ~frame.columns.duplicated()].rename(columns=str)
    if not any(str(kind) == "object" for kind in frame.dtypes):
        return read_frame(pl.from_pandas(frame), "data frame", ledger)
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    if any(map(shape_of, rows[:20])):
        _check_ids(frame)
    return read_values(rows, ledger)


def _has_time(headers: Iterable[object], ledger: Ledger) -> bool:
    return "time" in columns.choose(map(str, headers), ledger.options.columns)


def _check_ids(frame: Any) -> None:
    """`read_json` turns a platform's ids into numbers, and into floats where some are blank."""
    for name in _TEXT_IDS:
        if name in frame.columns and frame[name].dtype.kind in "if" and frame[name].notna().any():
            raise InputError(
                f"pandas has turned the column {name} into numbers, which rounds long ids. "
                "Pass the file's path, or read it with pandas.read_json(..., dtype=False)."
            )


def read_parquet(file: IO[bytes], ledger: Ledger) -> Iterator[pl.DataFrame]:
    try:
        line = 1
        for frame in pl.scan_parquet(file).collect_batches(chunk_size=BATCH_ROWS):
            yield from read_frame(frame, "Parquet", ledger, line)
            line += len(frame)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{ledger.where()} is a damaged Parquet file. Copy or export it again.") from error
