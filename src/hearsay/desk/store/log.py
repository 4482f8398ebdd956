"""The log: all that people decide, with who and when. Any entry can be undone."""

from collections.abc import Collection, Mapping
from itertools import chain, count
from typing import Any

import msgspec

from hearsay.desk.store import search, stories
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.errors import InputError

STATUSES = ("new", "checking", "true", "false", "unverified", "not_rumour", "ignored")
SETTLED = ("true", "false", "not_rumour")
FIELDS = ("status", "owner", "note", "claim")
PROGRAM = "hearsay"  # in the log, for what no person did
LONGEST = {"owner": 100, "claim": 1_000}  # characters
LONGEST_TEXT = 10_000
_SEARCHED = ("note", "claim", "statement", "assessment")
_FAMILY = (
    "WITH RECURSIVE family(story) AS (SELECT ? UNION SELECT number FROM stories JOIN family ON merged_into = story)"
)


def check_status(status: str) -> None:
    if status not in STATUSES:
        raise InputError(f"There is no status {status[:40]!r}. Choose from: {', '.join(STATUSES)}.")


def set_fields(
    db: Connection, story: int, who: str, changes: Mapping[str, str | None], seen: int | None = None
) -> list[Row]:
    """Set a story's status, owner, note or claim. A note is added to the earlier ones.

    `seen` is the latest entry that the person had before them. A field that someone else has set since then is left
    as it is, and that entry is returned.
    """
    overtaken, before = [], last_number(db)
    for field, value in changes.items():
        value = (value or "").strip() or None
        if field == "status":
            check_status(value or "")
        latest = _latest(db, story, field)
        if value == (latest["value"] if latest else "new" if field == "status" else None):
            continue
        if latest and seen is not None and latest["number"] > seen and latest["who"] != who and field != "note":
            overtaken.append(latest)
        else:
            _append(db, who, field, story, value)
    if last_number(db) > before:
        _settle(db, story)
    return overtaken


def merge(db: Connection, story: int, into: int, who: str) -> None:
    """The merged story brings its log, and its status, owner and note where the other has none."""
    gone, kept = (db.rows("SELECT * FROM stories WHERE number = ?", number)[0] for number in (story, into))
    if story == into or gone["event"] != kept["event"]:
        raise InputError("A story can be merged only with another of the same event.")
    if disagree(db, story, into):
        raise InputError("The two stories were settled in different ways. Change the status of one, then merge them.")
    brought = {field for field in FIELDS if kept[field] in (None, "new") and gone[field] != kept[field]}
    if gone["status"] in SETTLED and kept["status"] not in SETTLED:
        brought.add("status")
    threads = db.column("SELECT DISTINCT thread FROM placements WHERE story = ?", story)
    entry = _append(db, who, "merge", into, gone["id"], {"story": story, "threads": threads})
    for field in sorted(brought):
        db.run(
            "INSERT INTO log (time, who, action, story, value, details, part_of) "
            "SELECT time, who, action, ?, value, details, ? FROM log WHERE number = ?",
            *(into, entry, (_latest(db, story, field) or {})["number"]),
        )
    stories.join(db, story, into)
    _settle(db, story, into)


def disagree(db: Connection, story: int, other: int) -> bool:
    return len({*SETTLED} & {*db.column("SELECT status FROM stories WHERE number IN (?, ?)", story, other)}) > 1


def split(db: Connection, story: int, threads: Collection[str], who: str) -> int:
    """Make a story of these threads, and return it."""
    own = db.column("SELECT thread FROM placements WHERE story = ? GROUP BY thread ORDER BY min(time)", story)
    leaving = [thread for thread in own if thread in threads]
    if not 0 < len(leaving) < len(own):
        raise InputError("To split a story, choose some of its threads and leave the others.")
    event = db.value("SELECT event FROM stories WHERE number = ?", story)
    names = chain(leaving, (f"{leaving[0]}-{number}" for number in count(2)))
    name = next(name for name in names if not db.value("SELECT 1 FROM stories WHERE id = ? AND event = ?", name, event))
    new = stories.numbers(db, event, [name])[name]
    _append(db, who, "split", story, name, {"story": new, "threads": leaving})
    _move(db, leaving, story, new)
    return new


def release(db: Connection, story: int, threads: list[str]) -> None:
    """Record that these threads left a decided story. Undone, they come back for good."""
    _append(db, PROGRAM, "release", story, None, {"threads": threads})


def add_statement(db: Connection, who: str, text: str, publisher: str, url: str, story: int | None) -> None:
    """What a trusted source said. One that is typed on a story's page is known to be about that story."""
    if not (text.strip() and publisher.strip()):
        raise InputError("A statement needs its words, and who said them.")
    if url.strip() and not url.strip().lower().startswith(("http://", "https://")):
        raise InputError("The link of a statement must begin with https:// or http://.")
    _append(db, who, "statement", story, text.strip(), {"publisher": publisher.strip()[:200], "url": url.strip()})
    if story is not None:
        _settle(db, story)


def statement_id(entry: Row) -> str:
    """Among a story's checks."""
    return f"statement-{entry['number']}"


def reject(db: Connection, story: int, check: str, publisher: str, who: str) -> None:
    """The check is never again matched to this story, or to one that it joins."""
    _append(db, who, "reject", story, check, {"publisher": publisher[:200]})
    stories.drop_check(db, story, check)
    _settle(db, story)


def watch(db: Connection, words: str, who: str) -> None:
    search.as_query(words)
    if words.strip() not in (entry["value"] for entry in standing(db, "watch")):
        _append(db, who, "watch", None, words.strip())


def assess(db: Connection, text: str, who: str) -> None:
    """The paragraph that opens the situation report."""
    _append(db, who, "assessment", None, text.strip() or None)


def undo(db: Connection, number: int, who: str) -> None:
    entry = next(iter(_entries(db, "number = ? AND part_of IS NULL AND action != 'undo'", number)), None)
    if entry is None or entry["undone"]:
        raise InputError("That entry is not in the log, or has been undone already.")
    story, other = entry["story"], entry["details"].get("story")
    later = _append(db, who, "undo", story, str(number))
    db.run("UPDATE log SET undone = ?1 WHERE number = ?2 OR part_of = ?2", later, number)
    if entry["action"] == "merge":
        if db.value("SELECT merged_into FROM stories WHERE number = ?", other) == story:
            db.run("UPDATE stories SET merged_into = NULL WHERE number = ?", other)
            _move(db, entry["details"]["threads"], stories.survivor(db, story), other)
    elif entry["action"] == "split":
        if db.value("SELECT merged_into FROM stories WHERE number = ?", other) is not None:
            raise InputError("The story that was split off has been merged since. Undo that first.")
        if (into := stories.survivor(db, story)) != other:
            stories.join(db, other, into)
            _settle(db, other, into)
    elif entry["action"] == "release":
        into = stories.survivor(db, story)
        event = db.value("SELECT event FROM stories WHERE number = ?", into)
        left = stories.move_threads(db, event, dict.fromkeys(entry["details"]["threads"], into))
        db.run(f"DELETE FROM descriptions WHERE story {AMONG}", left)
        stories.recount(db, left)
        _settle(db, into)
    elif story is not None:
        db.run(  # what a merge brought along
            "UPDATE log SET undone = ? WHERE part_of IS NOT NULL AND undone IS NULL "
            "AND (time, who, action) = (?, ?, ?) AND value IS ?",
            *(later, entry["time"], entry["who"], entry["action"], entry["value"]),
        )
        _settle(db, story, stories.survivor(db, story))


def of_story(db: Connection, story: int) -> list[Row]:
    """Its entries, those of the stories merged into it and the split that made it, the latest first."""
    own = f"story IN ({_FAMILY} SELECT story FROM family) OR action = 'split' AND details ->> 'story' = ?"
    return _entries(db, f"({own}) AND part_of IS NULL ORDER BY number DESC", story, story)


def latest(db: Connection, below: int, most: int) -> list[Row]:
    return _entries(db, "number < ? AND part_of IS NULL ORDER BY number DESC LIMIT ?", below, most)


def numbered(db: Connection, numbers: list[int]) -> list[Row]:
    return _entries(db, f"number {AMONG} ORDER BY number DESC", numbers)


def standing(db: Connection, action: str) -> list[Row]:
    """The entries of one kind that have not been undone."""
    return _entries(db, "action = ? AND undone IS NULL ORDER BY number", action)


def decisions(db: Connection) -> dict[int, Row]:
    """The entry behind the status of each story that has one, by story."""
    entries = _entries(
        db,
        "number IN (SELECT max(log.number) FROM log JOIN stories ON stories.number = story "
        "WHERE action = 'status' AND undone IS NULL AND merged_into IS NULL GROUP BY story) AND value != 'new'",
    )
    return {entry["story"]: entry for entry in entries}


def last_number(db: Connection) -> int:
    return db.value("SELECT max(number) FROM log") or 0


def _entries(db: Connection, where: str, *values: Any) -> list[Row]:
    rows = db.rows(f"SELECT * FROM log WHERE {where}", *values)
    return [row | {"details": msgspec.json.decode(row["details"])} for row in rows]


def _latest(db: Connection, story: int, field: str) -> Row | None:
    where = "story = ? AND +action = ? AND undone IS NULL ORDER BY number DESC LIMIT 1"
    return next(iter(_entries(db, where, story, field)), None)


def _append(
    db: Connection, who: str, action: str, story: int | None, value: str | None, details: Row | None = None
) -> int:
    if len(value or "") > (longest := LONGEST.get(action, LONGEST_TEXT)):
        raise InputError(f"The {action} may have {longest:,} characters. Shorten it.")
    number = db.value(
        "INSERT INTO log (time, who, action, story, value, details) VALUES (?, ?, ?, ?, ?, ?) RETURNING number",
        *(db.now(), who, action, story, value, details or {}),
    )
    if action in _SEARCHED:
        search.index(db, [(-number, value, who)])
    return number


def _move(db: Connection, threads: list[str], story: int, into: int) -> None:
    db.run(f"UPDATE placements SET story = ? WHERE story = ? AND thread {AMONG}", into, story, threads)
    db.run(f"DELETE FROM descriptions WHERE story {AMONG}", [story, into])  # they quote posts that have moved
    _settle(db, story, into)


def _settle(db: Connection, *changed: int) -> None:
    for story in changed:
        status, *rest = ((_latest(db, story, field) or {}).get("value") for field in FIELDS)
        db.run(
            "UPDATE stories SET pinned = 1, status = ?, owner = ?, note = ?, claim = ? WHERE number = ?",
            *(status or "new", *rest, story),
        )
    stories.recount(db, changed)
    stories.mark_stale(db, changed)
