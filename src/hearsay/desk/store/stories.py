"""Writing stories: where each post is placed, what the model says of each story, and its counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec

from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.result import Story

HALF_LIFE = 1_800  # seconds, of a post's part in its story's heat
NOTICED_CHANGE = 0.02  # in priority; a smaller one is not recorded as a new score
NO_POST_LEFT = "The posts of this story were deleted."
_FROM_THE_STORE = ("id", "event", "first_seen", "reach", "threads")
_DOUBTS = "FROM placements WHERE story = stories.number AND stance IN ('deny', 'query')"


def survivor(db: Connection, story: int) -> int:
    """The story that has this one's posts, after any merges."""
    while (later := db.value("SELECT merged_into FROM stories WHERE number = ?", story)) is not None:
        story = later
    return story


def numbers(db: Connection, event: str, ids: Collection[str]) -> dict[str, int]:
    """Of the stories that now stand for these ids. A new id gets a story."""
    db.run(
        "INSERT INTO stories (event, id, created) SELECT ?1, value, ?2 FROM json_each(?3) "
        "WHERE NOT EXISTS (SELECT 1 FROM stories WHERE stories.id = value AND event = ?1)",
        *(event, db.now(), sorted(ids)),
    )
    found = db.run(f"SELECT id, number, merged_into FROM stories WHERE event = ? AND id {AMONG}", event, list(ids))
    return {name: number if into is None else survivor(db, into) for name, number, into in found.fetchall()}


def move_threads(db: Connection, event: str, story_of: Mapping[str, int], released: Collection[str] = ()) -> list[int]:
    """No thread leaves a story that is in the log, unless it is `released`. Returns the stories that lost any."""
    moves = db.run(
        "SELECT DISTINCT key, story, value FROM json_each(?) CROSS JOIN placements ON thread = key "
        "JOIN stories ON number = story WHERE event = ? AND story != value AND (NOT pinned OR thread IN "
        "(SELECT free.value FROM json_each(?) AS free))",
        *(dict(story_of), event, list(released)),
    ).fetchall()
    for thread, before, after in moves:
        db.run("UPDATE placements SET story = ? WHERE thread = ? AND +story = ?", after, thread, before)
    return [before for _, before, _ in moves]


def place(db: Connection, event: str, placed: Iterable[tuple[str, str, int]]) -> list[int]:
    """Each post's id, thread and story, unless a person has put that thread elsewhere. Returns the stories touched."""
    rows = list(placed)
    posts = "FROM json_each(?1) CROSS JOIN posts ON posts.id = value ->> 0 AND event = ?2"
    before = db.column(f"SELECT DISTINCT story {posts} JOIN placements ON post = number", rows, event)
    chosen = (
        "SELECT iif(pinned, story, NULL) FROM placements JOIN stories ON stories.number = story "
        "WHERE thread = value ->> 1 AND stories.event = ?2 LIMIT 1"
    )
    return before + db.column(
        f"INSERT INTO placements SELECT number, time, value ->> 1, coalesce(({chosen}), value ->> 2), NULL {posts} "
        "WHERE true ON CONFLICT DO UPDATE SET thread = excluded.thread, story = excluded.story RETURNING story",
        *(rows, event),
    )


def set_stances(db: Connection, event: str, stances: Mapping[str, str | None]) -> None:
    db.run(
        "WITH said AS MATERIALIZED (SELECT number, value FROM json_each(?) CROSS JOIN posts ON posts.id = key "
        "AND event = ? CROSS JOIN placements ON post = number WHERE stance IS NOT value) "
        "UPDATE placements SET stance = value FROM said WHERE post = number",
        *(dict(stances), event),
    )


def join(db: Connection, gone: int, into: int) -> None:
    db.run("UPDATE placements SET story = ? WHERE story = ?", into, gone)
    db.run("UPDATE stories SET merged_into = ? WHERE number = ?", into, gone)
    db.run("UPDATE alerts SET story = ? WHERE story = ?", into, gone)
    db.run("DELETE FROM descriptions WHERE story = ?; DELETE FROM quotes WHERE story = ?", gone, gone)
    db.run(
        "UPDATE stories SET created = min(created, (SELECT created FROM stories WHERE number = ?)) WHERE number = ?",
        *(gone, into),
    )


def set_descriptions(
    db: Connection, described: Mapping[int, Story], model: str, own_scores: Mapping[int, Story]
) -> None:
    """`own_scores` are the stories before evidence and decisions were applied: what the model is judged by later."""
    bodies = [
        (number, {name: value for name, value in story.items() if name not in _FROM_THE_STORE} | {"model": model})
        for number, story in described.items()
    ]
    changed = db.column(
        "INSERT INTO descriptions SELECT value ->> 0, value ->> 1 FROM json_each(?) WHERE true "
        "ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body RETURNING story",
        bodies,
    )
    scored = "SELECT body ->> 'priority', body ->> 'verdict' FROM descriptions WHERE story = number"
    db.run(f"UPDATE stories SET (priority, verdict) = ({scored}) WHERE number {AMONG}", changed)
    db.run(f"DELETE FROM quotes WHERE story {AMONG}", changed)
    quotes = [(number, name) for number in changed for name in quoted(described[number])]
    db.run("INSERT INTO quotes SELECT value ->> 0, value ->> 1 FROM json_each(?)", quotes)
    db.run(
        "INSERT INTO scores SELECT value ->> 0, ?1, ?2, value ->> 1, value ->> 2 FROM json_each(?3) WHERE NOT EXISTS ("
        "SELECT 1 FROM scores WHERE rowid = (SELECT max(rowid) FROM scores WHERE story = value ->> 0) "
        "AND model = ?2 AND verdict = value ->> 2 AND abs(priority - (value ->> 1)) < ?4)",
        *(db.now(), model, [(n, own_scores[n]["priority"], own_scores[n]["verdict"]) for n in described]),
        NOTICED_CHANGE,
    )


def quoted(story: Mapping[str, Any]) -> set[str]:
    return {each["id"] for each in (*story["evidence"], *story.get("checks", []))}


def recount(db: Connection, stories: Collection[int]) -> None:
    """After posts have come, moved or gone. A story with none left goes, unless it was merged or is in the log."""
    now, among = db.now(), list(stories)
    db.run(f"DELETE FROM spread WHERE story {AMONG} AND posts = 0", among)
    times = "(time) FROM placements WHERE story = stories.number"
    db.run(
        "UPDATE stories SET posts = (SELECT total(posts) FROM spread WHERE story = stories.number), "
        f"first_seen = coalesce((SELECT min{times}), first_seen), last_seen = coalesce((SELECT max{times}), last_seen) "
        f"WHERE number {AMONG}",
        among,
    )
    # The log of a decaying count, so that heats of different ages still compare and none needs ageing.
    latest = "min(last_seen, ?1)"
    decayed = f"total(posts * pow(2, (min(slot * {SLOT}, {latest}) - {latest}) / {HALF_LIFE}.0))"
    db.run(
        f"UPDATE stories SET heat = iif(last_seen > ?1 + {HALF_LIFE}, created, {latest}) / {HALF_LIFE}.0 "
        f"+ (SELECT log2({decayed}) FROM spread WHERE story = stories.number) "
        "WHERE posts > 0 AND number IN (SELECT value FROM json_each(?2))",
        *(now, among),
    )
    db.run(
        "UPDATE stories SET denials = denied, questions = doubts - denied, disputed = CASE "
        "WHEN denied = 0 AND doubts < 2 THEN NULL WHEN doubts > denials + questions THEN ?1 "
        "ELSE coalesce(disputed, ?1) END "
        f"FROM (SELECT number AS story, (SELECT count(*) {_DOUBTS}) AS doubts, "
        f"(SELECT count(*) {_DOUBTS} AND +stance = 'deny') AS denied "
        "FROM stories WHERE number IN (SELECT value FROM json_each(?2))) WHERE number = story",
        *(now, among),
    )
    standing = f"FROM stories WHERE number {AMONG} AND merged_into IS NULL"
    gone = db.column(f"SELECT number {standing} AND posts = 0 AND NOT pinned", among)
    while gone:
        db.run(f"DELETE FROM stories WHERE number {AMONG}", gone)
        gone = db.column(f"SELECT number FROM stories WHERE merged_into {AMONG} AND NOT pinned", gone)
    for story in db.column(
        f"SELECT number {standing} AND NOT EXISTS (SELECT 1 FROM descriptions WHERE story = number)", among
    ):
        unscored = {"headline": _first_words(db, story), "priority": 0.0, "verdict": "undecided", "model": None}
        db.run("INSERT INTO descriptions VALUES (?, ?)", story, unscored | {"reason": "", "evidence": []})
        mark_stale(db, [story])


def mark_stale(db: Connection, stories: Iterable[int]) -> None:
    """Have these scored again, ahead of any posts that are waiting."""
    db.run("REPLACE INTO stale (story) SELECT value FROM json_each(?)", list(stories))


def withdraw(db: Connection, posts: list[Row]) -> None:
    """Take the words of deleted posts out of every story at once, without waiting for it to be scored again."""
    texts: dict[int, list[str]] = defaultdict(list)
    for post in posts:
        if post["story"] is not None:
            texts[post["story"]].append(post["text"] or "")
    recount(db, texts)
    ids = {post["id"] for post in posts}
    while touched := {*texts, *db.column(f"SELECT story FROM quotes WHERE id {AMONG}", list(ids))}:
        db.run(f"DELETE FROM quotes WHERE id {AMONG}", list(ids))
        # A decision quotes its story's headline to other stories.
        ids = {decision_id(story) for story in touched if _take_out(db, story, ids, texts.pop(story, []))}


def withdraw_coordinates(db: Connection, posts: list[int]) -> None:
    """A story that shows where these posts were sent from loses all such places, until it is scored again."""
    kept = "SELECT json_group_array(json(value)) FROM json_each(body, '$.places') WHERE value ->> 'text' != ''"
    changed = db.column(
        f"UPDATE descriptions SET body = json_set(body, '$.places', json(({kept}))) "
        f"WHERE story IN (SELECT story FROM placements WHERE post {AMONG}) RETURNING story",
        posts,
    )
    mark_stale(db, changed)


def drop_check(db: Connection, story: int, check: str) -> None:
    """At once, without waiting for the story to be scored again."""
    _take_out(db, story, {check}, [])


def decision_id(story: int) -> str:
    """Among another story's checks."""
    return f"decision-{story}"


def headline_post(db: Connection, story: int) -> int | None:
    return db.value(
        "SELECT post FROM placements JOIN posts ON number = post WHERE story = ?1 ORDER BY "
        "instr(text, (SELECT body ->> 'headline' FROM descriptions WHERE story = ?1)) > 0 DESC, post LIMIT 1",
        story,
    )


def _take_out(db: Connection, story: int, ids: set[str], texts: list[str]) -> bool:
    """Returns whether the headline went. A repost holds its original's words after a prefix."""
    if (stored := db.value("SELECT body FROM descriptions WHERE story = ?", story)) is None:
        return False
    body = msgspec.json.decode(stored)
    had_headline, had_checks = body["headline"], body.get("checks", [])

    def is_gone(text: str | None) -> bool:
        return any((text or "") in deleted for deleted in texts)

    for part in {"evidence", "variants", "checks"} & body.keys():
        body[part] = [each for each in body[part] if each.get("id") not in ids and not is_gone(each["text"])]
    if texts:  # any of them may have come from those posts
        body["places"] = []
    if is_gone(body["headline"]):
        body["headline"] = _first_words(db, story)
    if body["headline"] != had_headline or body.get("checks", []) != had_checks:
        body |= {"verdict": "undecided", "basis": None, "reason": "", "signals": []}
        db.run("UPDATE stories SET verdict = 'undecided' WHERE number = ?", story)
    db.run("UPDATE descriptions SET body = ? WHERE story = ?", body, story)
    mark_stale(db, [story])
    return body["headline"] != had_headline


def _first_words(db: Connection, story: int) -> str:
    first = "SELECT text FROM placements JOIN posts ON number = post WHERE story = ? ORDER BY placements.time LIMIT 1"
    return next((text or "" for text in db.column(first, story)), NO_POST_LEFT)
