"""A stream's stories, scored again as batches change them. `watch --verify` and the desk are loops over this."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.live.rescoring import rescore
from hearsay.params import Params
from hearsay.places.finding import load_finder
from hearsay.places.listing import EventPlaces
from hearsay.posts.revisions import Revisions
from hearsay.result import Story, Thread
from hearsay.scoring.champion import Champion
from hearsay.sources import without_duplicates
from hearsay.stories.held import Touched
from hearsay.stories.ids import Changes
from hearsay.stories.links import HELD
from hearsay.stories.update import Stories

SLACK = 1.2  # posts are forgotten many at a time
PINNED_THREADS = 3

Event = str | None
Key = tuple[Event, str]  # of a post, a thread or a story


class Update(NamedTuple):
    """What has become of one event."""

    event: Event
    changes: Changes
    stories: list[Story]  # the created, the changed, and those nearest to them
    threads: list[Thread]  # of those stories. Of a very large one, only the threads and posts that were read
    placed: dict[str, str]  # the thread of each post that is new, was edited or has moved
    moved: dict[str, str]  # the story of each thread that is new or has moved


class LiveStories:
    """It is for one thread of execution at a time. Late copies of deleted posts are the caller's to keep out.

    `is_taken` says whether a story that is no longer held has this event and id, which no new story may then take.
    `tells` is as `Stories` takes it, with the event first.
    """

    def __init__(
        self,
        champion: Champion,
        params: Params,
        is_taken: Callable[[Event, str], bool] = lambda *_: False,
        tells: Callable[[Event, str, list[str], list[str]], list[bool] | None] = lambda *_: None,
    ) -> None:
        self.champion, self._params, self._is_taken, self._tells = champion, params, is_taken, tells
        self.events: dict[Event, Stories] = {}
        self._places: dict[Event, EventPlaces] = defaultdict(partial(EventPlaces, load_finder(params.places.gazetteer)))

    def update(self, posts: pl.DataFrame, revisions: Revisions | None = None) -> list[Update]:
        """Take in a batch's posts, edits and deletions."""
        parts = _by_event(posts)
        updates = []
        for event in dict.fromkeys([*parts, *(self.events if revisions else ())]):
            stories = self._stories(event)
            latest, deleted = _revised(stories, parts.get(event, HELD.to_frame()), revisions)
            if len(latest) or deleted:
                updates.append(self._scored(stories, *stories.update(latest, deleted, partial(self._encode, {}))))
        return updates

    def restore(
        self,
        posts: pl.DataFrame,
        story_of: Mapping[Key, str],
        vectors: Mapping[Key, Embeddings] | None = None,
        pinned: Iterable[Key] = (),
    ) -> list[Update]:
        """Hold whole stored threads again, in the stories that they had. Only one with no story is grouped and scored.

        Posts that have no `vectors` are embedded.
        """
        known: dict[Event, dict[str, str]] = {}
        for (event, thread), story in story_of.items():
            known.setdefault(event, {})[thread] = story
        for event, story in pinned:
            self._stories(event).ids.pinned.add(story)
        updates = []
        for event, part in _by_event(posts).items():
            stories = self._stories(event)
            encode = partial(self._encode, vectors or {})
            changes, touched = stories.update(without_duplicates(part), (), encode, known.get(event))
            if any(changes):
                updates.append(self._scored(stories, changes, touched))
        return updates

    def rescore(self, event: Event, stories: Collection[str] | None = None) -> Update:
        """These stories, or all that are held, with nothing regrouped."""
        held = self._stories(event)
        names = held.ids.threads_of.keys() if stories is None else held.ids.threads_of.keys() & stories
        return self._scored(held, Changes([], sorted(names), {}, {}, []))

    def pin(self, event: Event, story_of: Mapping[str, str]) -> Update:
        """Put threads in stories, as a person has decided. Those stories, and any that they leave, are then pinned."""
        stories = self._stories(event)
        return self._scored(stories, stories.pin(story_of))

    def release(self, event: Event, threads: list[str]) -> Update:
        stories = self._stories(event)
        return self._scored(stories, stories.release(threads))

    def swap(self, champion: Champion) -> list[Update]:
        """Score all that is held with another model. Stories and their ids stay as they are."""
        same_encoder = champion.manifest.encoder == self.champion.manifest.encoder
        vectors = {
            (event, name): node.vector
            for event, stories in self.events.items()
            for name, node in stories.held.nodes.items()
            if same_encoder
        }
        pinned = [(event, story) for event, stories in self.events.items() for story in stories.ids.pinned]
        swapped = LiveStories(champion, self._params, self._is_taken, self._tells)
        swapped.restore(self.posts(), self.story_ids(), vectors, pinned)
        updates = [swapped.rescore(event) for event in swapped.events]
        self.champion, self.events = champion, swapped.events  # only now, in case that model fails
        return updates

    def forget(self, most: int) -> list[Key]:
        """Once well over `most` posts are held, drop threads down to that, the longest silent first, and return them.

        One thread may keep half as many: its first post and its latest. A pinned story keeps the first posts of a few
        threads, so that its claim is still known when it comes again.
        """
        if sum(len(stories.held.posts) for stories in self.events.values()) <= SLACK * most:
            return []
        threads = [(stories, thread) for stories in self.events.values() for thread in stories.held.threads]
        threads.sort(key=lambda entry: (entry[0].held.latest(entry[1]), entry[1]), reverse=True)
        cuts: dict[Stories, dict[str, int]] = {}
        room_for_pinned = min(
            most // 4, 2 * PINNED_THREADS * sum(len(each.ids.pinned) for each in self.events.values())
        )
        room = most - room_for_pinned
        for stories, thread in threads:
            kept = min(reach := stories.held.reach[thread], max(1, most // 2))
            room -= kept
            if room < 0:
                story = stories.ids.story_of[thread]
                is_pinned = story in stories.ids.pinned and thread in islice(
                    stories.ids.threads_of[story], PINNED_THREADS
                )
                kept = int(is_pinned and room_for_pinned > 0)
                room_for_pinned -= 2 * kept
            if kept < reach:
                cuts.setdefault(stories, {})[thread] = kept
        for stories, cut in cuts.items():
            stories.forget(cut)
        return [(stories.event, thread) for stories, cut in cuts.items() for thread in cut if not cut[thread]]

    def story_of(self, event: Event, post: str) -> str | None:
        """Of any held post, reposts included."""
        stories = self.events.get(event)
        return stories.ids.story_of.get(stories.held.thread_of(post) or "") if stories else None

    def holds(self, event: Event, post: str) -> bool:
        return self.story_of(event, post) is not None

    def posts(self) -> pl.DataFrame:
        """All that are held. A reply to a post that has been forgotten names its thread, so that it finds it again."""
        tables = [HELD.to_frame()]
        for held in (stories.held for stories in self.events.values()):
            cut_off = {
                name: node.thread for name, node in held.nodes.items() if node.depth and node.parent not in held.nodes
            }
            thread = pl.col("id").replace_strict(cut_off, default=pl.col("thread"), return_dtype=pl.String)
            tables.append(held.table(held.posts).with_columns(thread=thread))
        return pl.concat(tables)

    def story_ids(self) -> dict[Key, str]:
        """Of every held thread."""
        return {(event, t): story for event, each in self.events.items() for t, story in each.ids.story_of.items()}

    def _stories(self, event: Event) -> Stories:
        if event not in self.events:
            is_taken, tells = partial(self._is_taken, event), partial(self._tells, event)
            self.events[event] = Stories(event, self._params.verifier.grouping, is_taken, tells)
        return self.events[event]

    def _encode(self, known: Mapping[Key, Embeddings], rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Embeddings]]:
        """It is called once for each new or edited post, so this is also where their places are counted."""
        keys = rows.select("event", "id").rows()
        self._places[keys[0][0]].hear(rows["text"].to_list())
        marked = self.champion.encoder.mark(rows)
        embedded = iter(self.champion.encoder.encode(marked.filter([key not in known for key in keys])).embeddings)
        vectors = [known[key] if key in known else next(embedded) for key in keys]
        return marked.select("unjudgeable", "multilingual"), vectors

    def _scored(self, stories: Stories, changes: Changes, touched: Touched | None = None) -> Update:
        placed = touched[1] if touched else {}
        places = self._places[stories.event]
        scored = rescore(stories, changes, placed.keys(), self.champion.predictor, places, self._params)
        moved, stories.moved = stories.moved, {}
        return Update(stories.event, changes, *scored, placed, moved)


def _by_event(posts: pl.DataFrame) -> dict[Event, pl.DataFrame]:
    return {part["event"][0]: part for part in posts.select(HELD.names()).partition_by("event") if len(part)}


def _revised(stories: Stories, posts: pl.DataFrame, revisions: Revisions | None) -> tuple[pl.DataFrame, set[str]]:
    """The latest version of each new or revised post, and the ids of the held posts that are gone."""
    held = stories.held
    concerned = held.concerned(revisions) if revisions else set()
    if not (before := concerned | (held.posts.keys() & posts["id"].to_list())):
        return without_duplicates(posts), set()
    kept = revisions.apply(held.table(before)) if revisions else held.table(before)
    return without_duplicates(pl.concat([kept, posts])), before.difference(kept["id"])
