"""The stories of a live stream. Most replies come after their source's window, so stories are scored many times."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import polars as pl

from hearsay.analysis import verify_threads
from hearsay.live.state import HISTORY_COLUMNS, History, Name, from_rows, to_rows
from hearsay.live.stream import without_deleted
from hearsay.params import Params
from hearsay.posts.table import KEY, conform
from hearsay.posts.threads import build_and_place, build_threads
from hearsay.result import Moment, Story
from hearsay.scoring.champion import Champion
from hearsay.sources import without_duplicates

NOTICED_CHANGE = 0.02  # in priority


class Stories:
    def __init__(self, champion: Champion, params: Params, history: History) -> None:
        self._champion, self._params = champion, params
        self._posts = from_rows(history.posts, HISTORY_COLUMNS)
        self._story_of = {(event, thread): story for event, thread, story in history.stories}
        self._printed: dict[tuple[Name, str], tuple[object, float]] = {}
        self._changed: set[Name] = set(self._posts["event"])

    def history(self) -> History:
        return History(to_rows(self._posts), [(*thread, story) for thread, story in self._story_of.items()])

    def add(self, posts: pl.DataFrame, deleted: Sequence[str]) -> None:
        """A post that is too late for its window still counts for its story."""
        if len(self._posts) > 1.2 * self._params.live.history:
            self._forget()
        self._posts = without_deleted(
            without_duplicates(pl.concat([self._posts, posts.select(HISTORY_COLUMNS)])), deleted
        )
        self._changed |= set(posts["event"])

    def tell(self, moment: Moment) -> dict[str, Any]:
        """The moment, with the stories behind its summary and those that have changed, as they stood at its end."""
        event = moment["event"]
        posts = self._of(event).filter(pl.col("time") < datetime.fromisoformat(moment["end"]))
        threaded, placed = build_and_place(posts, posts)
        stories = self._verify(event, threaded)
        thread_of = dict(placed.select("id", "thread").iter_rows())
        for line in moment["summary"]:
            line["story"] = self._story_of.get((event, thread_of.get(line["id"], "")))
        self._changed.add(event)
        return {**moment, "stories": self._news(stories, {line["story"] for line in moment["summary"]})}

    def updates(self) -> list[dict[str, Any]]:
        """For each event, the stories that are new or have changed since they were last printed."""
        events, self._changed = sorted(self._changed, key=lambda event: event or ""), set()
        news = {event: self._news(self._verify(event, build_threads(self._of(event))), set()) for event in events}
        return [{"event": event, "stories": stories} for event, stories in news.items() if stories]

    def _of(self, event: Name) -> pl.DataFrame:
        return conform(self._posts.filter(pl.col("event").eq_missing(event)))

    def _verify(self, event: Name, threaded: pl.DataFrame) -> list[Story]:
        """A story keeps the id that its earliest thread was printed under, and lists any others as `merged`."""
        stories = verify_threads(threaded, self._champion, self._params)["stories"] if len(threaded) else []
        taken: set[str] = set()
        known = {}
        for story in sorted(stories, key=lambda story: (story["first_seen"], story["id"])):
            earlier = [
                self._story_of[event, thread] for thread in story["threads"] if (event, thread) in self._story_of
            ]
            free = (name for name in [*earlier, *story["threads"]] if name not in taken)
            story["id"] = next(free, f"{story['id']}-{len(taken)}")
            taken.add(story["id"])
            known[story["id"]] = earlier
            self._story_of.update({(event, thread): story["id"] for thread in story["threads"]})
        for story in stories:
            if merged := sorted(set(known[story["id"]]) - taken):
                story["merged"] = merged
        return stories

    def _news(self, stories: list[Story], wanted: set[str | None]) -> list[Story]:
        news = []
        for story in stories:
            key = story["event"], story["id"]
            standing = story["verdict"], story["reach"], len(story["threads"])
            before, priority = self._printed.get(key, (None, 0.0))
            changed = standing != before or abs(story["priority"] - priority) >= NOTICED_CHANGE
            if changed or story["id"] in wanted or "merged" in story:
                self._printed[key] = standing, story["priority"]
                news.append(story)
        return news

    def _forget(self) -> None:
        """Drop whole threads, the longest silent first. One that is too long keeps its source and latest posts."""
        whole = conform(self._posts)
        roots = build_and_place(whole, whole)[1].rename({"thread": "root"})
        posts = (
            self._posts.join(roots, KEY, nulls_equal=True)
            .with_columns(latest=pl.col("time").max().over("event", "root"), source=pl.col("id") == pl.col("root"))
            .sort("latest", "root", "source", "time", "id", descending=True)
            .head(self._params.live.history)
        )
        self._posts = posts.select(HISTORY_COLUMNS)
        threads = set(posts.select("event", "root").iter_rows())
        self._story_of = {thread: story for thread, story in self._story_of.items() if thread in threads}
        stories = {(event, story) for (event, _), story in self._story_of.items()}
        self._printed = {story: standing for story, standing in self._printed.items() if story in stories}
