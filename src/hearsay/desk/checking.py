"""Evidence at the desk: the folder's, typed statements, trusted accounts' posts, and the desk's own decisions."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from hearsay.desk.claims import RETRY_SECONDS, DecidedClaims, claim_of
from hearsay.desk.store import lists, log, posts, stories
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.errors import HearsayError
from hearsay.evidence.checker import Checker
from hearsay.evidence.entries import Entry
from hearsay.evidence.reading.statements import from_trusted
from hearsay.evidence.verdicts import CONFIRMED_PRIORITY
from hearsay.live.stories import Event, LiveStories
from hearsay.posts.table import SCHEMA, spell_time
from hearsay.result import Story, Thread

NEAREST = 40  # threads whose stories are checked again for each new entry
FIRST_STORIES = 20  # by priority, which are checked again too
TIED_THREADS = 5
_DECIDED = "SELECT number FROM stories WHERE pinned AND status IN ('true', 'false') AND merged_into IS NULL"

Rejected = dict[tuple[Event, str], set[str]]


class Checks:
    """All that it adds to the folder's evidence stays in memory, so a deleted post leaves no copy.

    While evidence cannot be applied, as when its models cannot be downloaded, `problem` says why and stories go on.
    """

    def __init__(self, checker: Checker) -> None:
        self._trusted, self._base = checker.trusted, replace(checker, trusted=())
        self._checker = self._base
        self._said: dict[str, Entry] | None = None  # by trusted accounts
        self._logged: tuple[object, dict[str, Entry]] = (None, {})  # with the state of the log that they came from
        self._entries: dict[str, Entry] = {}
        self.claims = DecidedClaims(self._base)
        self.problem, self._retry = "", 0.0

    def refresh(self, db: Connection, new: pl.DataFrame, deleted: Collection[str], live: LiveStories) -> list[int]:
        """Take in what has changed. Returns the stories to check again."""
        is_first = self._said is None
        if self._said is None:
            self._said, new = {}, self._posts_of_trusted(db)
        self._said = {name: entry for name, entry in self._said.items() if name not in deleted}
        if self._trusted and len(new):
            collected = new.filter(pl.col("source") != posts.TIP_LINE)
            self._said |= {entry.id: entry for entry in from_trusted(collected, self._trusted)}
        headlines = f"SELECT group_concat(body ->> 'headline') FROM descriptions WHERE story IN ({_DECIDED})"
        if (state := (log.last_number(db), db.value(headlines))) != self._logged[0]:
            self._logged = state, {entry.id: entry for entry in _from_log(db)}

        before, self._entries = self._entries, self._said | self._logged[1]
        changed = [name for name in before.keys() | self._entries.keys() if before.get(name) != self._entries.get(name)]
        if not changed:
            return []
        self._checker = self._base.including(list(self._entries.values()))
        if is_first:  # only the latest can have come just before a kill
            changed = sorted(changed, key=lambda name: self._entries[name].time or "")[-3:]
        wordings = [self._entries[name].wording for name in changed if name in self._entries]
        due = db.column(f"SELECT story FROM quotes WHERE id {AMONG}", changed)
        return [*lists.by_priority(db, FIRST_STORIES), *_nearest(db, wordings, live), *due]

    def stamp(self) -> list[Any]:
        """Plain JSON that changes with the files of evidence and the trusted accounts, and when they work again."""
        files = [[str(path), *rest] for path, *rest in self._base.library.stamp()]
        return [files, list(self._trusted), bool(self.problem)]

    def apply(
        self, db: Connection, event: Event, scored: Sequence[Story], threads: Sequence[Thread], live: LiveStories
    ) -> list[Story]:
        """The stories as they are shown."""
        ids = [story["id"] for story in scored]
        rows = db.rows(f"SELECT * FROM stories WHERE pinned AND event = ? AND id {AMONG}", event or "", ids)
        in_log = {row["id"]: row for row in rows}
        unchecked = {story["id"]: _with_decided_headline(db, story, in_log.get(story["id"])) for story in scored}
        reworded = {row["id"]: {"headline": row["claim"], "only_denied": False} for row in rows if row["claim"]}
        claims: list[Any] = [{**story, **reworded.get(name, {})} for name, story in unchecked.items()]
        rejected = {(event, name): self._rejected(db, row) for name, row in in_log.items()}
        checked = unchecked
        if time.monotonic() >= self._retry:
            try:
                checked, self.problem = self._check(db, claims, threads, rejected, live), ""
            except HearsayError as error:
                self.problem = f"Evidence is not being matched to stories. {error}"
                self._retry = time.monotonic() + RETRY_SECONDS
        return [_as_shown(checked[name], story, in_log.get(name)) for name, story in unchecked.items()]

    def _check(
        self, db: Connection, claims: list[Story], threads: Sequence[Thread], rejected: Rejected, live: LiveStories
    ) -> dict[str, Story]:
        headlines = self.claims.headlines(db) if self._checker.indexes() else None
        apply = partial(self._checker.apply, rejected=rejected, headlines=headlines)
        checked = {story["id"]: story for story in apply(claims, threads, SCHEMA.to_frame())[0]}
        # A second pass, for the few whose priority depends on their posts, or that a replay must not yet know about.
        again, now = [], spell_time(int(db.now())) if db.recall("behind") else None
        for claim in claims:
            story = checked[claim["id"]]
            if early := {check["id"] for check in story["checks"] if now and (check["time"] or "") > now}:
                rejected.setdefault((story["event"], story["id"]), set()).update(early)
            if early or story["verdict"] == "likely_false":
                again.append(claim)
        if again:
            checked |= {story["id"]: story for story in apply(again, threads, _posts_of(live, again))[0]}
        return checked

    def _rejected(self, db: Connection, row: Row) -> set[str]:
        """A rejected decision stays so when its story is merged, and a decided story is moved by no other decision."""
        rejected = {e["value"] for e in log.of_story(db, row["number"]) if e["action"] == "reject" and not e["undone"]}
        if rejected:
            merged = db.column("SELECT number FROM stories WHERE pinned AND merged_into IS NOT NULL")
            rejected |= {
                stories.decision_id(stories.survivor(db, story))
                for story in merged
                if stories.decision_id(story) in rejected
            }
        if row["status"] in lists.VERDICTS:
            rejected |= {name for name, entry in self._entries.items() if entry.by_desk}
        return rejected - {stories.decision_id(row["number"])}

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
    return entries + [
        Entry(
            id=stories.decision_id(story["number"]),
            claim=claim_of(story),
            rating=story["status"],
            publisher=story["decided_by"],
            time=story["decided"],
            event=story["event"],
            by_desk=True,
        )
        for story in lists.read(db, db.column(_DECIDED))
        if story["headline"] != stories.NO_POST_LEFT
    ]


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


def _posts_of(live: LiveStories, unchecked: list[Story]) -> pl.DataFrame:
    """The posts in memory of some stories of one event."""
    held = live.events[unchecked[0]["event"]].held
    nodes = (
        node for story in unchecked for thread in story["threads"] for node in held.threads.get(thread, {}).values()
    )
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


def _as_shown(checked: Story, unchecked: Story, row: Row | None) -> Story:
    shown: Any = {
        **checked,
        **{name: value for name, value in unchecked.items() if name in ("headline", "only_denied")},
    }
    if row is not None:
        own = stories.decision_id(row["number"])
        shown["checks"] = [check for check in shown.get("checks", []) if check["id"] != own]
        if row["status"] in ("not_rumour", "ignored"):
            shown["priority"] = round(unchecked["priority"] * CONFIRMED_PRIORITY, 6)
    return shown
