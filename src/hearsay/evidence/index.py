"""Entries made searchable by meaning and by words. It is stored as one Arrow file, which is mapped and not parsed."""

import logging
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from hearsay.encoders.encoder import WIDTH, Embeddings, Encoder
from hearsay.evidence.denials import affirmed, passages
from hearsay.evidence.entries import Entry
from hearsay.evidence.vectors import embed, fetch_multilingual
from hearsay.evidence.wording import spelt_out, stems
from hearsay.folder import replacing

FORMAT = 3  # it rises whenever an entry would be read or indexed differently; an index of another format is made again
TERMS = 1 << 20  # stems are hashed, so that indexes need no common vocabulary

_QUICK = 5000  # texts that are embedded before anyone wonders why
_DECODER = msgspec.msgpack.Decoder(Entry)


class Passage(NamedTuple):
    """A fact-check has one, and a statement has one for each thing that it says."""

    entry: Entry
    said: str  # the publisher's words
    claim: str  # what they are about, without any denial
    language: str | None  # None if no model reads it


class Index:
    """A row for each passage. `text` is what was embedded."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.table = table
        self.vectors: Embeddings = table["vector"].to_numpy().reshape(-1, WIDTH)
        self._entries = table["entry"].forward_fill()

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def holders(self) -> sparse.csr_array:
        """For each term, the passages that have it."""
        ends = np.concatenate([[0], self.table["terms"].list.len().cum_sum().to_numpy()]).astype(np.int32)
        terms = self.table["terms"].explode().drop_nulls().to_numpy()
        return sparse.csr_array((np.ones(len(terms), np.float32), terms, ends), shape=(len(self), TERMS)).T.tocsr()

    @cached_property
    def by_thread(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, threads in self.table.with_row_index().drop_nulls("threads").select("index", "threads").iter_rows():
            for thread in threads:
                rows.setdefault(thread, []).append(row)
        return rows

    def of_other_events(self, event: str | None) -> NDArray[np.bool_]:
        events = self.table["event"]
        return (events.is_not_null() & events.ne_missing(event)).to_numpy()

    def passages(self, rows: list[int]) -> list[Passage]:
        columns = (self.table[name].gather(rows).to_list() for name in Passage._fields[1:])
        return list(map(Passage, map(_DECODER.decode, self._entries.gather(rows).to_list()), *columns))


@dataclass(frozen=True)
class Saved:
    """`source` stands for the content that was indexed, and `notes` say what could not be used of it."""

    index: Index
    source: str
    notes: list[str]


def term(stem: str) -> int:
    return zlib.crc32(stem.encode()) % TERMS


def build_index(entries: Sequence[Entry], encoder: Encoder, earlier: Index | None = None) -> Index:
    """Only the texts that `earlier` lacks are embedded."""
    parts = [[entry.claim] if entry.claim else passages(entry.wording) for entry in entries]
    owners = [(entry, place == 0) for entry, said in zip(entries, parts, strict=True) for place in range(len(said))]
    said = spelt_out(list(chain.from_iterable(parts)))
    claims = [words if entry.claim else affirmed(words) for (entry, _), words in zip(owners, said, strict=True)]
    titles = spelt_out([entry.title or "" if entry.claim else "" for entry, _ in owners])
    texts = [f"{claim} {title}".strip() for claim, title in zip(claims, titles, strict=True)]
    columns = {
        "entry": pl.Series(
            [msgspec.msgpack.encode(entry) if first else None for entry, first in owners], dtype=pl.Binary
        ),
        "event": pl.Series([entry.event for entry, _ in owners], dtype=pl.String),
        "threads": pl.Series([list(entry.threads) or None for entry, _ in owners], dtype=pl.List(pl.String)),
        "said": pl.Series(said, dtype=pl.String),
        "claim": pl.Series(claims, dtype=pl.String),
        "text": pl.Series(texts, dtype=pl.String),
        "terms": pl.Series([list({*map(term, own)}) for own in stems(texts).to_list()], dtype=pl.List(pl.Int32)),
    }
    return Index(pl.DataFrame(columns | _vectors(texts, encoder, earlier)))


def save_index(path: Path, saved: Saved) -> None:
    """A folder that cannot be written to costs only time."""
    about = msgspec.json.encode([FORMAT, Encoder.name, saved.source, saved.notes])
    table = saved.index.table.with_columns(about=pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(about)))
    with suppress(OSError), replacing(path) as draft:
        table.rechunk().write_ipc(draft, record_batch_size=len(table))


def load_index(path: Path) -> Saved | None:
    """None if there is none that this release can use."""
    try:
        table = pl.read_ipc(path)
        found, encoder, source, notes = msgspec.json.decode(table["about"][0])
        return Saved(Index(table.drop("about")), source, notes) if (found, encoder) == (FORMAT, Encoder.name) else None
    except (OSError, ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None


def _vectors(texts: list[str], encoder: Encoder, earlier: Index | None) -> dict[str, pl.Series]:
    vectors, spoken = np.empty((len(texts), WIDTH), np.float32), np.empty(len(texts), object)
    kept = earlier.table.select("text", "language").iter_rows() if earlier else ()
    had = {text: row for row, (text, was_read) in enumerate(kept) if was_read}
    rows = np.array([had.get(text, -1) for text in texts], int)
    if earlier:
        vectors[rows >= 0] = earlier.vectors[rows[rows >= 0]]
        spoken[rows >= 0] = earlier.table["language"].gather(rows[rows >= 0]).to_list()
    if new := [texts[row] for row in np.flatnonzero(rows < 0)]:
        if len(new) > _QUICK:
            logging.getLogger("hearsay.evidence").warning(
                f"Indexing {len(new):,} texts of evidence. This is done once."
            )
        fetch_multilingual(texts, encoder)
        vectors[rows < 0], spoken[rows < 0] = embed(new, encoder)
    return {
        "vector": pl.Series(vectors, dtype=pl.Array(pl.Float32, WIDTH)),
        "language": pl.Series(spoken.tolist(), dtype=pl.String),
    }
