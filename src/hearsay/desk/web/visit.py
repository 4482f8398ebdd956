"""One request: who makes it, in which zone, and how it is answered with a page."""

import getpass
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

import jinja2
from markupsafe import Markup, escape
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from hearsay.desk.running import Desk
from hearsay.desk.store import lists, search
from hearsay.desk.store.database import Connection
from hearsay.errors import InputError
from hearsay.report import templating, wording
from hearsay.zones import zone_named

TEMPLATES = Path(__file__).with_name("templates")
STATUSES = {
    "new": "New",
    "checking": "Checking",
    "true": "True",
    "false": "False",
    "unverified": "Unverified",
    "not_rumour": "Not a rumour",
    "ignored": "Ignored",
}
LARGEST_NUMBER = 10**15


@dataclass
class Visit:
    """`given` holds the query's values, and a form's. `name` is who has signed in, if anyone."""

    desk: Desk
    request: Request
    given: ImmutableMultiDict[str, str]
    name: str | None

    @property
    def who(self) -> str:
        """On loopback nobody has to sign in, and the person is whoever started the desk."""
        with suppress(KeyError, OSError):
            return self.name or getpass.getuser()
        return "someone"

    @cached_property
    def zone(self) -> tzinfo:
        """The browser's, which the page's script tells, or else the one in the settings."""
        with suppress(InputError):
            if named := unquote(self.request.cookies.get("hearsay-zone", "")):
                return zone_named(named)
        return zone_named(self.desk.params.display.timezone)

    def text(self, name: str) -> str:
        return self.given.get(name, "").replace("\r\n", "\n").strip()

    def number(self, name: str, otherwise: int = 0) -> int:
        if not (written := self.text(name)):
            return otherwise
        if not (written.isascii() and written.isdigit() and len(written) < 16):
            raise InputError(f"{name} must be a whole number.")
        return int(written)

    def time(self, name: str) -> float | None:
        """One with no zone is in the visitor's."""
        if not (written := self.text(name)):
            return None
        with suppress(ValueError):
            instant = datetime.fromisoformat(written)
            if 1970 <= instant.year < 3000:
                return instant.replace(tzinfo=instant.tzinfo or self.zone).timestamp()
        raise InputError(f"{written[:40]!r} is not a time. Write it as 2026-03-14T09:30.")

    def story(self, db: Connection, name: str = "id") -> int:
        return lists.find(db, self.given.get(name, ""), self.given.get("event"))

    def fill(self, template: str, **shown: Any) -> str:
        return _environment(self.zone).get_template(template).render(visit=self, **shown)

    def page(self, template: str, db: Connection, /, **shown: Any) -> Response:
        stored = {row["name"]: row for row in db.rows("SELECT name, posts, rejected, problem, latest FROM sources")}
        sources = {name: row | {"state": "", "message": ""} for name, row in stored.items()}
        for health in self.desk.collection.health():
            nothing = {"name": health.name, "posts": 0, "rejected": 0, "problem": None, "latest": None}
            sources[health.name] = stored.get(health.name, nothing) | {"state": health.state, "message": health.message}
        events = db.column("SELECT DISTINCT event FROM (SELECT event FROM volume ORDER BY slot DESC LIMIT 500)")
        frame = {
            "now": db.now(),
            "is_replay": bool(db.recall("behind")),
            "sources": list(sources.values()),
            "several_events": len(events) > 1,
            "problems": list(self.desk.problems.values()),
            "waiting": self.desk.waiting(),
        }
        return HTMLResponse(self.fill(template, **frame | shown))

    def here(self, **changes: object) -> str:
        """This page's address, with other values in its query."""
        query = {**self.request.query_params, **changes}
        return f"{self.request.url.path}?{urlencode({name: value for name, value in query.items() if value})}"

    def back(self, otherwise: str = "/") -> Response:
        """To the page that sent a form, which must be one of the desk's own."""
        wanted = self.text("back")
        is_ours = wanted.startswith("/") and wanted[1:2] not in ("/", "\\") and wanted.isprintable()
        return RedirectResponse(wanted if is_ours else otherwise, 303)


def address_of(kind: str, event: str | None, name: str) -> str:
    if kind == "place":
        return f"/stories?{urlencode({'place': name})}"
    query = urlencode({"id": name, "event": event or ""})
    if kind == "post":
        return f"/thread?{query}#post-{quote(name, safe='')}"
    return f"/story?{query}" + "#threads" * (kind == "threads")


@lru_cache(maxsize=16)
def _environment(zone: tzinfo) -> jinja2.Environment:
    made = templating.environment(zone, address_of, TEMPLATES)
    made.auto_reload = False

    def local(time: float | str) -> datetime:
        return wording.local(time if isinstance(time, str) else datetime.fromtimestamp(time, UTC), zone)

    def clock(time: float | str, now: float) -> str:
        """With its day, unless that is today."""
        then = local(time)
        return f"{then:%H:%M}" if then.date() == local(now).date() else f"{then.day} {then:%b, %H:%M}"

    made.filters.update(local=local, clock=clock, marked=_marked)
    made.globals.update(STATUSES=STATUSES)
    return made


def _marked(text: str) -> Markup:
    """A search's result, from a little before what matched."""
    skipped = max(0, text.find(search.START) - 200)
    shown = wording.clipped("…" * bool(skipped) + text[skipped:], 600)
    shown += search.END * (shown.count(search.START) - shown.count(search.END))
    return escape(shown).replace(search.START, Markup("<mark>")).replace(search.END, Markup("</mark>"))
