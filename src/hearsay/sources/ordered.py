"""Posts in order of event and time, a piece at a time, for inputs whose text does not fit in memory.

Each batch is sorted and written to disk as a run, and only its events, times and hashed ids stay in memory. The few
rows whose ids repeat are merged into runs of their own. A piece is then one slice of every run.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import polars as pl

from hearsay.lookahead import map_ahead
from hearsay.posts.table import SCHEMA, conform
from hearsay.sources import limits
from hearsay.sources.ledger import Ledger
from hearsay.sources.merging import corrected, in_order, merge, revised, stack

Pieces = tuple[pl.DataFrame, Iterator[pl.DataFrame]]

MEMORY_BYTES = 512 * limits.MEGABYTE
PIECE_ROWS = 250_000
_STORED_ROWS = 8192  # a slice of a run reads whole groups of so many rows


@dataclass
class _Run:
    path: Path
    index: pl.DataFrame  # event, time, hash, context, and whether the row is `kept` in this run

    def rows(self, start: int = 0, length: int | None = None) -> pl.DataFrame:
        return pl.scan_ipc(self.path, glob=False).slice(start, length).collect()


def order(batches: Iterable[pl.DataFrame], scratch: Path, ledger: Ledger) -> Pieces:
    """The events and times of the posts that are not context, and the pieces. Both are in order."""
    groups = _grouped(batches)
    held, size, options = [], 0.0, ledger.options
    selects = options.since or options.until or options.match
    for group in groups:
        held.append(group)
        if (size := size + group.estimated_size()) > MEMORY_BYTES and not selects:
            return _order_on_disk(chain((held.pop() for _ in range(len(held))), groups), scratch, ledger)
    posts = merge(held, ledger)
    held.clear()
    posts = in_order(posts)
    times = _index(posts).filter(~pl.col("context")).select("event", "time")
    return times, map(conform, posts.iter_slices(PIECE_ROWS))


def _grouped(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Every piece reads from every run, so runs should be few."""
    group, rows = [], 0
    for batch in batches:
        group.append(batch)
        if (rows := rows + len(batch)) >= PIECE_ROWS:
            yield stack(group)
            group, rows = [], 0
    if group:
        yield stack(group)


def _index(posts: pl.DataFrame) -> pl.DataFrame:
    event, context = pl.coalesce("^event$", pl.lit(None, pl.String)), pl.coalesce("^context$", False)
    return posts.select(event.alias("event"), "time", context.alias("context"))


def _order_on_disk(batches: Iterable[pl.DataFrame], scratch: Path, ledger: Ledger) -> Pieces:
    numbered = ((batch, scratch / f"{number}.arrow") for number, batch in enumerate(batches))
    with ThreadPoolExecutor(1) as writer:
        runs = list(map_ahead(writer, lambda run: _store(*run), numbered, 1))
    if ledger.revisions:
        runs = [_store(revised(pl.read_ipc(run.path.read_bytes()), ledger), run.path) for run in runs]
    runs += _merge_repeated(runs, scratch, ledger)
    events = pl.concat(run.index["event"].unique() for run in runs).unique().cast(pl.String).sort()
    for run in runs:
        # One number that sorts as event and time do: times span less than 2**34 seconds.
        rank = pl.col("event").cast(pl.String).replace_strict(events, range(len(events)), return_dtype=pl.Int64)
        run.index = run.index.select("context", "kept", key=rank * 2**36 + 2**35 + pl.col("time").dt.epoch("s"))
    keys = pl.concat(run.index.filter("kept", ~pl.col("context"))["key"] for run in runs).sort()
    instants = ((keys % 2**36 - 2**35) * 1_000_000).cast(SCHEMA["time"])
    times = pl.DataFrame({"event": events.gather(keys // 2**36), "time": instants})
    cuts = [0, *keys.gather_every(PIECE_ROWS, PIECE_ROWS).unique(maintain_order=True), 2**62]
    return times, (corrected(piece, ledger) for piece in _pieces(runs, cuts))


def _store(posts: pl.DataFrame, path: Path) -> _Run:
    posts = in_order(posts)
    posts.write_ipc(path, record_batch_size=_STORED_ROWS)
    # An event's name is a view into the batch's buffers, and would keep them alive.
    index = _index(posts).with_columns(pl.col("event").cast(pl.Categorical), hash=posts["id"].hash(), kept=True)
    return _Run(path, index)


def _merge_repeated(runs: list[_Run], scratch: Path, ledger: Ledger) -> list[_Run]:
    """Move every row that `merge` might change out of its run, and merge those rows a share at a time."""
    hashes = pl.concat(run.index["hash"] for run in runs).sort()
    repeated = hashes.filter(hashes == hashes.shift()).unique()
    shares = 1 + len(repeated) // (4 * PIECE_ROWS)
    moved: dict[int, list[Path]] = {}
    for run in runs:
        moving = run.index["hash"].is_in(repeated.implode())
        if not moving.any():
            continue
        run.index = run.index.with_columns(kept=~moving)
        posts = run.rows().with_columns(share=run.index["hash"] % shares).filter(moving)
        for (share,), rows in posts.partition_by("share", as_dict=True, include_key=False).items():
            moved.setdefault(share, []).append(run.path.with_suffix(f".{share}"))
            rows.write_ipc(moved[share][-1])
    merged = (merge([pl.read_ipc(path.read_bytes()) for path in paths], ledger) for paths in moved.values())
    return [_store(posts, scratch / f"merged-{number}.arrow") for number, posts in enumerate(merged) if len(posts)]


def _pieces(runs: list[_Run], cuts: list[int]) -> Iterator[pl.DataFrame]:
    """Each piece is read while the caller works on the one before."""

    def piece(spans: Iterable[tuple[int, int]]) -> pl.DataFrame:
        parts = [
            run.rows(start, end - start).filter(run.index["kept"][start:end])
            for run, (start, end) in zip(runs, spans, strict=True)
            if end > start
        ]
        return conform(in_order(stack(parts))) if parts else SCHEMA.to_frame()

    bounds = [pairwise(run.index["key"].search_sorted(pl.Series(cuts), side="left")) for run in runs]
    with ThreadPoolExecutor(1) as reader:
        yield from filter(len, map_ahead(reader, piece, zip(*bounds, strict=True), 1))
