"""When a story raises an alert. It does so once, and only while nobody has given it a status."""

from collections.abc import Collection, Sequence

from hearsay.desk.store import lists, log, search, stories
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.durations import HOUR
from hearsay.params.desk import Alerts, Desk
from hearsay.report.wording import clipped, counted

COMPARED, FEWEST = 1_000, 5  # the latest stories, and how many of them always count as high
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
    spreading = f"SELECT number FROM stories WHERE number {AMONG} AND posts > 1 AND last_seen > ? AND {_UNTOLD}"
    least_priority = _least_priority(db, settings.alerts.top_share)
    for story in lists.read(db, db.column(spreading, list(touched), present - HOUR)):
        if reason := _reason(story, least_priority, stream, settings.alerts):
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


def _reason(story: Row, least_priority: float, stream: float, least: Alerts) -> str | None:
    """`stream` is the count of all posts in the last hour."""
    if story["verdict"] == "likely_false":
        return "Refuted, and being posted again"
    if story["verdict"] == "likely_true" or story["priority"] < least_priority:
        return None
    doubts = story["denials"] + story["questions"]
    worded = sum(post["stance"] in ("deny", "query") for post in story["evidence"])
    if worded >= least.doubts and doubts >= least.doubted_share * story["reach"]:
        return f"Doubted: {counted(doubts, 'post')} deny or question it"
    if story["last_hour"] >= max(least.posts, least.stream_share * stream):
        before = f", after {story['hour_before']:,} in the hour before" if story["hour_before"] else ""
        return f"Spreading fast: {counted(story['last_hour'], 'post')} in an hour{before}"
    return None


def _raise(db: Connection, post: int | None, reason: str) -> None:
    db.run(
        "INSERT INTO alerts (story, time, reason, post) SELECT story, ?, ?, post "
        f"FROM placements JOIN stories ON number = story WHERE post = ? AND {_UNTOLD}",
        *(db.now(), reason, post),
    )
