"""How the page and the terminal spell verdicts, times, counts and posts."""

import re
from datetime import MAXYEAR, MINYEAR, UTC, datetime, timedelta, tzinfo

from hearsay.durations import DAY, HOUR, MINUTE
from hearsay.result import Check

VERDICTS = {
    "likely_false": "Likely false",
    "unverified": "Unverified",
    "likely_true": "Likely true",
    "undecided": "Undecided",
    "not_rumour": "Not a rumour",
}
STANCES = {"support": "Supports", "deny": "Denies", "query": "Questions", "comment": "Comments"}
RELATIONS = {"refutes": "Refutes", "confirms": "Confirms", "related": "Related"}
UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
LONGEST_LINK = 500
_LINK = re.compile(r"https?://\S+|\bht(?:tps?:?/*|t)? ?(?:…|\.\.\.)$")  # or what a retweet's cut leaves of one


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clipped(text: str | None, limit: int) -> str:
    """The text on one line, cut to `limit` characters."""
    line = " ".join((text or "").split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def without_links(text: str) -> str:
    """For a headline, where an address is noise. A text that is only links stays as it is."""
    bare = _LINK.sub("", text)
    return text if bare == text else bare.strip().rstrip(":|-–— ") or text


def when(time: str | datetime, zone: tzinfo = UTC) -> str:
    """A time as 2 Mar 2026, 06:05. Seconds are left out."""
    instant = local(time, zone)
    return f"{instant.day} {instant:%b %Y, %H:%M}"


def published(time: str, zone: tzinfo = UTC) -> str:
    """Many fact-checks give a date alone, which no zone should move to another day."""
    return when(time).partition(",")[0] if time.endswith("T00:00:00Z") else when(time, zone)


def source_of(check: Check, zone: tzinfo = UTC) -> str:
    """Refutes (statement, City police, 2 Mar 2026, 06:05)."""
    facts = [
        check["kind"].replace("_", "-"),
        clipped(check["publisher"], 60),
        check["time"] and published(check["time"], zone),
    ]
    return f"{RELATIONS[check['relation']]} ({', '.join(filter(None, facts))})"


def first_checks(checks: list[Check]) -> list[Check]:
    """The best on each side, or else the best that is only related."""
    sides = {check["relation"]: check for check in reversed(checks)}
    return [sides[side] for side in ("refutes", "confirms") if side in sides] or checks[:1]


def period(start: str, end: str, zone: tzinfo = UTC) -> str:
    """2 Mar 2026, 06:05–06:20, with seconds or a second date where they are needed."""
    first, last = when(start, zone), when(end, zone)
    if not start.endswith(":00Z") or not end.endswith(":00Z"):
        first, last = first + start[-4:-1], last + end[-4:-1]
    day, _, clock = last.rpartition(" ")
    return f"{first}–{clock}" if first.startswith(day) else f"{first} – {last}"


def local(time: str | datetime, zone: tzinfo) -> datetime:
    """In the calendar's first and last year, where a shift could leave it, a time stays in UTC."""
    instant = datetime.fromisoformat(time) if isinstance(time, str) else time
    return instant.astimezone(zone) if MINYEAR < instant.year < MAXYEAR else instant


def utc_offset(time: str | datetime, zone: tzinfo) -> int:
    return int((local(time, zone).utcoffset() or timedelta()).total_seconds())


def lasting(seconds: float) -> str:
    """Roughly how long, in the largest unit that it fills twice or exactly."""
    unit = next((name for name, size in UNITS.items() if seconds >= 2 * size or seconds == size), "second")
    return counted(round(seconds / UNITS[unit]), unit)


def web_link(url: str | None) -> str | None:
    """The address, if following it can do nothing but open a web page."""
    return url if url and len(url) <= LONGEST_LINK and url.lower().startswith(("https://", "http://")) else None
