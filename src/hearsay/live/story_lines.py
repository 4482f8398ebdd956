"""What `watch --verify` prints. Most replies come after their source's window, so a story is printed many times."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import polars as pl

from hearsay.evidence.checker import Checker
from hearsay.live.checks import LiveChecks
from hearsay.live.state import History, from_rows, to_rows
from hearsay.live.stories import Event, Key, LiveStories, Update
from hearsay.params import Params
from hearsay.places.listing import place_key
from hearsay.posts.revisions import Revisions
from hearsay.result import Moment, Story, Thread
from hearsay.scoring.champion import Champion
from hearsay.stories.links import HELD

NOTICED_CHANGE = 0.02  # in priority


@dataclass
class _Unprinted:
    """One event's stories that were scored again, and the printed ids that have gone: into another story, or None."""

    stories: dict[str, Story] = field(default_factory=dict)
    gone: dict[str, str | None] = field(default_factory=dict)
    threads: dict[str, list[Thread]] = field(default_factory=dict)  # by story
    split_from: dict[str, str] = field(default_factory=dict)


class StoryLines:
    """Posts wait until a window closes, so that a moment's stories are as they stood at its end."""

    def __init__(self, champion: Champion, params: Params, history: History, checker: Checker) -> None:
        self._stories, self._most = LiveStories(champion, params), params.live.history
        self._checks = LiveChecks(checker, self._stories)
        self._waiting = HELD.to_frame()
        self._unprinted: dict[Event, _Unprinted] = {}
        # Of each printed story, its priority, and a hash of what else a reader would want to hear of again.
        self._printed: dict[Key, tuple[float, int | None]] = {(e, story): (0, None) for e, _, story in history.stories}
        self.withdrawn = False
        """Whether a post has been deleted from a story since that was last printed."""

        story_of = {(event, thread): story for event, thread, story in history.stories}
        self._note(self._stories.restore(from_rows(history.posts, history.columns), story_of))
        self._checks.hear(self._stories.posts())
        self._note([self._stories.rescore(event) for event in self._stories.events])
        for event, story in self._printed:  # its posts may have been deleted in a run without --verify
            unprinted = self._unprinted.setdefault(event, _Unprinted())
            if story not in unprinted.stories:
                unprinted.gone.setdefault(story, None)

    def history(self) -> History:
        """A story that has gone is kept, with no thread, until that has been printed."""
        posts = pl.concat([self._stories.posts(), self._waiting])
        stories = [(*thread, story) for thread, story in self._stories.story_ids().items()]
        gone = [(event, "", story) for event, unprinted in self._unprinted.items() for story in unprinted.gone]
        return History(posts.columns, to_rows(posts), stories + gone)

    def add(self, posts: pl.DataFrame, revisions: Revisions) -> None:
        """A post that is too late for its window still counts for its story."""
        if revisions:
            self._waiting = revisions.apply(self._waiting)
            self._checks.hear(HELD.to_frame(), revisions)
            updates = self._stories.update(HELD.to_frame(), revisions)
            self.withdrawn |= any(any(update.changes) for update in updates)
            self._note(updates)
        if len(self._waiting) > self._most // 4:
            self._take(pl.lit(True))
        self._waiting = pl.concat([self._waiting, posts.select(HELD.names())])

    def with_stories(self, moment: Moment) -> dict[str, Any]:
        """The moment, with the stories behind its summary and those that have changed."""
        event = moment["event"]
        self._take(pl.col("event").eq_missing(event) & (pl.col("time") < datetime.fromisoformat(moment["end"])))
        for line in moment["summary"]:
            line["story"] = self._stories.story_of(event, line["id"])
        behind = {story for line in moment["summary"] if (story := line["story"])}
        if unscored := behind - self._unprinted.get(event, _Unprinted()).stories.keys():
            self._note([self._stories.rescore(event, unscored)])
        return {**moment, **self._print(event, behind)}

    def changes(self) -> list[dict[str, Any]]:
        """A line for each event in which a story has changed or gone since it was last printed."""
        self._take(pl.lit(True))
        self.withdrawn = False
        lines = [{"event": event, **self._print(event, set())} for event in sorted(self._unprinted, key=str)]
        if self._stories.forget(self._most):
            held = {(event, story) for (event, _), story in self._stories.story_ids().items()}
            self._checks.forget(self._printed.keys() - held)
            self._printed = {story: standing for story, standing in self._printed.items() if story in held}
        return [line for line in lines if line["stories"] or "removed" in line]

    def _take(self, due: pl.Expr) -> None:
        posts, self._waiting = self._waiting.filter(due), self._waiting.filter(~due)
        self._note(self._stories.update(posts))
        self._checks.hear(posts)
        outdated = self._checks.due()
        for event in {event for event, _ in outdated}:
            self._note([self._stories.rescore(event, [story for of, story in outdated if of == event])])

    def _note(self, updates: list[Update]) -> None:
        for event, changes, stories, threads, *_ in updates:
            unprinted = self._unprinted.setdefault(event, _Unprinted())
            gone = {**changes.merged, **dict.fromkeys(changes.removed)}
            unprinted.gone = {story: gone.get(into or "", into) for story, into in unprinted.gone.items()}
            unprinted.gone |= {story: into for story, into in gone.items() if (event, story) in self._printed}
            unprinted.split_from |= changes.split
            for story in gone:
                unprinted.stories.pop(story, None)
            for story in changes.created:
                unprinted.gone.pop(story, None)
            unprinted.stories |= {story["id"]: story for story in stories}
            unprinted.threads |= {story["id"]: [] for story in stories}
            for thread in threads:
                unprinted.threads[thread["story"]].append(thread)

    def _print(self, event: Event, wanted: set[str]) -> dict[str, Any]:
        unprinted = self._unprinted.pop(event, _Unprinted())
        for name, into in sorted(unprinted.gone.items()):
            self._printed.pop((event, name), None)
            if into is not None:
                unprinted.stories[into].setdefault("merged", []).append(name)
        for name, origin in unprinted.split_from.items():
            if name in unprinted.stories and (event, origin) in self._printed:
                unprinted.stories[name]["split_from"] = origin
        self._checks.forget([(event, name) for name in unprinted.gone])
        threads = [thread for story in unprinted.stories for thread in unprinted.threads[story]]
        checked, stories = self._checks.apply(event, list(unprinted.stories.values()), threads), []
        for story in sorted(checked, key=lambda story: (-story["priority"], -story["reach"])):
            priority, standing = self._printed.get((event, story["id"]), (0, None))
            changed = standing != _standing(story) or abs(story["priority"] - priority) >= NOTICED_CHANGE
            if changed or story["id"] in wanted or "merged" in story:
                self._printed[event, story["id"]] = story["priority"], _standing(story)
                stories.append(story)
        removed = sorted(name for name, into in unprinted.gone.items() if into is None)
        return {"stories": stories, "removed": removed} if removed else {"stories": stories}


def _standing(story: Story) -> int:
    """The texts count, so that an edited or deleted one is replaced wherever it was shown."""
    texts = [post["text"] for post in (*story["evidence"], *story.get("variants", ()), *story["checks"])]
    texts += map(place_key, story["places"])
    return hash((story["verdict"], story["reach"], story["headline"], *story["threads"], *sorted(texts)))
