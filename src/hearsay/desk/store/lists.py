"""Reading stories. The lists of the present go by indexes, so they cost no more as the store grows."""

import math
from collections.abc import Sequence
from typing import Any

import msgspec

from hearsay.desk.store import stories
from hearsay.desk.store.database import Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.durations import DAY, HOUR
from hearsay.errors import InputError
from hearsay.posts.table import spell_time
from hearsay.result import Place

FEW = 2_000  # stories; fewer are found by their time and sorted, and more are met soon enough by priority
HOTTEST = 200
MATCHED, SURE_MATCH = 4, 0.9  # a report has at most so many stories that nobody has reviewed, and only sure ones
LEAST_GROWTH = 3  # posts in the last hour
OPEN = "status IN ('new', 'checking', 'unverified')"
VERDICTS = {"true": "likely_true", "false": "likely_false", "unverified": "unverified", "not_rumour": "not_rumour"}
# ?1 is the present slot, and ?2 the slots in an hour.
_LAST_HOUR = "(SELECT total(posts) FROM spread WHERE story = number AND slot > ?1 - ?2 AND slot <= ?1)"
_HOUR_BEFORE = "(SELECT total(posts) FROM spread WHERE story = number AND slot > ?1 - 2 * ?2 AND slot <= ?1 - ?2)"
_WORTH_SHOWING = "status NOT IN ('ignored', 'not_rumour')"
_BY_PRIORITY = "ORDER BY priority DESC, posts DESC, number"
_DECIDED = {"true": "true", "false": "false", "unverified": "unverified", "not_rumour": "no rumour"}


class NoSuchStory(InputError):
    pass


def find(db: Connection, story: str, event: str | None = None) -> int:
    """The story that an id now stands for, after any merges."""
    found = db.column("SELECT number FROM stories WHERE id = ?1 AND (?2 IS NULL OR event = ?2)", story, event)
    if not found:
        raise NoSuchStory(f"There is no story {story[:100]!r}. Its posts may have been deleted.")
    if len(found) > 1:
        raise InputError(f"Several events have a story {story[:100]!r}. Name one, as in ?event=flood.")
    return stories.survivor(db, found[0])


def present(db: Connection) -> float:
    """The time at which "the last hour" ends: now, unless the posts are an archive."""
    now = db.now()
    latest = db.value("SELECT max(slot) FROM volume WHERE slot <= ?", int(now // SLOT))
    return now if latest is None or now - latest * SLOT < DAY else (latest + 1) * SLOT - 1


def read(db: Connection, numbers: Sequence[int]) -> list[Row]:
    """These stories, in this order: as in a result but for `threads`, and with what the desk adds."""
    last = int(present(db) // SLOT)
    rows = db.rows(
        f"SELECT stories.*, body, {_LAST_HOUR} AS last_hour, {_HOUR_BEFORE} AS hour_before, ("
        "SELECT json_array(who, time) FROM log WHERE story = stories.number AND +action = 'status' AND undone IS NULL "
        "ORDER BY log.number DESC LIMIT 1) AS decision "
        "FROM json_each(?3) CROSS JOIN stories ON number = value JOIN descriptions ON story = number ORDER BY key",
        *(last, HOUR // SLOT, list(numbers)),
    )
    return [_story(row) for row in rows]


def with_threads(db: Connection, story: Row) -> Row:
    threads = "SELECT DISTINCT thread FROM placements WHERE story = ? ORDER BY time, thread"
    return story | {
        "threads": msgspec.json.decode(db.value(f"SELECT json_group_array(thread) FROM ({threads})", story["number"])),
        "merged": db.column("SELECT id FROM stories WHERE merged_into = ?", story["number"]),
    }


def by_priority(db: Connection, most: int, skipped: int = 0, status: str | None = None) -> list[int]:
    """A story in the log is listed under its status even when its posts have gone."""
    if status in (None, "new"):
        return _numbers(
            db, "posts > 0 AND status = coalesce(?, status)", [status], most, skipped, "stories_by_priority"
        )
    return _numbers(db, "pinned AND merged_into IS NULL AND status = ?", [status], most, skipped, "stories_in_log")


def at_place(db: Connection, place: str, most: int, skipped: int = 0, status: str | None = None) -> list[int]:
    """By priority, of the latest stories that have this `place_key`."""
    latest = f"SELECT story FROM places WHERE place = ? ORDER BY story DESC LIMIT {5 * FEW}"
    where = f"number IN ({latest}) AND posts > 0 AND status = coalesce(?, status)"
    return db.column(
        f"SELECT number FROM stories WHERE {where} {_BY_PRIORITY} LIMIT ? OFFSET ?", place, status, most, skipped
    )


def places(db: Connection, start: float = 0, end: float = math.inf) -> list[list[Place]]:
    """Those of each of the liveliest stories of a period, but for the ignored and the false."""
    lively = (
        "SELECT number FROM stories INDEXED BY stories_by_heat WHERE posts > 0 AND last_seen >= ? AND first_seen <= ? "
        "AND status NOT IN ('ignored', 'false') AND (verdict != 'likely_false' OR status = 'true') "
        f"ORDER BY heat DESC LIMIT {FEW}"
    )
    found = db.column(f"SELECT body -> 'places' FROM ({lively}) JOIN descriptions ON story = number", start, end)
    return [msgspec.json.decode(each) for each in found if each]


def new(db: Connection, since: float, most: int, skipped: int = 0) -> list[int]:
    return _since(db, "created > ? AND status = 'new'", "stories_by_creation", since, most, skipped)


def disputed(db: Connection, since: float, most: int, skipped: int = 0) -> list[int]:
    return _since(db, "disputed > ?", "stories_by_dispute", since, most, skipped)


def growing(db: Connection, since: float, most: int, skipped: int = 0) -> list[int]:
    """More posts in the last hour than in the hour before, some of them since a time, the fastest first."""
    last = int(present(db) // SLOT)
    latest = "SELECT post FROM placements WHERE story = hot.number ORDER BY time DESC LIMIT 1"
    return db.column(
        f"SELECT number FROM (SELECT * FROM stories WHERE posts > 0 ORDER BY heat DESC LIMIT {HOTTEST}) AS hot "
        f"WHERE {_WORTH_SHOWING} AND {_LAST_HOUR} > max({LEAST_GROWTH - 1}, {_HOUR_BEFORE}) "
        f"AND (SELECT stored FROM posts WHERE number = ({latest})) > ?3 ORDER BY heat DESC LIMIT ?4 OFFSET ?5",
        *(last, HOUR // SLOT, since, most, skipped),
    )


def in_hand(db: Connection, since: float, most: int, skipped: int = 0) -> list[int]:
    """What one shift hands to the next, however old."""
    where = f"pinned AND merged_into IS NULL AND {OPEN} AND (status != 'new' OR owner IS NOT NULL)"
    return _numbers(db, where, [], most, skipped, "stories_in_log")


def unchecked(db: Connection, start: float, end: float, most: int) -> list[int]:
    """The disputed or alerted stories of a period that nothing settles and nobody has taken up."""
    where = (
        "posts > 0 AND status = 'new' AND owner IS NULL AND verdict IN ('undecided', 'unverified') AND last_seen >= ? "
        "AND first_seen <= ? AND (disputed AND posts > 1 OR number IN (SELECT story FROM alerts))"
    )
    return _numbers(db, where, [start, end], most, 0, "stories_by_priority")


def largest(db: Connection, start: float, end: float, most: int) -> list[int]:
    """Of those that began in a period. One that grew mostly after it has a headline from a later time."""
    began = (
        "SELECT number, posts AS size FROM stories "
        "WHERE posts > 2 AND status != 'ignored' AND first_seen BETWEEN ?1 AND ?2"
    )
    by_then = f"SELECT total(posts) FROM spread WHERE story = number AND slot <= ?2 / {SLOT}"
    chosen = f"SELECT number FROM ({began} ORDER BY posts DESC LIMIT 10 * ?3) WHERE 2 * ({by_then}) > size"
    return db.column(f"{chosen} ORDER BY size DESC LIMIT ?3", start, end, most)


def settled(db: Connection, start: float, end: float) -> list[int]:
    """Those that people found true or false, and then the largest that evidence did, if they belong to a period."""
    decided = "SELECT 1 FROM log WHERE story = stories.number AND +action = 'status' AND time BETWEEN ?1 AND ?2"
    posted = "last_seen >= ?1 AND first_seen <= ?2"
    sure = f"(SELECT body ->> '$.checks[0].match' FROM descriptions WHERE story = number) >= {SURE_MATCH}"
    return db.column(
        "SELECT number FROM stories WHERE pinned AND merged_into IS NULL AND status IN ('true', 'false') "
        f"AND ({posted} OR EXISTS ({decided})) ORDER BY status, posts DESC",
        *(start, end),
    ) + db.column(
        "SELECT number FROM stories WHERE verdict != 'undecided' AND verdict IN ('likely_true', 'likely_false') "
        f"AND status IN ('new', 'checking') AND posts > 1 AND {posted} AND {sure} ORDER BY posts DESC LIMIT {MATCHED}",
        *(start, end),
    )


def quoting(db: Connection, check: str, most: int) -> list[int]:
    """The largest stories that have this check."""
    joined = "SELECT story FROM quotes JOIN stories ON number = story WHERE quotes.id = ?"
    return db.column(f"{joined} ORDER BY posts DESC LIMIT ?", check, most)


def of_entries(db: Connection, entries: list[Row]) -> dict[int, Row]:
    """The story that each entry of the log is now about, by the one that it names."""
    now = {story: stories.survivor(db, story) for story in {entry["story"] for entry in entries} - {None}}
    found = {story["number"]: story for story in read(db, sorted(set(now.values())))}
    return {story: found[later] for story, later in now.items() if later in found}


def repeats(db: Connection, story: int, after: float, until: float) -> int:
    """Its posts of that period, but for those that deny, question, or are replies that only comment."""
    return db.value(
        "SELECT count(*) FROM placements WHERE story = ? AND time > ? AND time <= ? AND (stance IS NULL "
        "OR stance = 'support' OR stance = 'comment' "
        "AND (SELECT fields ->> 'parent_id' FROM posts WHERE number = post) IS NULL)",
        *(story, after, until),
    )


def _since(db: Connection, condition: str, index: str, since: float, most: int, skipped: int) -> list[int]:
    counted = f"SELECT count(*) FROM (SELECT 1 FROM stories INDEXED BY {index} WHERE posts > 0 AND {condition} LIMIT ?)"
    index = index if db.value(counted, since, FEW) < FEW else "stories_by_priority"
    where = f"posts > 0 AND {condition} AND {_WORTH_SHOWING}"
    return _numbers(db, where, [since], most, skipped, index)


def _numbers(db: Connection, where: str, values: list[Any], most: int, skipped: int, index: str) -> list[int]:
    sql = f"SELECT number FROM stories INDEXED BY {index} WHERE {where} {_BY_PRIORITY} LIMIT ? OFFSET ?"
    return db.column(sql, *values, most, skipped)


def _story(row: Row) -> Row:
    """The desk's own decision is the verdict from the moment that it is made."""
    body = msgspec.json.decode(row["body"])
    who, when = msgspec.json.decode(row["decision"] or "[null, null]")
    story = {"id": row["id"], "event": row["event"] or None, "basis": None, "checks": [], "places": [], **body}
    story |= {name: row[name] for name in ("number", "status", "owner", "note", "claim", "denials", "questions")}
    story |= {name: int(row[name]) for name in ("last_hour", "hour_before")}
    story |= {name: spell_time(row[name] or 0) for name in ("first_seen", "last_seen")}
    story |= {"reach": row["posts"], "headline": row["claim"] or body["headline"], "priority": row["priority"]}
    story |= {"decided_by": who, "decided": None if when is None else spell_time(int(when))}
    if row["status"] in VERDICTS:
        reason = f"Marked {_DECIDED[row['status']]} by {who}."
        story |= {"verdict": VERDICTS[row["status"]], "basis": "desk", "reason": reason}
    return story
