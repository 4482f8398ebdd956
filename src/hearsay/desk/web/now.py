"""Now: what has changed since a time or since the person's last visit, and the longer lists behind it."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple

from starlette.responses import Response

from hearsay.desk import alerts
from hearsay.desk.store import lists, log, timeline
from hearsay.desk.store.database import Connection
from hearsay.desk.store.schema import SLOT
from hearsay.desk.web.visit import STATUSES, Visit
from hearsay.durations import DAY, seconds, spell
from hearsay.errors import InputError
from hearsay.report.timeline import Chart, charts

SHOWN = 6  # stories of each list on Now
PAGE = 30
MOMENTS = 40
AWAY_SECONDS = 15 * 60  # without looking at Now, after which a visit is over

Finder = Callable[[Connection, float, int, int], list[int]]

LISTS: dict[str, tuple[str, Finder]] = {
    "new": ("New", lists.new),
    "growing": ("Growing", lists.growing),
    "disputed": ("Disputed", lists.disputed),
    "in-hand": ("In hand", lists.in_hand),
}
PERIODS = {"": "my last visit", "1h": "an hour ago", "4h": "4 hours ago", "12h": "12 hours ago", "start": "the start"}


class Visited(NamedTuple):
    """What a cookie keeps for each name. `looked` is by the real clock, and the others by the desk's."""

    since: float = 0
    seen: float = 0
    looked: float = 0


def show(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        visited = _visited(visit)
        since, present = _since(visit, db, visited), lists.present(db)
        shown = {name: lists.read(db, find(db, since, SHOWN + 1, 0)) for name, (_, find) in LISTS.items()}
        shown["alerts"] = alerts.latest(db, since, SHOWN + 1)
        drawn = draw(db, present - DAY, present, visit.zone, MOMENTS)
        response = visit.page("now.html", db, since=since, lists=shown, most=SHOWN, charts=drawn, PERIODS=PERIODS)
        if "x-unseen" not in visit.request.headers:
            _keep(visit, response, Visited(visited.since, db.now(), time.time()))
    return response


def show_list(visit: Visit) -> Response:
    name, skipped = visit.text("list") or "all", visit.number("offset")
    titles = {"all": "All", "alerts": "Alerts"} | {name: title for name, (title, _) in LISTS.items()}
    statuses = {status: STATUSES[status] for status in log.STATUSES if status != "new"}
    with visit.desk.store.reading() as db:
        since = _since(visit, db, _visited(visit))
        if place := visit.text("place"):
            name = name if name in statuses else "all"
            titles = {"all": "All"}
            stories = lists.read(db, lists.at_place(db, place, PAGE + 1, skipped, name if name in statuses else None))
        elif name == "alerts":
            stories = alerts.latest(db, since, PAGE + 1, skipped)
        elif name in LISTS:
            stories = lists.read(db, LISTS[name][1](db, since, PAGE + 1, skipped))
        elif name in statuses or name == "all":
            stories = lists.read(db, lists.by_priority(db, PAGE + 1, skipped, name if name in statuses else None))
        else:
            raise InputError(f"There is no list {name[:40]!r}.")
        shown = {"name": name, "titles": titles | statuses, "stories": stories, "most": PAGE, "skipped": skipped}
        is_timed = name in ("alerts", "new", "growing", "disputed")
        return visit.page("stories.html", db, since=since if is_timed else None, PERIODS=PERIODS, **shown)


def mark_seen(visit: Visit) -> Response:
    """Up to when the page was made, so that what came since is not passed over."""
    response, made = visit.back(), visit.time("made") or 0
    _keep(visit, response, Visited(made, made, time.time()))
    return response


def end_visit(visit: Visit, response: Response) -> None:
    _keep(visit, response, _visited(visit)._replace(looked=0))


def draw(db: Connection, start: float, end: float, zone: tzinfo, most: int) -> list[Chart]:
    volume = timeline.volume(db, start, end)
    windows = {event or "": spell(SLOT) for event in volume["event"].unique()}
    return charts(volume, {"moments": timeline.moments(db, start, end, most), "windows": windows}, zone)


def _since(visit: Visit, db: Connection, visited: Visited) -> float:
    if (chosen := visit.time("from")) is not None:
        return chosen
    period = visit.text("since")
    return 0 if period == "start" else db.now() - seconds(period) if period else visited.since


def _visited(visit: Visit) -> Visited:
    with suppress(ValueError, TypeError):
        visited = Visited(*map(float, visit.request.cookies.get(_cookie(visit), "").split("_")))
        if all(0 <= value < 1e11 for value in visited):
            return visited if time.time() - visited.looked < AWAY_SECONDS else visited._replace(since=visited.seen)
    return Visited()


def _keep(visit: Visit, response: Response, visited: Visited) -> None:
    response.set_cookie(_cookie(visit), "_".join(f"{value:.3f}" for value in visited), 30 * DAY, httponly=True)


def _cookie(visit: Visit) -> str:
    return f"hearsay-visit-{hashlib.sha256(f'{visit.desk.store.path} {visit.who}'.encode()).hexdigest()[:10]}"
