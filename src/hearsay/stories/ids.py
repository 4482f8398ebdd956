"""Which story each thread is in, under ids that last, and what has become of each id."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

NAMESAKE = 3  # an id leaves the thread that it was named for only to go with more than so many times the threads

# Given a group's free threads, and how many of the group each story has: the pinned story that takes each, if any does.
Admit = Callable[[list[str], Counter[str]], dict[str, str]]


class Changes(NamedTuple):
    """Story ids. A story that was `split` from another is among the `created` too."""

    created: list[str]
    changed: list[str]
    merged: dict[str, str]  # from an id that has gone, to the story that took its threads
    split: dict[str, str]  # from a new id, to the story that it came out of
    removed: list[str]


class StoryIds:
    """A `pinned` story keeps its id and its threads. Others may join it. `is_taken` knows the ids in use elsewhere."""

    def __init__(self, is_taken: Callable[[str], bool]) -> None:
        self._is_taken = is_taken
        self.story_of: dict[str, str] = {}
        self.threads_of: dict[str, dict[str, None]] = {}
        self.pinned: set[str] = set()
        self._moved_from: dict[str, str | None] = {}  # by thread, since the last `changes`
        self._existed: dict[str, bool] = {}  # by story, at the last `changes`

    def put(self, thread: str, story: str | None) -> None:
        """Move a thread, with None out of any story, as if it had always been there."""
        if (before := self.story_of.pop(thread, None)) is not None:
            del self.threads_of[before][thread]
            if not self.threads_of[before]:
                del self.threads_of[before]
        if story is not None:
            self.story_of[thread] = story
            self.threads_of.setdefault(story, {})[thread] = None

    def move(self, thread: str, story: str | None) -> None:
        """As `put`, for a move that `changes` reports."""
        if (before := self.story_of.get(thread)) != story:
            self._moved_from.setdefault(thread, before)
            for name in before, story:
                if name is not None:
                    self._existed.setdefault(name, name in self.threads_of)
            self.put(thread, story)

    def adopt(self, groups: Collection[list[str]], new: set[str], admit: Admit) -> None:
        """Follow a new grouping of some threads, each group in order of time. `new` are those whose claims are new.

        An id goes with one part of its threads, and where several meet, the earliest stays. Where only a sample of a
        story was grouped, the rest of it stays with the id, and joins another story only if most of that sample does.
        """
        # A story that no new claim is grouped with was only at the edge of what was compared, and is left as it is.
        reached = {self.story_of.get(thread) for group in groups if not new.isdisjoint(group) for thread in group}
        groups = [[thread for thread in group if self.story_of.get(thread) in reached] for group in groups]
        groups = [group for group in groups if group]
        votes = [Counter(self.story_of[thread] for thread in group if thread in self.story_of) for group in groups]
        grouped, heirs, best = Counter[str](), dict[str, Counter[str]](), Counter[str]()
        for group, vote in zip(groups, votes, strict=True):
            grouped.update(vote)
            for story, threads in vote.items():
                if (weight := threads * (NAMESAKE if story in group else 1)) > best[story]:
                    heirs[story], best[story] = vote, weight
        sampled = {story for story, threads in grouped.items() if threads < len(self.threads_of[story])}

        moves: dict[str, str] = {}
        for group, vote in zip(groups, votes, strict=True):
            own = [story for story in vote if story not in self.pinned and heirs[story] is vote]
            meeting = [story for story in own if story not in sampled or 2 * vote[story] > grouped[story]]
            joining = (self.threads_of[story] for story in meeting[1:] if story in sampled)
            free = [thread for thread in chain(group, *joining) if self.story_of.get(thread) not in self.pinned]
            admitted = {} if self.pinned.isdisjoint(vote) else admit(free, vote)
            if rest := [thread for thread in free if thread not in admitted]:
                moves |= dict.fromkeys(rest, next(chain(meeting, own), None) or self.new_id(rest))
            moves |= admitted
        for thread, story in moves.items():
            self.move(thread, story)

    def new_id(self, threads: Sequence[str]) -> str:
        """The first of these threads' ids that names no story."""
        names = chain(threads, (f"{threads[0]}-{number}" for number in count(2)))
        free = (name for name in names if name not in self.threads_of and name not in self._existed)
        return next(name for name in free if not self._is_taken(name))

    def moved(self) -> dict[str, str]:
        """The story of each thread that has begun or moved since the last `changes`."""
        return {thread: self.story_of[thread] for thread in self._moved_from if thread in self.story_of}

    def changes(self, touched: Collection[str], successors: Mapping[str, str]) -> Changes:
        """Since the last call. `touched` are threads, and `successors` say where the posts of ended ones now are."""
        flows = Counter(
            (before, after)
            for thread, before in self._moved_from.items()
            if before is not None and (after := self.story_of.get(successors.get(thread, thread))) is not None
        )
        created = [story for story, existed in self._existed.items() if not existed and story in self.threads_of]
        gone = [story for story, existed in self._existed.items() if existed and story not in self.threads_of]
        rising = [flow for flow, _ in reversed(flows.most_common())]
        went_to = dict(rising)
        came_from = {after: before for before, after in rising if before in self.threads_of}
        changed = {self.story_of[thread] for thread in touched if thread in self.story_of}
        changed |= self.threads_of.keys() & self._existed
        self._moved_from, self._existed = {}, {}
        self.pinned.difference_update(gone)
        return Changes(
            sorted(created),
            sorted(changed.difference(created)),
            {story: went_to[story] for story in sorted(gone) if story in went_to},
            {story: came_from[story] for story in sorted(created) if story in came_from},
            sorted(story for story in gone if story not in went_to),
        )
