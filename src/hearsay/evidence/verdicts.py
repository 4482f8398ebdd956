"""From a story's checks to its verdict, the reason for it, and its place in the list."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from hearsay.evidence.entries import Entry
from hearsay.result import Basis, Check, Relation, Verdict

SHOWN_CHECKS = 10
CONFIRMED_PRIORITY = 0.1  # the share of its priority that a confirmed story keeps
STOPPED_PRIORITY = 0.5  # and a refuted one that nobody has repeated since
HALF_WAY_POSTS = 2  # this many posts after the correction take a priority half of the way to 1
RECENT_HOURS = 6  # where the correction has no time, a story is still spreading if it was repeated this recently


class Match(NamedTuple):
    """`differs` says that the entry is about the same thing, but with another number or name."""

    entry: Entry
    chance: float
    relation: Relation
    differs: bool = False


class Ruling(NamedTuple):
    """`verdict` is None where the checks settle nothing. `since` is the time of the first check behind it."""

    checks: list[Check]
    verdict: Verdict | None = None
    basis: Basis | None = None
    reason: str = ""
    since: datetime | None = None


def rule(matches: Sequence[Match]) -> Ruling:
    """The desk's own decision comes first. Otherwise every source that takes a side must take the same one."""
    standing = [match for match in matches if not any(_replaces(other, match) for other in matches)]
    standing.sort(key=lambda match: (not match.entry.by_desk, -match.chance))
    sided = [match for match in standing if match.relation != "related"]
    sided = [match for match in sided if match.entry.by_desk] or sided
    # However many checks there are, each side is shown.
    sides = {match.relation: match for match in reversed(sided)}
    shown = [match for place, match in enumerate(standing) if place < SHOWN_CHECKS or match in sides.values()]
    checks = list(map(_as_check, shown))
    if not sided:
        return Ruling(checks)
    if len(sides) > 1:
        both = f"{_source(sides['refutes'].entry)} refutes it, and {_source(sides['confirms'].entry)} confirms it"
        return Ruling(checks, "undecided", None, f"The sources disagree: {both}.")
    best = sided[0]
    since = min((match.entry.time for match in sided if match.entry.time), default=None)
    return Ruling(
        checks,
        "likely_false" if best.relation == "refutes" else "likely_true",
        "desk" if best.entry.by_desk else best.entry.kind,
        _reason(best),
        datetime.fromisoformat(since) if since else None,
    )


def reprioritised(priority: float, verdict: Verdict | None, repeats: int) -> float:
    """`repeats` are the posts that spread a refuted story after its correction."""
    if verdict == "likely_true":
        priority *= CONFIRMED_PRIORITY
    elif verdict == "likely_false":
        priority += (1 - priority) * repeats / (repeats + HALF_WAY_POSTS) if repeats else -priority * STOPPED_PRIORITY
    return round(priority, 6)


def signal(ruling: Ruling, repeats: int) -> str:
    if ruling.verdict != "likely_false":
        return "Confirmed, so it needs no more checking." if ruling.basis else "Its sources disagree."
    posts = f"{repeats:,} posts" if repeats > 1 else "1 post" if repeats else "no post"
    when = "came after the correction" if ruling.since else f"repeated it in the last {RECENT_HOURS} hours"
    return f"Refuted, and {posts} {when}."


def _replaces(later: Match, earlier: Match) -> bool:
    """A publisher may change its word, or its figure."""
    new, old = later.entry, earlier.entry
    if not (new.time and old.time and new.time > old.time) or earlier.relation in ("related", later.relation):
        return False
    if new.by_desk or old.by_desk:
        is_same = new.by_desk == old.by_desk
    else:
        is_same = bool(new.publisher) and _name(new) == _name(old)
    revises_figure = later.differs and new.kind == "statement" and earlier.relation == "confirms"
    return is_same and (later.relation != "related" or revises_figure)


def _name(entry: Entry) -> str:
    return " ".join((entry.publisher or "").casefold().split())


def _as_check(match: Match) -> Check:
    entry = match.entry
    return {
        "id": entry.id,
        "kind": entry.kind,
        "publisher": entry.publisher,
        "url": entry.url,
        "time": entry.time,
        "text": entry.wording,
        "title": entry.title,
        "rating": entry.rating,
        "relation": match.relation,
        "match": round(match.chance, 3),
    }


def _source(entry: Entry) -> str:
    return entry.publisher or ("the desk" if entry.by_desk else "a fact-check" if entry.claim else "a statement")


def _reason(match: Match) -> str:
    day = match.entry.time and datetime.fromisoformat(match.entry.time)
    when = f" on {day.day} {day:%B %Y}" if day else ""
    return f"{'Refuted' if match.relation == 'refutes' else 'Confirmed'} by {_source(match.entry)}{when}."
