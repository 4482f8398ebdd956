"""From stored posts to stored stories, moments and alerts, a round at a time.

The store is the truth, and the stories in memory are a bounded cache of it. A round is stored in one transaction with
the mark of how far it came, so after a kill it is simply done again.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from hearsay.desk import alerts
from hearsay.desk.checking import Checks
from hearsay.desk.store import lists, log, posts, stories, timeline
from hearsay.desk.store.database import AMONG, Connection, Row, Store
from hearsay.errors import InputError
from hearsay.live.stories import Event, LiveStories, Update
from hearsay.live.stream import Stream
from hearsay.params import Params
from hearsay.posts.revisions import FOREVER, Revisions
from hearsay.posts.table import REFERENCES, SCHEMA
from hearsay.result import Moment, Story, Thread
from hearsay.scoring.champion import Champion

ROUND_POSTS = 2_000
ROUND_STORIES = 100
CHECKED_AGAIN = 2_000  # stories, by priority, when a file of evidence changes
RECALLED_POSTS = 50  # of a story that is no longer in memory
WARMING_POSTS = 100_000  # that the detector sees again after a restart
_RECALLED = (
    "post IN (SELECT post FROM json_each(?) AS wanted CROSS JOIN placements "
    "ON post IN (SELECT post FROM placements WHERE story = wanted.value ORDER BY time {} LIMIT {}))"
)


class Work(NamedTuple):
    """What a round takes from the store's three queues, with the last number of each."""

    posts: pl.DataFrame
    waiting: int
    removed: list[Row]
    stale: list[Row]


@dataclass
class Outcome:
    """The updates of one event in one round. `scored` is what the model says, and `checked` what is then shown."""

    placed: dict[str, str] = field(default_factory=dict)
    moved: dict[str, str] = field(default_factory=dict)
    merged: list[tuple[str, str]] = field(default_factory=list)
    scored: dict[str, Story] = field(default_factory=dict)
    threads: dict[str, Thread] = field(default_factory=dict)
    checked: dict[str, Story] = field(default_factory=dict)

    def add(self, update: Update) -> None:
        self.placed |= update.placed
        self.moved |= update.moved
        self.merged += update.changes.merged.items()
        self.scored |= {story["id"]: story for story in update.stories}
        self.threads |= {thread["id"]: thread for thread in update.threads}
        for gone in (*update.changes.merged, *update.changes.removed):
            self.scored.pop(gone, None)


class Round(NamedTuple):
    work: Work
    outcomes: dict[Event, Outcome]
    moments: list[Moment]
    due: list[int]  # stories that new evidence may concern
    evidence: object
    logged: int  # the last entry that the round has seen
    released: dict[int, list[str]]  # the threads that leave each newly decided story


class Updater:
    """It is for one thread. After an error in `prepare`, make another."""

    def __init__(self, store: Store, champion: Champion, checks: Checks, params: Params) -> None:
        self._store, self._checks, self._params = store, checks, params
        self._stream = Stream(params)
        self._live = LiveStories(
            champion, params, self._is_taken, lambda *given: checks.claims.may_join(self._db, *given)
        )
        with store.reading() as self._db:
            self._updates = self._restore()

    def swap(self, champion: Champion) -> None:
        """The next round stores this model's scores."""
        with self._store.reading() as self._db:
            self._updates += self._live.swap(champion)

    def prepare(self, most: int = ROUND_POSTS) -> Round | None:
        """The next round, or None if there is nothing to do. It writes nothing."""
        with self._store.reading() as db:
            self._db, work = db, _next_work(db, most)
            updates, self._updates = self._updates, []
            if work.removed:
                deletions = Revisions(posts={row["id"]: (FOREVER, True) for row in work.removed})
                self._stream.revise(SCHEMA.to_frame(), deletions)
                updates += self._live.update(SCHEMA.to_frame(), deletions)
            updates += self._score_again(work.stale)
            logged, released = log.last_number(db), self._release(updates)
            if len(work.posts):
                updates += self._recall_answered(work.posts)
                updates += self._live.update(work.posts, posts.withdrawn_coordinates(db, work.posts))
            moments = self._moments(work.posts)
            due = self._checks.refresh(db, work.posts, {row["id"] for row in work.removed}, self._live)
            stamp, checked_with = self._checks.stamp(), db.recall("evidence")
            if is_new_evidence := checked_with not in (stamp, None):
                due += lists.by_priority(db, CHECKED_AGAIN)[::-1]
            outcomes: dict[Event, Outcome] = defaultdict(Outcome)
            for update in updates:
                outcomes[update.event].add(update)
            for event, outcome in outcomes.items():
                scored, threads = list(outcome.scored.values()), list(outcome.threads.values())
                checked = self._checks.apply(db, event, scored, threads, self._live)
                outcome.checked = {story["id"]: story for story in checked}
        if work.waiting or work.removed or work.stale or outcomes or moments or due or is_new_evidence:
            return Round(work, outcomes, moments, due, stamp, logged, released)
        return None

    def commit(self, done: Round) -> None:
        """If the disk refuses, this can be called again."""
        work = done.work
        with self._store.writing() as db:
            db.run("DELETE FROM waiting WHERE number <= ?", work.waiting)
            db.run(f"DELETE FROM removed WHERE number {AMONG}", [row["number"] for row in work.removed])
            db.run(f"DELETE FROM stale WHERE number {AMONG}", [row["turn"] for row in work.stale])
            for story, threads in done.released.items():
                log.release(db, story, threads)
            db.remember("logged", done.logged)
            released = [thread for threads in done.released.values() for thread in threads]
            touched = {story for each in done.outcomes.items() for story in self._write(db, *each, released)}
            stories.mark_stale(db, done.due)
            db.remember("evidence", done.evidence)
            timeline.add_moments(db, done.moments)
            alerts.raise_for(db, touched, work.posts["number"].to_list(), self._params.desk)
        self._live.forget(self._params.live.history)

    def _write(self, db: Connection, event: Event, outcome: Outcome, released: list[str]) -> set[int]:
        name, live = event or "", self._live
        placed = [
            (post, thread, story) for post, thread in outcome.placed.items() if (story := live.story_of(event, thread))
        ]
        ids = {*outcome.checked, *outcome.moved.values(), *(story for *_, story in placed)}
        number = stories.numbers(db, name, ids.union(*outcome.merged))
        touched = set(number.values())
        moved = {thread: number[to] for thread, to in outcome.moved.items()}
        touched.update(stories.move_threads(db, name, moved, released))
        touched.update(stories.place(db, name, [(post, thread, number[story]) for post, thread, story in placed]))
        for gone, into in outcome.merged:
            _follow_merge(db, stories.survivor(db, number[gone]), stories.survivor(db, number[into]))

        stances = {post: stance for thread in outcome.threads.values() for post, stance in thread["stance"].items()}
        reposts = {post: stances.get(thread) for post, thread, _ in placed if post not in stances}
        stories.set_stances(db, name, stances | reposts)

        # A post may have been deleted, or a story merged by a person, while the round was worked out.
        deleted = set(db.column("SELECT id FROM removed"))
        spoilt = {live.story_of(event, post) for post in deleted}
        spoilt.update(story for story, checked in outcome.checked.items() if deleted & stories.quoted(checked))
        standing = set(db.column(f"SELECT id FROM stories WHERE number {AMONG} AND merged_into IS NULL", [*touched]))
        good = (outcome.checked.keys() & standing) - spoilt
        checked, scored = ({number[story]: each[story] for story in good} for each in (outcome.checked, outcome.scored))
        stories.set_descriptions(db, checked, live.champion.manifest.title, scored)
        stories.mark_stale(db, [number[story] for story in outcome.checked.keys() & spoilt])
        stories.recount(db, touched)
        return touched

    def _moments(self, new: pl.DataFrame) -> list[Moment]:
        try:
            return self._stream.push(new, self._db.now()) if len(new) else self._stream.tick(self._db.now())
        except InputError:  # more events or open windows than a stream may have, which must not hold up the stories
            self._stream = Stream(self._params)
            return []

    def _restore(self) -> list[Update]:
        db = self._db
        last = db.value("SELECT max(post) FROM placements") or 0
        for first in range(max(0, last - WARMING_POSTS), last, 10_000):
            seen = posts.load(db, "number > ? AND number <= ?", first, min(last, first + 10_000))
            self._moments(seen)  # which are in the store already
        pinned = db.column("SELECT number FROM stories WHERE pinned AND +posts > 0")
        latest = self._recall("post > ?", last - self._params.live.history)
        return latest + self._recall(_RECALLED.format("", 3), pinned)

    def _recall(self, where: str, *values: object) -> list[Update]:
        """Hold stored posts again, in the stories that they have."""
        placed = posts.load_placed(self._db, where, *values)
        is_new = [not self._live.holds(*post) for post in placed.select("event", "id").iter_rows()]
        if not any(is_new):
            return []
        placed = placed.filter(is_new)
        story_of = {row[:2]: row[2] for row in placed.select("event", "in_thread", "in_story").iter_rows()}
        pinned = self._db.run("SELECT nullif(event, ''), id FROM stories WHERE pinned AND +posts > 0").fetchall()
        return self._live.restore(placed, story_of, pinned=pinned)

    def _recall_answered(self, new: pl.DataFrame) -> list[Update]:
        """The posts that these edit, answer or repeat, however old."""
        named = (
            new.select("event", "id", *REFERENCES).unpivot(index="event").select("event", "value").drop_nulls("value")
        )
        ids = [post for event, post in named.unique().iter_rows() if not self._live.holds(event, post)]
        by_id = f"post IN (SELECT number FROM posts WHERE id {AMONG})"
        first = "SELECT post FROM placements WHERE thread = value ORDER BY time LIMIT 1"
        return self._recall(f"{by_id} OR post IN (SELECT ({first}) FROM json_each(?))", ids, ids)

    def _score_again(self, rows: Iterable[Row]) -> list[Update]:
        """Bring the stories in memory in line with what people have done, and score them."""
        due = [row for row in rows if row["posts"]]
        live = self._live
        absent = [
            row["number"]
            for row in due
            if row["pinned"]
            or not ((held := live.events.get(row["event"] or None)) and row["id"] in held.ids.threads_of)
        ]
        updates = self._recall(_RECALLED.format("DESC", RECALLED_POSTS), absent) if absent else []
        for event in {row["event"] for row in due}:
            own = [row for row in due if row["event"] == event]
            of_threads = (
                "SELECT DISTINCT thread, id FROM placements JOIN stories ON number = story WHERE pinned AND story"
            )
            if story_of := dict(self._db.run(f"{of_threads} {AMONG}", [row["number"] for row in own])):
                updates.append(live.pin(event or None, story_of))
            updates.append(live.rescore(event or None, [row["id"] for row in own]))
        return updates

    def _release(self, updates: list[Update]) -> dict[int, list[str]]:
        """Of each story that has just been found true or false, the threads that say something else."""
        db, released = self._db, {}
        decided = db.column(
            "SELECT DISTINCT story FROM log JOIN stories ON stories.number = story WHERE log.number > ? "
            "AND action IN ('status', 'claim') AND status IN ('true', 'false') AND merged_into IS NULL",
            db.recall("logged", 0),
        )
        for story in lists.read(db, decided):
            if threads := self._checks.claims.strays(db, story):
                updates += self._recall(f"story = ? AND thread {AMONG}", story["number"], threads)
                threads = [thread for thread in threads if self._live.story_of(story["event"], thread) == story["id"]]
                updates.append(self._live.release(story["event"], threads))
                released[story["number"]] = [
                    t for t in threads if self._live.story_of(story["event"], t) != story["id"]
                ]
        return {story: threads for story, threads in released.items() if threads}

    def _is_taken(self, event: Event, story: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM stories WHERE id = ? AND event = ?", story, event or ""))


def _next_work(db: Connection, most: int) -> Work:
    last = db.value("SELECT max(number) FROM (SELECT number FROM waiting ORDER BY number LIMIT ?)", most) or 0
    return Work(
        posts.load(db, "number IN (SELECT post FROM waiting WHERE number <= ?) ORDER BY number", last),
        last,
        db.rows("SELECT number, id FROM removed"),
        db.rows(
            "SELECT stale.number AS turn, stories.number, event, id, pinned, posts FROM stale "
            "LEFT JOIN stories ON stories.number = story ORDER BY turn DESC LIMIT ?",
            ROUND_STORIES,
        ),
    )


def _follow_merge(db: Connection, gone: int, into: int) -> None:
    """A story in the log joins another only when its posts turn out to be replies in that one's threads."""
    if gone == into:
        return
    if not db.value("SELECT pinned FROM stories WHERE number = ?", gone):
        stories.join(db, gone, into)
    elif not db.value("SELECT 1 FROM placements WHERE story = ? LIMIT 1", gone) and not log.disagree(db, gone, into):
        log.merge(db, gone, into, log.PROGRAM)
