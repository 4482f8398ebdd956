"""Batches of posts as one table: deletions applied, and one row for each event and id."""

from collections.abc import Sequence

import polars as pl

from hearsay.posts.matching import matching
from hearsay.posts.table import KEY, LABELS, REFERENCES, SCHEMA, conform
from hearsay.sources.ledger import LISTED_PROBLEMS, Ledger, ReadOptions, counted, quoted
from hearsay.sources.values.ids import FORWARDED, checksums

# Counts of followers and the like drift between two downloads of one post, and that is no conflict.
_CONTENT = ("time", "text", *REFERENCES, *LABELS)
_EDITED = ("text", "links")  # which an edit may empty
_OPENING = 20  # characters
_SHARED_IDS = "Different posts have the same id, and were kept under longer ones. --column id=HEADER names a better id."


def merge(batches: Sequence[pl.DataFrame], ledger: Ledger) -> pl.DataFrame:
    """The posts in order of arrival, with only the columns that some batch has."""
    if not batches:
        return pl.DataFrame(schema=SCHEMA)
    posts = revised(stack(batches), ledger)
    if "made" in posts.columns:
        posts = _number_equal_rows(posts)
    if posts["id"].hash().n_unique() < len(posts):
        posts = _one_of_each(_told_apart(posts, ledger), ledger)
    if "repost_of" in posts.columns and posts["repost_of"].str.starts_with(FORWARDED).any():
        posts = _with_forwards_linked(posts)
    return _selected(corrected(posts, ledger), ledger)


def stack(batches: Sequence[pl.DataFrame]) -> pl.DataFrame:
    if len(batches) == 1:
        return batches[0]
    posts = pl.concat(batches, how="diagonal_relaxed")
    return posts.with_columns(pl.col("context").fill_null(False)) if "context" in posts.columns else posts


def without_duplicates(posts: pl.DataFrame) -> pl.DataFrame:
    """One row for each event and id: the latest version, as in a reading. The order of the rows has no part in it."""
    return merge([posts], Ledger(ReadOptions()))


def in_order(posts: pl.DataFrame) -> pl.DataFrame:
    several_events = "event" in posts.columns and posts["event"].n_unique() > 1
    return posts.sort(["event", "time", "id"] if several_events else ["time", "id"])


def revised(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    kept = ledger.revisions.apply(posts)
    ledger.removed["deleted posts and reposts"] += counted(posts) - counted(kept)
    return kept


def corrected(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """A repost that has its original's words has the latest ones."""
    if not (ledger.corrections and {"repost_of", "text"} <= {*posts.columns}):
        return posts
    latest = pl.col("repost_of").replace_strict(ledger.corrections, default=pl.col("text"), return_dtype=pl.String)
    return posts.with_columns(text=pl.when(pl.col("text").is_not_null()).then(latest))


def _selected(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Words are matched first, so that a later reply to an earlier match is kept."""
    options, kept = ledger.options, posts
    if options.match is not None:
        kept = kept.filter(matching(kept, options.match))
    if options.since is not None:
        kept = kept.filter(pl.col("time") >= options.since)
    if options.until is not None:
        kept = kept.filter(pl.col("time") < options.until)
    ledger.removed["posts left out by --since, --until or --match"] += counted(posts) - counted(kept)
    return kept


def _number_equal_rows(posts: pl.DataFrame) -> pl.DataFrame:
    """Equal rows with no ids may be different posts, so each is kept. They are numbered by what else they hold."""
    made = pl.col("made").fill_null(False)
    rest = [name for name in SCHEMA if name in posts.columns and name not in ("id", "time")]
    place = pl.int_range(1, pl.len() + 1).over("id", order_by=[made, *rest] if rest else made)
    numbered = pl.when(made & (place > 1)).then(pl.format("{}-{}", "id", place)).otherwise("id")
    return posts.with_columns(id=numbered).drop("made")


def _with_forwards_linked(posts: pl.DataFrame) -> pl.DataFrame:
    words = [name for name in ("event", "text") if name in posts.columns]
    original = pl.col("id").filter(pl.col("repost_of").is_null()).first().over(words, order_by=["time", "id"])
    linked = pl.when(pl.col("repost_of").str.starts_with(FORWARDED)).then(original)
    return posts.with_columns(repost_of=pl.coalesce(linked, "repost_of"))


def _told_apart(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """A row with other words than the first with its id, and another time or author, is another post.

    An edit may have another time, and its author another name, so among versions all three must differ.
    """
    key = [name for name in KEY if name in posts.columns]
    read = posts.filter(~pl.col("context")) if "context" in posts.columns else posts
    said = [*key, *{"time", "author"} & {*posts.columns}]
    if "text" not in posts.columns or read["id"].n_unique() == len(read) or read.n_unique(key) == read.n_unique(said):
        return posts
    rows = conform(posts).select(*KEY, "time", "text", "author", "author_id", "context", "updated").with_row_index()
    rows = rows.filter(~pl.col("context")).filter(pl.len().over(key) > 1)
    time, text, author = (pl.col(name) != pl.col(name).first().over(key) for name in ("time", "text", "author"))
    author &= (pl.col("author_id") != pl.col("author_id").first().over(key)).fill_null(True)
    opening = pl.col("text").str.slice(0, _OPENING)  # a tool may cut a text short
    unlike = ~opening.str.starts_with(first := opening.first().over(key)) & ~first.str.starts_with(opening)
    unedited = pl.col("updated").is_null().all().over(key)
    apart = (time & text & author.fill_null(unedited)) | (unedited & unlike & (time | author))
    rows = rows.sort("time", "text", "author").filter(apart)
    if rows.is_empty():
        return posts
    ledger.notes.add(_SHARED_IDS)
    content = rows.select(pl.concat_str("author", "text", ignore_nulls=True)).to_series()
    ids = rows.select(pl.format("{}-{}-{}", "id", pl.col("time").dt.epoch("s"), checksums(content))).to_series()
    return posts.with_columns(posts["id"].clone().scatter(rows["index"], ids))


def _one_of_each(posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """The latest version wins, and of its copies the fullest. The others fill its blanks, but not its words.

    A post that was read beats one that came embedded.
    """
    key = [name for name in KEY if name in posts.columns]
    rest = [name for name in SCHEMA if name in posts.columns and name not in key]
    posts = posts.with_row_index("arrival")
    repeated = posts.select(pl.len().over(key) > 1).to_series()
    copies = posts.filter(repeated)
    if copies.is_empty():
        return posts.drop("arrival")
    read = ~pl.col("context") if "context" in rest else pl.col("id").is_not_null()
    newest = pl.col("updated").eq_missing(pl.col("updated").max().over(key)) if "updated" in rest else pl.lit(True)
    copies, latest = copies.with_columns(read=read, latest=newest), pl.col("latest")
    read, edited = pl.col("read"), ~latest.all()
    longest = [pl.col("text").str.len_chars()] if "text" in rest else []
    fullest = pl.sum_horizontal(pl.col(rest).is_not_null())
    differing = [pl.col(name).filter(read, latest).drop_nulls().n_unique() > 1 for name in _CONTENT if name in rest]
    values = {name: (pl.col(name).filter(latest) if name in _EDITED else pl.col(name)) for name in rest}
    values = {name: value.first(ignore_nulls=True) for name, value in values.items()}
    values["time"] = pl.when(edited).then(pl.col("time").min()).otherwise(values["time"])
    if "context" in rest:
        values["context"] = pl.col("context").all()
    chosen = (
        copies.sort(latest, read, *longest, fullest, *rest, descending=True, nulls_last=True)
        .group_by(key)
        .agg(
            pl.col("arrival").filter(read == read.any()).min(),
            conflict=pl.any_horizontal(differing),
            edited=edited,
            **values,
        )
    )
    ledger.duplicates += counted(copies) - counted(chosen)
    if "text" in rest:
        ledger.corrections.update(chosen.filter("edited").select("id", "text").iter_rows())
    for post in chosen.filter("conflict")["id"].sort().head(LISTED_PROBLEMS):
        ledger.report(None, f"the copies of post {quoted(post)} differ, and the fullest was kept")
    return pl.concat([posts.filter(~repeated), chosen.select(posts.columns)]).sort("arrival").drop("arrival")
