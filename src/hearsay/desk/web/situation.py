"""The situation report for a period, as a page and as Markdown. Statuses are as they stand when it is made."""

import heapq
import re
from datetime import datetime
from typing import Any

from markupsafe import Markup
from starlette.responses import Response

from hearsay.desk.store import lists, log
from hearsay.desk.store.database import Connection, Row
from hearsay.desk.store.schema import SLOT
from hearsay.desk.web.now import draw
from hearsay.desk.web.visit import Visit
from hearsay.durations import HOUR
from hearsay.errors import InputError
from hearsay.report import maps
from hearsay.report.timeline import Chart
from hearsay.report.wording import web_link

USUAL_PERIOD = 12 * HOUR
HAPPENINGS = 6
OPEN_RUMOURS = 8  # or all that are in hand, if they are more
MOMENTS = 1_000
_REPOSTED = re.compile(r"^(RT @\S+ )+")
_MARKDOWN = re.compile(
    r"[\\`*_\[\]<>&|~#!$@]|(?<=:)(?=//)|(?<=www)(?=\.)|^(?=[-+=])|(?<=^\d)(?=[.)])|(?<=^\d\d)(?=[.)])"
)


def show(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        return visit.page("situation/page.html", db, **_contents(visit, db))


def as_markdown(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        frame = {"now": db.now(), "is_replay": bool(db.recall("behind")), "text": _as_text, "address": _as_address}
        written = visit.fill("situation/page.md", **frame, **_contents(visit, db))
    headers = {"Content-Disposition": 'attachment; filename="situation-report.md"'}
    return Response(written, headers=headers, media_type="text/markdown")


def _contents(visit: Visit, db: Connection) -> dict[str, Any]:
    chosen, present = visit.time("to"), lists.present(db)
    end = present if chosen is None else chosen
    if (start := visit.time("from")) is None:
        first = db.value("SELECT min(slot) FROM volume WHERE slot >= ?", int((end - USUAL_PERIOD) // SLOT))
        start = end - USUAL_PERIOD if first is None else min(first * SLOT, end - 60)
    if start >= end:
        raise InputError("The period must end after it starts.")
    until = db.now() if chosen is None else chosen  # an archive is decided on long after its last post

    charts = draw(db, start, end - 1, visit.zone, MOMENTS)
    settled = lists.read(db, lists.settled(db, start, until))
    numbers = {story["number"] for story in settled}
    in_hand = [story for story in lists.in_hand(db, 0, -1) if story not in numbers]
    unseen = lists.unchecked(db, start, end, max(3, OPEN_RUMOURS - len(in_hand)))
    assessments = [entry for entry in log.standing(db, "assessment") if entry["time"] >= start]
    counted = "SELECT total(posts) FROM volume WHERE slot >= ? AND slot < ?"
    spreading = (_with_repeats(db, story, min(end, present)) for story in settled if story["verdict"] == "likely_false")
    return {
        "start": start,
        "end": end,
        "posts": int(db.value(counted, int(start // SLOT), end / SLOT)),
        "assessment": assessments[-1] if assessments and assessments[-1]["value"] else None,
        "charts": charts,
        "spots": maps.tally(lists.places(db, start, end)),
        "happenings": _happenings(db, charts, start, end),
        "waiting": visit.desk.waiting(),
        "in_hand": [story for story in lists.read(db, in_hand) if _seconds(story["first_seen"]) <= end],
        "unseen": lists.read(db, unseen),
        "settled": settled,
        "spreading": sorted((story for story in spreading if story["lately"]), key=lambda story: -story["lately"]),
    }


def _happenings(db: Connection, charts: list[Chart], start: float, end: float) -> list[Row]:
    """The largest episodes and stories, in order of time. Each has its story, so that a false one is never unmarked."""
    found = [
        {"posts": story["reach"], "time": story["first_seen"], "text": story["headline"], "mark": None, "story": story}
        for story in lists.read(db, lists.largest(db, start, end, HAPPENINGS))
    ]
    marks = (mark for chart in charts for mark in chart.marks)
    for mark in heapq.nlargest(2 * HAPPENINGS, marks, key=lambda mark: mark.episode.posts):
        episode = mark.episode
        lines = (line for moment in episode.moments for line in moment["summary"] if line["text"] == episode.headline)
        name = next((line.get("story") for line in lines), None)
        story = lists.read(db, [lists.find(db, name, episode.event or "")])[0] if name else None
        text = _REPOSTED.sub("", episode.headline)
        found.append({"posts": episode.posts, "time": episode.start, "text": text, "mark": mark, "story": story})
    distinct: dict[object, Row] = {}
    for each in sorted(found, key=lambda each: -each["posts"]):
        distinct.setdefault(each["story"]["number"] if each["story"] else each["text"], each)
    return sorted([*distinct.values()][:HAPPENINGS], key=lambda each: each["time"])


def _with_repeats(db: Connection, story: Row, end: float) -> Row:
    """How often a false story was posted after it was first refuted, and how often `lately`: in the last hour."""
    times = [check["time"] for check in story["checks"] if check["relation"] == "refutes"]
    times += [story["decided"]] * (story["status"] == "false")
    refuted = min((_seconds(time) for time in times if time), default=0)
    return story | {
        "repeats": lists.repeats(db, story["number"], refuted, end),
        "lately": lists.repeats(db, story["number"], max(refuted, end - HOUR), end),
    }


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def _as_text(text: str) -> Markup:
    """On one line, with nothing that Markdown would take for markup, a link or a mention."""
    plain = text.unescape() if isinstance(text, Markup) else text
    return Markup(_MARKDOWN.sub(r"\\\g<0>", " ".join(plain.split())))


def _as_address(url: str | None) -> Markup:
    return Markup(f"<{url}>" if url and web_link(url) and not re.search(r"[\s<>]", url) else "")
