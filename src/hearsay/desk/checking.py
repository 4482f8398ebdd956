"""Evidence at the desk: the folder's, typed statements, trusted accounts' posts, and the desk's own decisions."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from hearsay.desk.store import lists, log, posts, stories
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.evidence.checker import Checker
from hearsay.evidence.entries import Entry
from hearsay.evidence.matching import Claim
from hearsay.evidence.reading.statements import from_trusted
from hearsay.evidence.verdicts import CONFIRMED_PRIORITY
from hearsay.evidence.wording import affirmed
from hearsay.live.stories import Event, LiveStories
from hearsay.posts.table import SCHEMA, spell_time
from hearsay.result import Story, Thread

NEAREST = 40  # threads whose stories are checked again for each new entry
FIRST_STORIES = 20  # by priority, which are checked again too
HEADLINES, HEADLINE_SECONDS = 500, 30  # the sample of an event's own words, and how long it serves
TIED_THREADS = 5


class Checks:
    """All that it adds to the folder's evidence stays in memory, so a deleted post leaves no copy."""

    def __init__(self, checker: Checker) -> None:
        self._trusted, self._base = checker.trusted, replace(checker, trusted=())
        self._checker = self._base
        self._said: dict[str, Entry] | None = None  # by trusted accounts
        self._entries: dict[str, Entry] = {}
        self._headlines: tuple[float, list[Claim]] = (0, [])

    def refresh(self, db: Connection, new: pl.DataFrame, deleted: Collection[str], live: LiveStories) -> list[int]:
        """Take in what has changed. Returns the stories to check again."""
        is_first = self._said is None
        if self._said is None:
            self._said, new = {}, self._posts_of_trusted(db)
        self._said = {name: entry for name, entry in self._said.items() if name not in deleted}
        if self._trusted and len(new):
            collected = new.filter(pl.col("source") != posts.TIP_LINE)
            self._said |= {entry.id: entry for entry in from_trusted(collected, self._trusted)}
        before, self._entries = self._entries, self._said | {entry.id: entry for entry in _from_log(db)}
        changed = [name for name in before.keys() | self._entries.keys() if before.get(name) != self._entries.get(name)]
        if not changed:
            return []
        self._checker = self._base.including(list(self._entries.values()))
        if is_first:
            return []
        wordings = [self._entries[name].wording for name in changed if name in self._entries]
        due = db.column(f"SELECT story FROM quotes WHERE id {AMONG}", changed)
        return [*lists.by_priority(db, FIRST_STORIES), *_nearest(db, wordings, live), *due]

    def stamp(self) -> list[Any]:
        """Plain JSON that changes with the files of evidence and the trusted accounts."""
        return [[[str(path), *rest] for path, *rest in self._base.library.stamp()], list(self._trusted)]

    def apply(
        self, db: Connection, event: Event, scored: Sequence[Story], threads: Sequence[Thread], live: LiveStories
    ) -> list[Story]:
        """The stories as they are shown."""
        rows = db.rows(
            f"SELECT * FROM stories WHERE pinned AND event = ? AND id {AMONG}", event or "", [s["id"] for s in scored]
        )
        in_log = {row["id"]: row for row in rows}
        told = {story["id"]: _with_decided_headline(db, story, in_log.get(story["id"])) for story in scored}
        reworded = {
            name: {"headline": row["claim"], "only_denied": False} for name, row in in_log.items() if row["claim"]
        }
        claims: dict[str, Any] = {name: {**story, **reworded.get(name, {})} for name, story in told.items()}
        rejected = {(event, name): self._rejected(db, row) for name, row in in_log.items()}
        headlines = self._sample(db) if self._checker.indexes() else None

        def check(names: Collection[str], posts: pl.DataFrame) -> dict[str, Story]:
            own = [thread for thread in threads if thread["story"] in names]
            found = self._checker.apply(
                [claims[name] for name in names], own, posts, rejected=rejected, headlines=headlines
            )
            return {story["id"]: story for story in found[0]}

        checked = check(claims.keys(), SCHEMA.to_frame())
        if refuted := [name for name, story in checked.items() if story["verdict"] == "likely_false"]:
            checked |= check(refuted, _posts_of(live, event, refuted))  # only their priorities depend on their posts
        return [_as_shown(checked[name], story, in_log.get(name)) for name, story in told.items()]

    def _rejected(self, db: Connection, row: Row) -> set[str]:
        """A story that was decided on is not moved by a decision on another."""
        own = stories.decision_id(row["number"])
        rejected = {e["value"] for e in log.of_story(db, row["number"]) if e["action"] == "reject" and not e["undone"]}
        others = {name for name, entry in self._entries.items() if entry.by_desk and name != own}
        return rejected | others if row["status"] in lists.VERDICTS else rejected

    def _sample(self, db: Connection) -> list[Claim]:
        taken, headlines = self._headlines
        if time.monotonic() > taken + HEADLINE_SECONDS or len(headlines) < HEADLINES:
            latest = "SELECT body ->> 'headline', nullif(event, '') FROM descriptions JOIN stories ON number = story"
            headlines = [Claim(*row) for row in db.run(f"{latest} ORDER BY story DESC LIMIT ?", HEADLINES)]
            self._headlines = time.monotonic(), headlines
        return headlines

    def _posts_of_trusted(self, db: Connection) -> pl.DataFrame:
        names = [account.strip().removeprefix("@").lower() for account in self._trusted]
        by_them = f"lower(ltrim(fields ->> 'author', '@')) {AMONG} OR lower(author_id) {AMONG}"
        return posts.load(db, by_them, names, names) if names else posts.load(db, "false")


def _from_log(db: Connection) -> list[Entry]:
    entries = [
        Entry(
            id=log.statement_id(entry),
            text=entry["value"],
            publisher=entry["details"]["publisher"],
            url=entry["details"]["url"] or None,
            time=spell_time(int(entry["time"])),
            **({} if entry["story"] is None else _tied_to(db, stories.survivor(db, entry["story"]))),
        )
        for entry in log.standing(db, "statement")
    ]
    decided = "SELECT number FROM stories WHERE pinned AND status IN ('true', 'false') AND merged_into IS NULL"
    for story in lists.read(db, db.column(decided)):
        claim = affirmed(story["headline"]) if story.get("only_denied") and not story["claim"] else story["headline"]
        if claim != stories.NO_POST_LEFT:
            named = {
                "id": stories.decision_id(story["number"]),
                "publisher": story["decided_by"],
                "time": story["decided"],
            }
            entries.append(
                Entry(claim=claim, rating=story["status"], by_desk=True, **named, **_tied_to(db, story["number"]))
            )
    return entries


def _tied_to(db: Connection, story: int) -> dict[str, Any]:
    first = "SELECT thread FROM placements WHERE story = ? AND stance IS NOT 'deny' ORDER BY time LIMIT ?"
    event = db.value("SELECT nullif(event, '') FROM stories WHERE number = ?", story)
    return {"event": event, "threads": tuple(sorted(set(db.column(first, story, TIED_THREADS))))}


def _nearest(db: Connection, wordings: list[str], live: LiveStories) -> list[int]:
    found: list[int] = []
    vectors = live.champion.encoder.embed(pl.Series(wordings, dtype=pl.String)) if wordings else None
    for event, held in live.events.items():
        if vectors is not None and (threads := list(held.ids.story_of)):
            cosines = vectors @ np.array([held.held.nodes[thread].vector for thread in threads]).T
            ids = {held.ids.story_of[threads[place]] for place in cosines.argsort()[:, -NEAREST:].flat}
            found += db.column(f"SELECT number FROM stories WHERE event = ? AND id {AMONG}", event or "", sorted(ids))
    return found


def _posts_of(live: LiveStories, event: Event, names: list[str]) -> pl.DataFrame:
    held, threads_of = live.events[event].held, live.events[event].ids.threads_of
    nodes = (node for name in names for thread in threads_of.get(name, ()) for node in held.threads[thread].values())
    return held.table({post for node in nodes for post in (node.id, *node.reposts)} & held.posts.keys())


def _with_decided_headline(db: Connection, story: Story, row: Row | None) -> Story:
    """A status is given to the claim that the person read, so that stays the headline while a post has it."""
    if row is None or row["status"] == "new":
        return story
    kept = db.value(
        "SELECT body ->> 'headline' FROM descriptions WHERE story = ?1 AND body ->> 'model' IS NOT NULL AND EXISTS ("
        "SELECT 1 FROM placements JOIN posts ON number = post WHERE story = ?1 AND instr(text, body ->> 'headline'))",
        row["number"],
    )
    return {**story, "headline": kept or story["headline"]}


def _as_shown(checked: Story, told: Story, row: Row | None) -> Story:
    shown: Any = {**checked, **{name: value for name, value in told.items() if name in ("headline", "only_denied")}}
    if row is not None:
        shown["checks"] = [check for check in shown["checks"] if check["id"] != stories.decision_id(row["number"])]
        if row["status"] in ("not_rumour", "ignored"):
            shown["priority"] = round(told["priority"] * CONFIRMED_PRIORITY, 6)
    return shown
