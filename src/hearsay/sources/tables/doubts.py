"""What a table's headers leave in doubt, and its first rows settle."""

import re
from collections.abc import Sequence

import polars as pl

from hearsay.sources.ledger import Ledger, NotPostsError, quoted
from hearsay.sources.tables.columns import Chosen, kinds_in, listed, spelling
from hearsay.zones import offset_of

SAMPLED_ROWS = 2000
_ZONED = r"^\d{10}(\d{3})*(\.\d+)?$|\d(Z| ?[+-]\d\d:?\d\d( \d{4})?| UTC| GMT)$"
_NO_WORDS = r"^(\d+|https?://\S+)$"
_PROSE = r"\p{L}{2}.* .*\p{L}.* \S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{6}"


def settle(chosen: Chosen, sample: pl.DataFrame, ledger: Ledger) -> Chosen:
    """`sample` has the first rows as text."""
    chosen = dict(chosen)
    if len(chosen["time"]) > 1:
        chosen["time"] = sorted(chosen["time"], key=lambda header: _doubt_of_time(sample[header]))
    if len(chosen.get("text", ())) > 1:
        chosen["text"] = sorted(chosen["text"], key=lambda header: has_no_words(sample[header]))
    if len(ids := chosen.get("id", [])) > 1:
        own, *others = chosen["id"] = sorted(ids, key=lambda header: _doubt_of_id(header, chosen, sample, ledger))
        shared = list(filter(_is_of_post, others))
        shared = [h for h in shared if "comment" in spelling(own) or spelling(own) in ("id", "cid")]
        if shared and "thread" not in chosen and not sample[own].equals(sample[shared[0]]):
            chosen["thread"] = shared[:1]
            if "comment" in spelling(own) or sample[shared[0]].drop_nulls().is_duplicated().any():
                return _of_comments(chosen, ledger)
    return chosen


def _is_of_post(header: str) -> bool:
    return bool({"post", "video"} & (kinds_in(spelling(header)) or set()))


def _of_comments(chosen: Chosen, ledger: Ledger) -> Chosen:
    """Each row is a comment, beside what a tool repeats of its post. The post's author did not write it."""
    for name in {"time", "text"} & {*chosen}:
        chosen[name] = sorted(chosen[name], key=lambda header: _is_of_post(header) and spelling(header) != "message")
    for name in {"author", "name", "author_id", "author_followers"} & {*chosen} - {*ledger.options.columns}:
        chosen[name] = [header for header in chosen[name] if not _is_of_post(header)]
    return {name: headers for name, headers in chosen.items() if headers}


def has_no_words(cells: pl.Series) -> bool:
    """A column named `comment` may hold a count, and one named `post` an address."""
    first = cells.head(SAMPLED_ROWS).drop_nulls()
    return first.dtype.is_numeric() or (
        first.dtype == pl.String and len(first) > 0 and first.str.contains(_NO_WORDS).all()
    )


def _doubt_of_time(cells: pl.Series) -> int:
    """An epoch, or a time with its zone, beats a local one."""
    times = cells.drop_nulls().head(20)
    return 0 if times.str.contains(_ZONED).any() or zone_in(cells.name) else 1 if times.str.contains(r"\d").any() else 2


def zone_in(header: str) -> str | None:
    """As in `created_utc`, `Date (GMT+2)` or `Time (CET)`."""
    if offset := re.search(r"(?i)(?:utc|gmt) ?([+-]\d\d?(?::?\d\d)?)?", header):
        return f"UTC{offset[1] or ''}"
    named = re.search(r"\(([A-Z]{3,4})\)$", header)
    return named[1] if named and offset_of(named[1], None, in_mail=False) is not None else None


def _doubt_of_id(header: str, chosen: Chosen, sample: pl.DataFrame, ledger: Ledger) -> tuple[bool, bool, bool]:
    """An id that different posts share is their thread's. One that replies name is an id, and row numbers are not."""
    rows = sample.filter(pl.col(header).is_not_null())
    ids, said = rows[header], rows.select(header, *chosen.get("text", chosen["time"])[:1])
    parents = rows[chosen["parent_id"][0]] if "parent_id" in chosen else ids
    numbers_rows = not ledger.live and len(ids) > 1 and ids.str.contains(r"^\d{1,6}$").all()
    return said.n_unique() > ids.n_unique(), not (parents.is_in(ids.implode()) & (parents != ids)).any(), numbers_rows


def missing_text(sample: pl.DataFrame, ignored: Sequence[str], ledger: Ledger) -> str | None:
    """Only a time is required, but a column of sentences that nobody reads is a mistake."""
    if ledger.options.columns.get("text") == "" or not ignored or sample.is_empty():
        return None
    cells = [sample[header].drop_nulls() for header in ignored if header in sample.columns]
    prose = [column for column in cells if column.str.contains(_PROSE).sum() * 3 > len(column)]
    if not (prose := [column for column in prose if not column.str.contains(r"^[\[{]|\d\d:\d\d").all()]):
        if worded := [column.name for column in cells if column.str.contains(r"\p{L}{2}").any()]:
            ledger.notes.add(f"No text column was recognised among {listed(worded)}. --column text=HEADER names one.")
        return None
    likely = max(prose, key=lambda column: column.str.len_bytes().sum()).name
    problem = (
        f"no text column was recognised, and {quoted(likely)} looks like one. "
        f"Name it with --column text={likely if likely.isidentifier() else quoted(likely)}"
    )
    if ledger.live:
        return problem
    raise NotPostsError(f"{ledger.where()}: {problem}, or pass --column text= to read only the times.")
