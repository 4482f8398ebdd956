"""Any export as the posts table, with an account of every row. docs/inputs.md lists what is read."""

import io
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import conform
from hearsay.result import InputTally
from hearsay.sources import files
from hearsay.sources.cleaning import clean
from hearsay.sources.formats import frames
from hearsay.sources.ledger import Ledger, ReadOptions
from hearsay.sources.merging import in_order, merge, stack, without_duplicates
from hearsay.sources.ordered import order
from hearsay.sources.values.ids import MADE
from hearsay.sources.values.times import read_option
from hearsay.sources.writing import write_posts
from hearsay.zones import zone_named

__all__ = [
    "MADE",
    "Batch",
    "Ordered",
    "ReadOptions",
    "Sources",
    "read",
    "read_in_order",
    "read_lines",
    "read_objects",
    "without_duplicates",
    "write_posts",
]

Sources = Any  # a path, "-", several paths, a Polars or pandas frame, or a list of dicts
DEFAULTS = ReadOptions()


@dataclass(frozen=True)
class Batch:
    """What a source yields. An edit is a post with the id of an earlier one and a later `updated`.

    `revisions` have been applied to these posts, and are for the posts of other batches. `formats` says what each
    file was taken for, and `ignored` which of its columns were not read.
    `cursor` is plain JSON from which the source can go on.
    """

    posts: pl.DataFrame
    tally: InputTally
    formats: Mapping[str, list[str]] = field(default_factory=dict)
    revisions: Revisions = field(default_factory=Revisions)
    cursor: Any = None
    ignored: Mapping[str, list[str]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Any]:
        """So that `posts, tally = read(...)` works."""
        return iter((self.posts, self.tally))


class Ordered(NamedTuple):
    """`times` has the event and time of each post that is not context."""

    tally: InputTally
    times: pl.DataFrame
    pieces: Iterator[pl.DataFrame]


def read(sources: Sources, options: ReadOptions = DEFAULTS) -> Batch:
    """The posts, sorted by event, time and id."""
    ledger = _ledger(options)
    posts = in_order(merge(list(_batches(sources, ledger)), ledger))
    _check_any(len(posts), ledger)
    return _batch(posts, ledger)


def read_objects(objects: Iterable[object], options: ReadOptions = DEFAULTS) -> Batch:
    """As `read`, but no value is ever taken for a path, and there may be no posts."""
    ledger = _ledger(options)
    return _batch(in_order(merge(list(clean(frames.read_values(objects, ledger), ledger)), ledger)), ledger)


def read_lines(lines: bytes, options: ReadOptions = DEFAULTS, header: bytes = b"") -> Batch:
    """A piece of a stream, unlabelled and in order of arrival. Unusable lines are counted, however many they are.

    The lines are JSON, or else rows of the CSV or TSV that begins with `header`.
    """
    ledger = _ledger(options, live=True)
    batches = list(clean(files.read_piece(lines, header, ledger), ledger))
    if len(batches) > 1:
        batches = [stack(batches).sort("line", maintain_order=True)]
    return _batch(merge([batch.drop("line") for batch in batches], ledger), ledger)


@contextmanager
def read_in_order(sources: Sources, options: ReadOptions = DEFAULTS) -> Iterator[Ordered]:
    """The same posts as `read` gives, in pieces. A huge input waits in the temporary folder, and not in memory."""
    ledger = _ledger(options)
    with tempfile.TemporaryDirectory(prefix="hearsay-") as scratch:
        times, pieces = order(_batches(sources, ledger), Path(scratch), ledger)
        _check_any(len(times), ledger)
        yield Ordered(ledger.tally(), times, pieces)


def _ledger(options: ReadOptions, live: bool = False) -> Ledger:
    zone_named(options.timezone)
    given = {name: time for name in ("since", "until") if (time := getattr(options, name)) is not None}
    span: dict[str, Any] = {name: read_option(name, time, options) for name, time in given.items()}
    return Ledger(replace(options, **span), live)


def _batches(sources: Sources, ledger: Ledger) -> Iterator[pl.DataFrame]:
    if isinstance(sources, pl.LazyFrame | pl.DataFrame):
        return clean(frames.read_frame(sources.lazy().collect(), "data frame", ledger), ledger)
    if (pandas := sys.modules.get("pandas")) and isinstance(sources, pandas.DataFrame):
        return clean(frames.read_pandas(sources, ledger), ledger)
    if isinstance(sources, str | os.PathLike | Mapping):
        sources = [sources]
    if not isinstance(sources, Iterable) or isinstance(sources, bytes | io.IOBase):
        raise InputError(f"Posts cannot be read from {type(sources).__name__}. Pass paths, a data frame or dicts.")
    sources = list(sources)
    if all(isinstance(source, str | os.PathLike) for source in sources):
        paths = map(os.path.expanduser, sources)  # pathlib's would fail on Excel's ~$book.xlsx
        return files.read_paths(list(map(Path, paths)), ledger)
    return clean(frames.read_values(sources, ledger), ledger)


def _check_any(posts: int, ledger: Ledger) -> None:
    if not posts:
        found = "; ".join(problem["reason"].rstrip(".") for problem in ledger.tally()["problems"][:3])
        raise InputError(f"The input has no posts ({found or 'it has no rows'}). It needs posts, each with a time.")


def _batch(posts: pl.DataFrame, ledger: Ledger) -> Batch:
    formats = {file: list(found) for file, found in ledger.formats.items()}
    ignored = {file: list(headers) for file, headers in ledger.ignored.items() if headers}
    return Batch(conform(posts), ledger.tally(), formats, ledger.revisions, ignored=ignored)
