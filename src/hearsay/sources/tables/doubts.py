"""What a table's headers leave in doubt, and its first rows settle."""

import re
from collections.abc import Sequence

import polars as pl

from hearsay.errors import InputError
from hearsay.sources.ledger import Ledger, NotPostsError, quoted
from hearsay.sources.tables.columns import Chosen, is_posts_table, kinds_in, listed, spelling
from hearsay.sources.values.cells import as_text, blank_to_null
from hearsay.sources.values.times import EXCEL_EPOCH, instants
from hearsay.zones import zone_stated

SAMPLED_ROWS = 2000
_HOUR, _YEAR = 3600, 365 * 86_400
_ZONED = r"^\d{10}(\d{3})*(\.\d+)?$|\d(Z| ?[+-]\d\d:?\d\d( \d{4})?| UTC| GMT)$"
# Excel dates a bare clock in 1899.
_CLOCK_ONLY = r"^(?:1899-12-3\d[ T])?(\D{0,6}\d\d?(?:[:h]\d\d(?::\d\d(?:\.\d+)?)?|\.\d\d)\D{0,9}(?:[+-][\d:]+)?)$"
_DATE_ONLY = r"^([^:]*[^\d:.][^:]*?|\d+\.\d+\.\d+\.?|\d{8})(?:[ T]00:00:00)?$"
_DAYS = r"^(?:[345][0-9]{4}(?:[.,]0)?|0[.,][0-9]{3,})$"
_NO_WORDS = r"^(\d+|https?://\S+)$"
_PROSE = r"\p{L}{2}.* .*\p{L}.* \S|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{6}"


def settle(chosen: Chosen, cells: pl.DataFrame, ledger: Ledger) -> Chosen:
    """The headers that stand, best first. Those under `of_post` repeat a post in the rows of its comments."""
    doubted = {header for name in chosen for header in chosen[name] if len(chosen[name]) > 1 or name == "chat"}
    if not doubted and not any("comment" in _kinds(header) for found in chosen.values() for header in found):
        return chosen
    chosen, sample = dict(chosen), _sample(cells, [header for found in chosen.values() for header in found])
    chosen["text"] = sorted(chosen.get("text", []), key=lambda header: has_no_words(sample[header]))
    ids = chosen["id"] = sorted(chosen.get("id", []), key=lambda header: _doubt_of_id(header, chosen, sample, ledger))
    shared = [h for h in ids[1:] if _kinds(h) & {"post", "video"} and not sample[h].equals(sample[ids[0]])]
    comments = False
    if shared and "thread" not in chosen and ("comment" in _kinds(ids[0]) or spelling(ids[0]) in ("id", "cid")):
        chosen["thread"] = shared[:1]
        comments = "comment" in _kinds(ids[0]) or sample[shared[0]].drop_nulls().is_duplicated().any()
    chosen["of_post"] = _of_post(chosen, sample, ledger, comments=comments)
    if len(chosen["time"]) > 1:
        chosen["time"] = _times(chosen["time"], without_posts(sample.head(50), chosen), ledger)
    if "chat" in chosen and "chat" not in ledger.options.columns:
        numbered = ids and sample[ids[0]].str.contains(r"^(.*-)?\d{1,9}([.,]0)?$").all()
        repeated = ids and sample.n_unique([*{ids[0], chosen["chat"][0]}]) > sample[ids[0]].n_unique()
        chosen["chat"] = chosen["chat"][:1] if numbered and (repeated or not is_posts_table(chosen)) else []
    return {name: headers for name, headers in chosen.items() if headers}


def _sample(cells: pl.DataFrame, headers: Sequence[str]) -> pl.DataFrame:
    first = [as_text(cells[header].head(SAMPLED_ROWS)) for header in dict.fromkeys(headers) if header in cells.columns]
    return pl.DataFrame(first).select(blank_to_null(pl.all()))


def _kinds(header: str) -> frozenset[str]:
    return kinds_in(spelling(header)) or frozenset()


def _of_post(chosen: Chosen, sample: pl.DataFrame, ledger: Ledger, *, comments: bool) -> list[str]:
    """A comment has neither its post's words, nor its time, nor its author. Nor is an analyst's `comment` a text."""
    found = chosen.get("title", []) if comments else []
    for names in ({"time"}, {"text"}, {"url"}, {"author", "name", "author_id", "author_followers"}):
        headers = [header for name in chosen if name in names - {*ledger.options.columns} for header in chosen[name]]
        others = [h for h in headers if "comment" not in _kinds(h) and not sample[h].str.contains(_CLOCK_ONLY).any()]
        if names == {"text"} and others[:1] == headers[:1]:
            chosen["text"] = headers = [header for header in chosen["text"] if spelling(header) != "comment"]
        if not any("comment" in _kinds(header) for header in headers):
            others = [h for h in headers if comments and _kinds(h) & {"post", "video"} and spelling(h) != "message"]
        found = found + (others if others != headers or "author" in names else [])
    return found


def without_posts(cells: pl.DataFrame, chosen: Chosen) -> pl.DataFrame:
    """In a table of both, a row with no comment's id is the post itself."""
    is_post = cells[chosen["id"][0]].is_null() if len(chosen.get("id", ())) > 1 else pl.lit(False)
    return cells.with_columns(pl.when(is_post).then(cells[header]) for header in chosen.get("of_post", ()))


def _spelt_out(cells: pl.Series) -> pl.Series:
    """A spreadsheet may save a date as its count of days, and a clock as its share of one. An `hour` is a clock too."""
    days = cells.str.extract(_DAYS, 0).str.replace(",", ".").cast(pl.Float64)
    spelt = pl.from_epoch(((days - EXCEL_EPOCH) * 86_400).round().cast(pl.Int64)).dt.strftime("%F %T")
    return spelt.fill_null(cells.str.replace(r"^\d\d?$", "$0:00") if spelling(cells.name) == "hour" else cells)


def first_time(options: pl.DataFrame) -> pl.Series:
    """Each row's first date, with its first clock if a tool keeps that in another column."""
    dated = pl.coalesce(pl.when(~pl.all().str.contains(_CLOCK_ONLY)).then(pl.all()))
    joined = dated.str.extract(_DATE_ONLY) + " " + pl.coalesce(pl.all().str.extract(_CLOCK_ONLY))
    return pl.DataFrame(list(map(_spelt_out, options))).select(time=pl.coalesce(joined, dated, pl.first())).to_series()


def _times(headers: list[str], sample: pl.DataFrame, ledger: Ledger) -> list[str]:
    """Of one instant, the most exact spelling is best. Of two, the later is when the post was collected."""
    clocks = [header for header in headers if _spelt_out(sample[header]).str.contains(_CLOCK_ONLY).any()]
    spelt = {h: first_time(sample.select(h, *clocks)) for h in headers if h not in clocks}
    read = {header: instants(times, "UTC", Ledger(ledger.options)) for header, times in spelt.items()}
    undated = [header for header, (day, month) in read.items() if (day.fill_null(month) < 20 * _YEAR).all()]
    dated = [header for header in read if header not in undated]
    exact = {h: (not times.str.contains(_DATE_ONLY).all(), _is_zoned(h, times)) for h, times in spelt.items()}
    kept = dated[:1]
    for header in dated[1:]:
        gaps = [(theirs - ours).drop_nulls() for ours in read[kept[0]] for theirs in read[header]]
        gap = min(filter(len, gaps), key=lambda found: found.abs().sum() / len(found), default=pl.Series([0]))
        whole_zones = (gap.abs() < 15 * _HOUR) & ((gap + 60) % (_HOUR // 4) <= 120)
        same = whole_zones if exact[header][0] and exact[kept[0]][0] else gap.abs() < 38 * _HOUR
        if same.sum() * 10 > len(gap) * 7:
            kept = sorted([*kept, header], key=exact.__getitem__, reverse=True)
        elif "created" in _kinds(kept[0]) and spelt[header].n_unique() * 2 <= spelt[kept[0]].n_unique():
            continue  # the other is the day of an event, or the start of a week
        elif (gap < -_YEAR).sum() * 2 > len(gap) and not ledger.live:
            raise InputError(
                f"{ledger.where()}: {quoted(kept[0])} and {quoted(header)} are years apart, and either may be when "
                "the posts were written. Name that one with --column time=HEADER."
            )
        elif (gap < 0).sum() * 2 > len(gap):
            kept = [header]
    return kept + undated + clocks


def _is_zoned(header: str, times: pl.Series) -> bool:
    return bool(zone_in(header)) or times.str.contains(_ZONED).any()


def zone_in(header: str) -> str | None:
    """As in `created_utc`, `Date (GMT+2)`, `Time (CET)` or `Date (Europe/Paris)`."""
    if offset := re.search(r"(?i)(?:utc|gmt) ?([+-]\d\d?(?::?\d\d)?)?", header):
        return f"UTC{offset[1] or ''}"
    named = re.search(r"\(([A-Z]{2,4}T|[A-Z][a-z]+/[A-Z][\w/]+|MSK|WIB)\)$", header)
    return named[1] if named and (zone_stated(named[1]) or "/" not in named[1]) else None


def has_no_words(cells: pl.Series) -> bool:
    """A column named `comment` may hold a count, and one named `post` an address."""
    first = as_text(cells.head(SAMPLED_ROWS)).drop_nulls()
    return len(first) > 0 and first.str.contains(_NO_WORDS).all()


def _doubt_of_id(header: str, chosen: Chosen, sample: pl.DataFrame, ledger: Ledger) -> tuple[bool, bool, bool]:
    """An id that different posts share is their thread's. One that replies name is an id, and row numbers are not."""
    rows = sample.filter(pl.col(header).is_not_null())
    ids, said = rows[header], rows.select(header, *(chosen["text"] or chosen["time"])[:1])
    parents = rows[chosen["parent_id"][0]] if "parent_id" in chosen else ids
    numbers_rows = not ledger.live and len(ids) > 1 and ids.str.contains(r"^\d{1,6}$").all()
    return said.n_unique() > ids.n_unique(), not (parents.is_in(ids.implode()) & (parents != ids)).any(), numbers_rows


def missing_text(cells: pl.DataFrame, ignored: Sequence[str], ledger: Ledger) -> str | None:
    """Only a time is required, but a column of sentences that nobody reads is a mistake."""
    if ledger.options.columns.get("text") == "" or not ignored:
        return None
    sample = [column.drop_nulls() for column in _sample(cells, [h for h in ignored if not h.startswith(("^", "*"))])]
    prose = [column for column in sample if column.str.contains(_PROSE).sum() * 3 > len(column)]
    if not (prose := [column for column in prose if not column.str.contains(r"^[\[{]|\d\d:\d\d").all()]):
        if worded := [column.name for column in sample if column.str.contains(r"\p{L}{2}").any()]:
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
