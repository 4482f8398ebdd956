"""A story's page, and a thread's."""

from datetime import datetime
from typing import Any

import numpy as np
import polars as pl
from starlette.responses import Response

from hearsay.desk.store import lists, log, posts, search
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.desk.web.visit import Visit
from hearsay.posts.table import spell_time
from hearsay.posts.threads import build_threads
from hearsay.report.bars import bars
from hearsay.report.trees import in_reading_order

THREADS = 20
DISPUTES = 12
THREAD_POSTS = 500
BARS = 96
_POST = f"posts.id, posts.time, text, {posts.SHOWN_AUTHOR} AS author, fields ->> 'url' AS url"


def show(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        number, skipped = visit.story(db), visit.number("offset")
        story = lists.read(db, [number])[0]
        event, decided = story["event"] or "", story["decided"]
        since = datetime.fromisoformat(decided).timestamp() if story["status"] == "false" else None
        related = f"SELECT number FROM stories WHERE id {AMONG} AND event = ? AND posts > 0 AND number != ?"
        return visit.page(
            "story_page.html",
            db,
            story=story,
            spread=_spread(db, number),
            repeats=None if since is None else lists.repeats(db, number, since, db.now()),
            disputes=_disputes(db, story),
            related=lists.read(db, db.column(related, story.get("related", []), event, number)),
            threads=_threads(db, number, event, visit.text("words"), skipped),
            most=THREADS,
            skipped=skipped,
            entries=log.of_story(db, number),
            seen=log.last_number(db),
        )


def show_thread(visit: Visit) -> Response:
    """The thread of a post, which may be an original that only its reposts show."""
    post, event = visit.given.get("id", ""), visit.text("event")
    with visit.desk.store.reading() as db:
        placed = (
            "SELECT thread FROM posts JOIN placements ON post = number WHERE (id = ?1 OR repost_of = ?1) AND event = ?2"
        )
        thread = db.value(f"{placed} ORDER BY id = ?1 DESC LIMIT 1", post, event) or post
        of_thread = "SELECT post FROM placements JOIN stories ON number = story WHERE thread = ?1 AND event = ?2"
        parent = "SELECT fields ->> 'parent_id' FROM posts WHERE id = ?3 AND event = ?2"
        asked = "SELECT number FROM posts WHERE id = ?3 AND event = ?2"
        above = f"SELECT number FROM posts WHERE event = ?2 AND id = ({parent})"
        where = f"post IN ({of_thread} ORDER BY time LIMIT {THREAD_POSTS}) OR post IN ({asked} UNION {above})"
        table = posts.load_placed(db, where, thread, event, post)
        if table.is_empty():
            raise lists.NoSuchStory("There is no such post. It was deleted, or has no story yet.")
        story = lists.read(db, [lists.find(db, table["in_story"][0], event)])[0]
        stances: Any = {"event": event or None, "stance": dict(table.select("id", "stance").iter_rows())}
        tree = in_reading_order(build_threads(table.with_columns(stance=pl.lit(None, pl.String))), [stances])
        total = db.value(f"SELECT count(*) FROM ({of_thread})", thread, event)
        mark = pl.when(pl.col("source") == posts.TIP_LINE).then(pl.lit(posts.UNCONFIRMED)).otherwise(pl.lit(""))
        tree = tree.with_columns(pl.col("author") + mark)
        shown = {"posts": tree.to_dicts(), "total": total, "loaded": len(table)}
        return visit.page("thread_page.html", db, story=story, **shown)


def _spread(db: Connection, story: int) -> Row | None:
    """Its posts as bars, from the first to the present."""
    rows = db.run("SELECT slot, posts FROM spread WHERE story = ? ORDER BY slot", story).fetchall()
    if not rows:
        return None
    slots, counts = np.array(rows).T
    last = int(max(slots[-1], lists.present(db) // SLOT))
    first = int(min(slots[0], last - 23))
    step = (last - first) // BARS + 1
    heights = np.bincount((slots - first) // step, counts, (last - first) // step + 1).astype(np.int64)
    period = {"start": spell_time(first * SLOT), "end": spell_time((last + 1) * SLOT)}
    return {"path": bars(heights), "bars": len(heights), "peak": max(1, heights.max()), "step": step * SLOT, **period}


def _disputes(db: Connection, story: Row) -> list[Row]:
    """Those that the model picked out, then the latest, each wording once and with the post that it answers."""
    latest = db.rows(
        f"SELECT {_POST}, stance FROM placements JOIN posts ON number = post WHERE story = ? "
        "AND stance IN ('deny', 'query') AND repost_of IS NULL AND text NOT LIKE 'RT @%' "
        "ORDER BY placements.time DESC LIMIT ?",
        *(story["number"], DISPUTES),
    )
    picked = [post for post in story["evidence"] if post["stance"] in ("deny", "query")]
    by_text = {post["text"]: post for post in [*picked, *map(_spelt, latest)]}
    disputes = sorted([*by_text.values()][:DISPUTES], key=lambda post: post["stance"])
    answered = (
        "SELECT above.text FROM posts JOIN posts AS above ON above.event = posts.event AND above.id = "
        "coalesce(posts.fields ->> 'parent_id', posts.fields ->> 'quote_of') WHERE posts.id = ? AND posts.event = ?"
    )
    author = f"SELECT {posts.SHOWN_AUTHOR} FROM posts WHERE id = ? AND event = ?"
    return [
        post | {"answers": db.value(answered, *key), "author": db.value(author, *key)}
        for post in disputes
        for key in [(post["id"], story["event"] or "")]
    ]


def _threads(db: Connection, story: int, event: str, words: str, skipped: int) -> list[Row]:
    """The largest first, each as its first post."""
    has_words = "EXISTS (SELECT 1 FROM words WHERE words MATCH ?3 AND rowid = number)" if words else "true"
    own = "SELECT number FROM posts WHERE id = thread AND event = ?2"
    rows = db.rows(
        f"SELECT thread, size, {_POST}, (SELECT stance FROM placements WHERE post = number) AS stance FROM ("
        "SELECT thread, count(*) AS size, post, min(time) AS began FROM placements WHERE story = ?1 GROUP BY thread) "
        f"CROSS JOIN posts ON number = coalesce(({own}), post) WHERE {has_words} "
        "ORDER BY size DESC, began LIMIT ?4 OFFSET ?5",
        *(story, event, words and search.as_query(words), THREADS + 1, skipped),
    )
    return list(map(_spelt, rows))


def _spelt(post: Row) -> Row:
    return post | {"time": spell_time(post["time"])}
