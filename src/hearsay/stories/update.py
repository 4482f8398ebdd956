"""An event's stories from one batch to the next: posts, edits and deletions go in, and changes come out.

A first update groups the whole event, as `analyse` does. A later one groups the claims that are new with the stories
nearest to them, against the background of all that is held, so its cost follows the batch.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params.verifier import Grouping
from hearsay.stories.background import Background
from hearsay.stories.centres import Centres
from hearsay.stories.grouping import with_stories
from hearsay.stories.held import Encode, HeldThreads, Node, Touched, as_threaded, in_order
from hearsay.stories.ids import Changes, StoryIds

NEAREST = 3  # stories that a new claim is grouped with
SAMPLE = 100  # threads that stand for a larger story

Item = TypeVar("Item")
# Given a pinned story, some of its texts and some others: which of those tell its claim, or None if any may join it.
Tells = Callable[[str, list[str], list[str]], list[bool] | None]


class Stories:
    def __init__(
        self, event: str | None, grouping: Grouping, is_taken: Callable[[str], bool], tells: Tells = lambda *_: None
    ) -> None:
        self.event, self._grouping, self._tells = event, grouping, tells
        self.held, self.ids, self.background = HeldThreads(), StoryIds(is_taken), Background()
        self._claims: dict[str, Node] = {}  # each thread's first post, as the background has it
        self._centres = Centres()
        self.recent: dict[str, float] = {}
        """The second of the median post, for each story that was scored while that was under an hour old."""
        self.moved: dict[str, str] = {}
        """The story of each thread that the last changes began or moved."""

    def update(
        self, posts: pl.DataFrame, deleted: Collection[str], encode: Encode, known: Mapping[str, str] | None = None
    ) -> tuple[Changes, Touched]:
        """A post with a held id is an edit. A new thread whose story is `known` goes there, and that is no change."""
        touched = self.held.update(posts, deleted, encode)
        claims, ended = self._follow_claims(touched.threads)
        restored = {thread: known[thread] for thread in claims if thread in known} if known else {}
        for thread, story in restored.items():
            self.ids.put(thread, story)
        self._recentre(set(restored.values()))

        successors = {thread: after for thread in ended if (after := self.held.thread_of(thread))}
        for thread, after in successors.items():
            if after not in self.ids.story_of:  # the first post has come at last
                self.ids.move(after, self.ids.story_of[thread])
        for thread in ended:
            self.ids.move(thread, None)
        self._regroup([thread for thread in claims if thread not in restored])
        return self._changes(touched.threads - restored.keys(), successors), touched

    def pin(self, stories: Mapping[str, str]) -> Changes:
        """Put these threads in these stories, and pin those and any that they leave."""
        for thread in sorted(self.ids.story_of.keys() & stories):
            self.ids.pinned |= {self.ids.story_of[thread], stories[thread]}
            self.ids.move(thread, stories[thread])
        return self._changes((), {})

    def release(self, threads: list[str]) -> Changes:
        """Take these threads out of their pinned stories, and group them as if they had just come."""
        for thread in threads:
            self.ids.move(thread, None)
        self._regroup(threads)
        return self._changes((), {})

    def forget(self, threads: Mapping[str, int]) -> None:
        """Keep only so many posts of each of these threads. That is no change to report."""
        stories = {self.ids.story_of[thread] for thread in threads}
        for thread, keep in threads.items():
            self.held.forget(thread, keep)
        for thread in self._follow_claims(threads.keys())[1]:
            self.ids.put(thread, None)
        self._recentre(stories)
        self.ids.pinned &= self.ids.threads_of.keys()

    def near(self, stories: Collection[str], count: int, least: float) -> set[str]:
        """The `count` others that are nearest to each."""
        vectors = self._centres.of(sorted(stories))
        return set(self._centres.nearest(vectors, self.background.topic(), count + 1, least)).difference(stories)

    def _follow_claims(self, threads: Collection[str]) -> tuple[list[str], list[str]]:
        """Bring the background up to date. Returns the threads whose claims are new, and those that have ended."""
        added, taken = [], []
        for thread in sorted(threads):
            before = self._claims.pop(thread, None)
            if now := self.held.nodes[thread] if thread in self.held.threads else None:
                self._claims[thread] = now
            if not (before and now and before.text == now.text):
                added += [now] if now else []
                taken += [before] if before else []
        for sign, nodes in (-1, taken), (1, added):
            if nodes:
                self.background.add(*as_threaded(nodes), sign)
        return [node.id for node in added], [node.id for node in taken if node.id not in self._claims]

    def _regroup(self, threads: list[str]) -> None:
        if not threads:
            return
        stories = {self.ids.story_of[thread] for thread in threads if thread in self.ids.story_of}
        stories.update(self._centres.nearest(self._vectors(threads), self.background.topic(), NEAREST))
        part = {*threads, *(thread for story in stories for thread in self._sample(story))}
        marked, vectors = as_threaded(in_order(self._claims[thread] for thread in part))
        grouped = with_stories(marked, vectors, self._grouping, {self.event: self.background})
        groups: dict[str, list[str]] = {}
        in_time = grouped.sort("time", pl.col("thread") != pl.col("story"), "thread")
        for thread, group in in_time.select("thread", "story").iter_rows():
            groups.setdefault(group, []).append(thread)
        self.ids.adopt(groups.values(), set(threads), self._admit)

    def _admit(self, threads: list[str], vote: Counter[str]) -> dict[str, str]:
        told = {
            story: self._tells(story, self._texts(self._sample(story)), self._texts(threads))
            for story in vote
            if story in self.ids.pinned
        }
        # What joins a pinned story stays in it, so a stray thread of one must not draw a whole group in.
        are_most = sum(vote[story] for story in told if told[story] is None) >= sum(
            vote[story] for story in vote if story not in told
        )
        admitted = {}
        for place, thread in enumerate(threads):
            if stories := [story for story, own in told.items() if (are_most if own is None else own[place])]:
                distances = np.linalg.norm(self._centres.of(stories) - self._claims[thread].vector, axis=1)
                admitted[thread] = stories[distances.argmin()]
        return admitted

    def _texts(self, threads: Iterable[str]) -> list[str]:
        return [self._claims[thread].text or "" for thread in threads]

    def _changes(self, touched: Collection[str], successors: Mapping[str, str]) -> Changes:
        self.moved = self.ids.moved()
        changes = self.ids.changes(touched, successors)
        self._recentre([*changes.created, *changes.changed, *changes.merged, *changes.removed])
        return changes

    def _recentre(self, stories: Iterable[str]) -> None:
        for story in sorted(stories):
            if threads := self._sample(story):
                self._centres.set(story, self._vectors(threads).mean(0))
            else:
                self._centres.discard(story)
                self.recent.pop(story, None)

    def _sample(self, story: str) -> Sequence[str]:
        return evenly(list(self.ids.threads_of.get(story, ())), SAMPLE)

    def _vectors(self, threads: Iterable[str]) -> Embeddings:
        return np.array([self._claims[thread].vector for thread in threads])


def evenly(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` of them, from the first to the last."""
    if len(items) <= count:
        return items
    return [items[place * (len(items) - 1) // (count - 1)] for place in range(count)]
