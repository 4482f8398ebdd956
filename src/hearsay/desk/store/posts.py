"""Posts in the store: taking a source's batch, with its edits and deletions, and forgetting old ones."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import msgspec
import polars as pl

from hearsay.desk.store import search, stories
from hearsay.desk.store.database import AMONG, Connection, as_json
from hearsay.posts.reposts import originals
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import KEY, LABELS, REFERENCES, SCHEMA, conform
from hearsay.sources import Batch, without_duplicates

TIP_LINE = "POST /api/posts"  # the source whose posts may name any author
UNCONFIRMED = " (unconfirmed)"
SHOWN_AUTHOR = f"(fields ->> 'author') || iif(source = '{TIP_LINE}', '{UNCONFIRMED}', '')"
REVISIONS_KEPT = 1_000_000
FORGOTTEN_AT_ONCE = 1_000

_OWN_COLUMNS = ("event", "id", "time", "repost_of", "author_id", "context", "text")
_FIELDS = [name for name in SCHEMA if name not in (*_OWN_COLUMNS, *LABELS)]
_STORED = {name: pl.Int64() if kind.is_temporal() else kind for name, kind in SCHEMA.items() if name not in LABELS}


def add(db: Connection, source: str, batch: Batch) -> int:
    """Store a batch with its cursor. Returns how many of its posts are new."""
    revisions = _revisions_for(db, batch)
    if batch.revisions:
        _revise(db, revisions, batch.revisions)
    posts = conform(revisions.apply(batch.posts).drop(LABELS))
    held = load(db, f"id {AMONG}", posts["id"].to_list()).join(posts, KEY, "semi", nulls_equal=True)
    new = posts.join(held, KEY, "anti", nulls_equal=True, maintain_order="left")
    numbers = db.column(
        f"INSERT INTO posts ({', '.join(_OWN_COLUMNS)}, fields, source, stored) "
        f"SELECT {', '.join(f'value ->> {place}' for place in range(8))}, ?, ? FROM json_each(?) RETURNING number",
        *(source, db.now(), _as_rows(new)),
    )
    _take_in(db, sorted(numbers), new)
    if len(held):
        _edit(db, source, held, posts.join(held, KEY, "semi", nulls_equal=True))
    problem = next((problem["reason"] for problem in batch.tally["problems"]), None)
    db.run(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "cursor = coalesce(excluded.cursor, cursor), posts = posts + excluded.posts, "
        "rejected = rejected + excluded.rejected, problem = coalesce(excluded.problem, problem), "
        "latest = coalesce(excluded.latest, latest)",
        *(source, None if batch.cursor is None else as_json(batch.cursor), len(new), batch.tally["rejected"]),
        *(problem, db.now() if len(new) else None),
    )
    return len(new)


def cursors(db: Connection) -> dict[str, Any]:
    return {name: msgspec.json.decode(cursor or "null") for name, cursor in db.run("SELECT name, cursor FROM sources")}


def collected(db: Connection) -> Iterable[Any]:
    """What the collectors need to know of each post, to follow its replies, edits and deletion."""
    return db.run("SELECT id, fields ->> 'updated', author_id, context FROM posts WHERE source != ?", TIP_LINE)


def load(db: Connection, where: str, *values: Any) -> pl.DataFrame:
    """The posts table of the rows that meet a condition, with each one's `number` and `source`."""
    own = ", ".join(
        f"'{name}', {name}" for name in ("number", "source", "id", "time", "repost_of", "author_id", "text")
    )
    objects = db.value(
        f"SELECT group_concat(json_patch(fields, json_object({own}, 'event', nullif(event, ''), "
        f"'context', json(iif(context, 'true', 'false')))), char(10)) FROM (SELECT * FROM posts WHERE {where})",
        *values,
    )
    kinds = pl.Schema({"number": pl.Int64(), "source": pl.String(), **_STORED})
    rows = pl.read_ndjson(objects.encode(), schema=kinds) if objects else kinds.to_frame()
    return conform(rows.with_columns(pl.col("time") * 1_000_000)).hstack(rows.select("number", "source"))


def load_placed(db: Connection, where: str, *values: Any) -> pl.DataFrame:
    """The posts whose placements meet a condition, and the first of their threads, as `load` gives them.

    Each has its `stance`, and where it was placed: `in_thread` and `in_story`, a story's id.
    """
    firsts = (
        "SELECT post FROM placements JOIN stories ON stories.number = story "
        "WHERE placements.thread = threads.thread AND stories.event = threads.event ORDER BY time, post LIMIT 1"
    )
    rows = db.value(
        f"WITH chosen AS MATERIALIZED (SELECT * FROM placements WHERE {where}), "
        "threads AS (SELECT DISTINCT thread, event FROM chosen CROSS JOIN stories ON number = story), "
        f"wanted AS (SELECT post FROM chosen UNION SELECT ({firsts}) FROM threads "
        "UNION SELECT number FROM threads CROSS JOIN posts ON id = thread AND posts.event = threads.event) "
        "SELECT json_group_array(json_array(post, thread, id, stance)) "
        "FROM wanted CROSS JOIN placements USING (post) CROSS JOIN stories ON number = story",
        *values,
    )
    kinds = {"number": pl.Int64, "in_thread": pl.String, "in_story": pl.String, "stance": pl.String}
    placed = pl.DataFrame(msgspec.json.decode(rows), kinds, orient="row")
    posts = load(db, f"number {AMONG}", placed["number"].to_list()).drop("stance").join(placed, "number")
    # The posts between a reply and the first of its thread may not be among these.
    return posts.with_columns(thread=pl.when(pl.col("parent_id").is_not_null()).then("in_thread").otherwise("thread"))


def withdrawn_coordinates(db: Connection, posts: pl.DataFrame) -> Revisions:
    """Of these posts and their accounts. Stories in memory would otherwise keep those of an earlier copy."""
    keys = [*posts["id"], *posts["author_id"].drop_nulls().unique()]
    said = db.run(f"SELECT key, value FROM revisions WHERE kind = 'places' AND key {AMONG}", keys)
    return msgspec.convert({"places": {key: msgspec.json.decode(value) for key, value in said}}, Revisions)


def forget(db: Connection, before: float) -> int:
    """Some of the posts stored before a time. A story in the log keeps the one post that states its claim."""
    done = db.recall("forgotten", 0)
    oldest = db.run("SELECT number, stored FROM posts WHERE number > ? LIMIT ?", done, FORGOTTEN_AT_ONCE).fetchall()
    if not (numbers := [number for number, stored in oldest if stored < before]):
        return 0
    decided = db.column(
        f"SELECT DISTINCT story FROM placements JOIN stories ON number = story WHERE pinned AND post {AMONG}", numbers
    )
    _delete(db, sorted(set(numbers) - {stories.headline_post(db, story) for story in decided}))
    db.remember("forgotten", numbers[-1])
    return len(numbers)


def _as_rows(posts: pl.DataFrame) -> list[tuple[Any, ...]]:
    fields = posts.select(pl.col(_FIELDS).to_physical()).iter_rows(named=True)
    own = posts.with_columns(pl.col("event").fill_null(""), pl.col("time").dt.epoch("s")).select(_OWN_COLUMNS)
    return [
        (*row, as_json({name: value for name, value in rest.items() if value is not None}))
        for row, rest in zip(own.iter_rows(), fields, strict=True)
    ]


def _take_in(db: Connection, numbers: list[int], posts: pl.DataFrame) -> None:
    search.index(db, zip(numbers, posts["text"], posts["author"], strict=True))
    db.run("INSERT INTO waiting (post) SELECT value FROM json_each(?)", numbers)


def _edit(db: Connection, source: str, held: pl.DataFrame, again: pl.DataFrame) -> None:
    """Posts that came again. The tip line never alters a collected post, and a collected one replaces a tip."""
    tips = held.filter(pl.col("source") == TIP_LINE)
    if source == TIP_LINE:
        held, again = tips, again.join(tips, KEY, "semi", nulls_equal=True)
    elif len(tips):
        db.run(f"UPDATE posts SET source = ? WHERE number {AMONG}", source, tips["number"].to_list())
    edited = again.join(held, [*KEY, "text"], "anti", nulls_equal=True)["id"].to_list()
    held = pl.concat([held, load(db, f"repost_of {AMONG}", edited)]).unique("number")
    believed = held if source == TIP_LINE else held.join(tips, "number", "anti")
    latest = without_duplicates(pl.concat([conform(believed), again]))
    latest = latest.join(held.select(*KEY, "number"), KEY, nulls_equal=True).sort("number")
    changed = conform(latest).hstack(latest.select("number")).join(held, SCHEMA.names(), "anti", nulls_equal=True)
    for number, (_, _, _, *row) in zip(changed["number"], _as_rows(changed), strict=True):
        db.run(
            "UPDATE posts SET repost_of = ?, author_id = ?, context = ?, text = ?, fields = ? WHERE number = ?",
            *(*row, number),
        )
    reworded = changed.join(held, ["number", "text", *REFERENCES], "anti", nulls_equal=True)
    _take_in(db, reworded["number"].to_list(), reworded)
    stories.mark_stale(db, db.column(f"SELECT story FROM placements WHERE post {AMONG}", reworded["number"].to_list()))


def _revisions_for(db: Connection, batch: Batch) -> Revisions:
    """What was said before of the batch's posts and accounts, and then what it says itself."""
    named = batch.posts.select("id", "author_id", *REFERENCES).unpivot()["value"].drop_nulls().unique().to_list()
    keys = [*named, *chain(*msgspec.structs.astuple(batch.revisions)), *batch.revisions.first_ids.values()]
    first_ids = f"SELECT value ->> '$' FROM revisions WHERE kind = 'first_ids' AND key {AMONG}"
    earlier: dict[str, dict[str, Any]] = {}
    for kind, key, value in db.run(
        f"SELECT kind, key, value FROM revisions WHERE key {AMONG} OR key IN ({first_ids})", keys, keys
    ):
        earlier.setdefault(kind, {})[key] = msgspec.json.decode(value)
    revisions = msgspec.convert(earlier, Revisions)
    revisions.update(batch.revisions)
    return revisions


def _revise(db: Connection, revisions: Revisions, latest: Revisions) -> None:
    ids = [*chain(latest.posts, latest.places, latest.first_ids)]
    ids += [revisions.first_ids[name] for name in ids if name in revisions.first_ids]
    accounts = [*latest.accounts, *latest.places]
    by_account = f"SELECT id FROM posts WHERE author_id {AMONG}"
    ids += db.column(by_account, accounts)
    held = load(db, f"id {AMONG} OR repost_of {AMONG}", ids, ids)
    gone = held.filter(revisions.removes(held))
    for post in gone.filter(pl.col("author_id").is_in(accounts))["id"]:
        revisions.record("posts", post)  # so that later reposts of it are left out
    if len(gone):
        _delete(db, [*gone["number"], *_bare_reposts(db, gone)])
    if latest.places:
        unplaced = revisions.apply(held).filter(pl.col("lat").is_null())["number"].to_list()
        db.run(f"UPDATE posts SET fields = json_remove(fields, '$.lat', '$.lon') WHERE number {AMONG}", unplaced)
        stories.withdraw_coordinates(db, unplaced)
        db.run("INSERT INTO waiting (post) SELECT value FROM json_each(?)", unplaced)
        db.has_deleted = True
    rows = [
        (kind, key, as_json(value))
        for kind, known in msgspec.structs.asdict(revisions).items()
        for key, value in known.items()
    ]
    db.run("REPLACE INTO revisions SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)", rows)
    db.run("DELETE FROM revisions WHERE rowid <= (SELECT max(rowid) FROM revisions) - ?", REVISIONS_KEPT)


def _bare_reposts(db: Connection, gone: pl.DataFrame) -> list[int]:
    """Those that repeat these posts as "RT @name:", with no id. They are in their threads, or in none yet."""
    threads = f"SELECT thread FROM placements WHERE post {AMONG}"
    near = load(
        db,
        f"number IN (SELECT post FROM placements WHERE thread IN ({threads}) UNION SELECT post FROM waiting) "
        "AND repost_of IS NULL AND instr(text, 'RT @')",
        gone["number"].to_list(),
    )
    reposts = originals(pl.concat([gone, near]).unique("number"))
    deleted = gone.join(reposts, "number", "anti").select("event", original="id")
    return reposts.join(deleted, ["event", "original"], "semi", nulls_equal=True)["number"].to_list()


def _delete(db: Connection, numbers: list[int]) -> None:
    posts = db.rows(
        f"SELECT id, text, story FROM posts LEFT JOIN placements ON post = number WHERE number {AMONG}", numbers
    )
    db.run(f"INSERT INTO removed (event, id) SELECT event, id FROM posts WHERE number {AMONG}", numbers)
    db.run(f"DELETE FROM words WHERE rowid {AMONG}", numbers)
    db.run(f"DELETE FROM posts WHERE number {AMONG}", numbers)
    stories.withdraw(db, posts)
    db.has_deleted = True
