"""Evidence on a stream's stories. Both change as it runs: a feed is updated, or a trusted account speaks."""

from collections.abc import Collection
from dataclasses import replace

import polars as pl

from hearsay.evidence.checker import Checker, as_claims
from hearsay.evidence.matching import Claim
from hearsay.evidence.reading.statements import from_trusted, is_by
from hearsay.live.stories import Event, Key, LiveStories
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import KEY
from hearsay.result import Story, Thread
from hearsay.stories.links import HELD

STATEMENTS = 1000  # the latest posts of trusted accounts that count
HEADLINES = 2000  # the latest stories, from which an event's own words are known


class LiveChecks:
    def __init__(self, checker: Checker, stories: LiveStories) -> None:
        self._trusted, self._stories = checker.trusted, stories
        self._base = self._checker = replace(checker, trusted=())
        self._said, self._stamp = HELD.to_frame(), checker.library.stamp()
        self._claims: dict[Key, Claim] = {}
        self._checked: set[Key] = set()
        self._has_changed = False

    def hear(self, posts: pl.DataFrame, revisions: Revisions | None = None) -> None:
        if not self._trusted:
            return
        said = pl.concat([self._said, posts.filter(is_by(self._trusted)).select(HELD.names())])
        said = (revisions.apply(said) if revisions else said).unique(KEY, keep="last", maintain_order=True)
        if not said.equals(self._said):
            self._said, self._has_changed = said.tail(STATEMENTS), True
            self._checker = self._base.including(from_trusted(self._said, self._trusted))

    def due(self) -> list[Key]:
        """The stories whose checks may be out of date, as the evidence has changed since this was last asked."""
        stamp = self._base.library.stamp()
        if stamp == self._stamp and not self._has_changed:
            return []
        self._stamp, self._has_changed = stamp, False
        found = self._checker.matcher.match(list(self._claims.values()), self._checker.indexes())
        return [story for story, matches in zip(self._claims, found, strict=True) if matches or story in self._checked]

    def apply(self, event: Event, stories: list[Story], threads: list[Thread]) -> list[Story]:
        names = [(event, story["id"]) for story in stories]
        self._claims.update(zip(names, as_claims(stories, threads, HELD.to_frame()), strict=True))
        posts, headlines = HELD.to_frame(), []
        if stories and self._checker.indexes():
            held = self._stories.events[event].held
            nodes = [
                node for story in stories for name in story["threads"] for node in held.threads.get(name, {}).values()
            ]
            posts = held.table(held.posts.keys() & {name for node in nodes for name in (node.id, *node.reposts)})
            headlines = list(self._claims.values())[-HEADLINES:]
        checked, _ = self._checker.apply(stories, threads, posts, headlines=headlines)
        self._checked.difference_update(names)
        self._checked.update((event, story["id"]) for story in checked if story["checks"])
        return checked

    def forget(self, stories: Collection[Key]) -> None:
        for story in stories:
            self._claims.pop(story, None)
            self._checked.discard(story)
