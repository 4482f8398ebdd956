"""Moments, and the count of posts over time."""

from collections.abc import Iterable
from datetime import datetime

import msgspec
import polars as pl

from hearsay.desk.store.database import Connection
from hearsay.desk.store.schema import SLOT
from hearsay.posts.table import spell_time
from hearsay.result import Moment


def add_moments(db: Connection, moments: Iterable[Moment]) -> None:
    for moment in moments:
        start, end = (int(datetime.fromisoformat(time).timestamp()) for time in (moment["start"], moment["end"]))
        lines = [(line["id"], line["copies"]) for line in moment["summary"]]
        row = start, moment["event"] or "", end, moment["count"], moment["reason"], lines
        db.run("INSERT OR IGNORE INTO moments VALUES (?, ?, ?, ?, ?, ?)", *row)


def moments(db: Connection, start: float, end: float, most: int) -> list[Moment]:
    """The latest of a period, in order of time. A line whose post has gone is left out."""
    lines = (
        "SELECT json_group_array(json_object('id', posts.id, 'text', coalesce(text, ''), 'copies', value ->> 1, "
        "'story', stories.id) ORDER BY key) FROM json_each(lines) "
        "CROSS JOIN posts ON posts.id = value ->> 0 AND posts.event = moments.event "
        "LEFT JOIN placements ON post = posts.number LEFT JOIN stories ON stories.number = story"
    )
    rows = db.run(
        f"SELECT event, start, end, count, reason, ({lines}) FROM moments "
        "WHERE start >= ? AND start <= ? ORDER BY start DESC LIMIT ?",
        *(start // SLOT * SLOT, end, most),
    )
    found: list[Moment] = [
        {
            "event": event or None,
            "start": spell_time(first),
            "end": spell_time(last),
            "count": count,
            "reason": reason,
            "summary": msgspec.json.decode(summary),
        }
        for event, first, last, count, reason, summary in rows
    ]
    return found[::-1]


def volume(db: Connection, start: float, end: float) -> pl.DataFrame:
    """As a detection's timeline: event, start, count and flagged."""
    flagged = f"SELECT end > slot * {SLOT} FROM moments WHERE event = volume.event AND start < (slot + 1) * {SLOT}"
    rows = db.value(
        f"SELECT json_group_array(json_array(nullif(event, ''), slot * {SLOT}, posts, "
        f"coalesce(({flagged} ORDER BY start DESC LIMIT 1), 0))) FROM volume WHERE slot >= ? AND slot <= ?",
        *(int(start // SLOT), int(end // SLOT)),
    )
    kinds = {"event": pl.String, "start": pl.Int64, "count": pl.Int64, "flagged": pl.Int64}
    return pl.DataFrame(msgspec.json.decode(rows), kinds, orient="row").with_columns(
        (pl.col("start") * 1_000_000).cast(pl.Datetime("us", "UTC")), pl.col("flagged").cast(pl.Boolean)
    )
