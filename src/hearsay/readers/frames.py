"""Data frames, and Parquet files of them."""

from collections.abc import Iterator
from typing import IO, Any

import polars as pl

from hearsay.errors import InputError
from hearsay.readers.ledger import Ledger
from hearsay.readers.objects import Harvest, shape_of
from hearsay.readers.tables import LINE, Kind, read_table

BATCH_ROWS = 250_000


def read_frame(frame: pl.DataFrame, kind: Kind, ledger: Ledger, first_line: int = 1) -> Iterator[pl.DataFrame]:
    """A frame with nested columns may hold a platform's objects."""
    if any(kind.is_nested() for kind in frame.dtypes) and any(map(shape_of, frame.head(20).iter_rows(named=True))):
        return read_values(frame.iter_rows(named=True), ledger, first_line)
    return read_table([frame.with_row_index(LINE, first_line)], kind, ledger)


def read_values(values: Any, ledger: Ledger, first_line: int = 1) -> Iterator[pl.DataFrame]:
    harvest = Harvest(ledger)
    for line, value in enumerate(values, first_line):
        harvest.add(value, line)
    return harvest.batches()


def read_pandas(frame: Any, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """A column of Python objects may mix types, which Polars cannot hold."""
    frame = frame.reset_index(drop=not any(frame.index.names) or frame.index.name in frame.columns)
    frame = frame.loc[:, ~frame.columns.duplicated()].rename(columns=str)
    if any(str(kind) == "object" for kind in frame.dtypes):
        return read_values(frame.astype(object).where(frame.notna(), None).to_dict("records"), ledger)
    return read_frame(pl.from_pandas(frame), "data frame", ledger)


def read_parquet(file: IO[bytes], ledger: Ledger) -> Iterator[pl.DataFrame]:
    try:
        line = 1
        for frame in pl.scan_parquet(file).collect_batches(chunk_size=BATCH_ROWS):
            yield from read_frame(frame, "Parquet", ledger, line)
            line += len(frame)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{ledger.where()} is a damaged Parquet file. Copy or export it again.") from error
