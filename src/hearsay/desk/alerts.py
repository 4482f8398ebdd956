"""When a story raises an alert. It does so once, and only while nobody has given it a status."""

import re
from collections.abc import Collection, Sequence

from hearsay.desk.store import lists, log, search, stories
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.durations import HOUR
from hearsay.params.desk import Alerts, Desk
from hearsay.report.wording import clipped, counted, without_links

COMPARED, FEWEST = 1_000, 5  # the latest stories, and how many of them always count as high
_WORD_PAIR = re.compile(r"(?<=\w )(?=([^\W\d]{2,} [^\W\d]{2,}))")  # in mid-sentence
WATCHED = "Watched words"
_UNTOLD = "status = 'new' AND NOT EXISTS (SELECT 1 FROM alerts WHERE story = stories.number)"


def raise_for(db: Connection, touched: Collection[int], new_posts: Sequence[int], settings: Desk) -> None:
    for watched in log.standing(db, "watch") if new_posts else ():
        found = search.matches(db, watched["value"], min(new_posts) - 1, max(new_posts) + 1, -1)
        for post in sorted({row["key"] for row in found} & {*new_posts}):
            _raise(db, post, f"{WATCHED}: “{clipped(watched['value'], 80)}”")
    present = lists.present(db)
    slot = int(present // SLOT)
    stream = db.value("SELECT total(posts) FROM volume WHERE slot > ? AND slot <= ?", slot - HOUR // SLOT, slot)
    fast = max(settings.alerts.posts, settings.alerts.stream_share * stream)
    spreading = f"SELECT number FROM stories WHERE number {AMONG} AND posts > 1 AND last_seen > ? AND status = 'new'"
    least_priority = _least_priority(db, settings.alerts.top_share)
    for story in lists.read(db, db.column(spreading, list(touched), present - HOUR)):
        if told := db.value("SELECT max(time) FROM alerts WHERE story = ?", story["number"]):
            if story["last_hour"] >= fast:
                _part_new_claim(db, story["number"], told, present - HOUR, fast)
        elif reason := _reason(story, least_priority, fast, settings.alerts):
            _raise(db, stories.headline_post(db, story["number"]), reason)


def latest(db: Connection, since: float, most: int, skipped: int = 0) -> list[Row]:
    """Stories, each with its `alert` and when it `alerted`, the latest first."""
    rows = db.rows(
        "SELECT * FROM alerts WHERE time > ? "
        "AND number = (SELECT min(number) FROM alerts AS own WHERE own.story = alerts.story) "
        "ORDER BY time DESC, number DESC LIMIT ? OFFSET ?",
        *(since, most, skipped),
    )
    return with_stories(db, rows)


def with_stories(db: Connection, alerts: list[Row]) -> list[Row]:
    """Watched words need not be in the headline, so the post that had them is `quoted`."""
    texts = dict(db.run(f"SELECT number, text FROM posts WHERE number {AMONG}", [alert["post"] for alert in alerts]))
    told = {}
    for alert in alerts:
        quoted = texts.get(alert["post"]) if alert["reason"].startswith(WATCHED) else None
        told[alert["story"]] = {"alert": alert["reason"], "alerted": alert["time"], "quoted": quoted}
    return [story | told[story["number"]] for story in lists.read(db, list(told))]


def _least_priority(db: Connection, share: float) -> float:
    """Each model has a scale of its own, so a priority is high only beside the others."""
    latest = f"SELECT priority FROM stories WHERE posts > 0 ORDER BY created DESC LIMIT {COMPARED}"
    highest = max(FEWEST, int(share * db.value(f"SELECT count(*) FROM ({latest})")))
    return db.value(f"SELECT priority FROM ({latest}) ORDER BY priority DESC LIMIT 1 OFFSET ?", highest - 1) or 0


def _reason(story: Row, least_priority: float, fast: float, least: Alerts) -> str | None:
    """`fast` is the count of posts in an hour from which a story is spreading fast."""
    if story["verdict"] == "likely_false":
        return "Refuted, and being posted again"
    if story["verdict"] == "likely_true" or story["priority"] < least_priority:
        return None
    doubts = story["denials"] + story["questions"]
    worded = sum(post["stance"] in ("deny", "query") for post in story["evidence"])
    if worded >= least.doubts and doubts >= least.doubted_share * story["reach"]:
        return f"Doubted: {counted(doubts, 'post')} deny or question it"
    if story["last_hour"] >= fast:
        before = f", after {story['hour_before']:,} in the hour before" if story["hour_before"] else ""
        return f"Spreading fast: {counted(story['last_hour'], 'post')} in an hour{before}"
    return None


def _part_new_claim(db: Connection, story: int, told: float, hour_ago: float, fast: float) -> None:
    """A hoax may grow out of news that has had its alert, and would then have none.

    So a thread that spreads fast by itself, and names someone or somewhere that the story did not when it was told,
    becomes a story with the other threads that have the name.
    """
    hot = db.column(
        "SELECT thread FROM placements WHERE story = ? AND time > ? GROUP BY thread HAVING count(*) >= ?",
        *(story, hour_ago, fast),
    )
    posts = "FROM placements JOIN posts ON number = post WHERE"
    chosen = {thread for entry in log.of_story(db, story) for thread in entry["details"].get("threads", [])}
    for thread in sorted(set(hot) - chosen):
        first = f"SELECT text, stance, placements.time {posts} thread = ? AND +story = ? ORDER BY 3 LIMIT 1"
        [(text, stance, began)] = db.run(first, thread, story)
        for name in _names(text or "") if began > told and stance not in ("deny", "query") else ():
            naming = f"{posts} story = ? AND instr(lower(text), lower(?))"
            if not db.value(f"SELECT 1 {naming} AND placements.time <= ? LIMIT 1", story, name, told):
                older = db.column("SELECT DISTINCT thread FROM placements WHERE story = ? AND time <= ?", story, told)
                if older:
                    threads = set(db.column(f"SELECT DISTINCT thread {naming}", story, name)).difference(older)
                    log.split(db, story, threads, log.PROGRAM)
                return


def _names(text: str) -> list[str]:
    """Only those of two words, and none in a title, since a capital alone says little."""
    words = without_links(text).split()
    is_title = sum(word[0].isupper() for word in words) > len(words) / 2
    return [] if is_title else [pair for pair in _WORD_PAIR.findall(text) if pair.istitle()]


def _raise(db: Connection, post: int | None, reason: str) -> None:
    db.run(
        "INSERT INTO alerts (story, time, reason, post) SELECT story, ?, ?, post "
        f"FROM placements JOIN stories ON number = story WHERE post = ? AND {_UNTOLD}",
        *(db.now(), reason, post),
    )
