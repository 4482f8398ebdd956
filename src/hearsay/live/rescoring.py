"""Scores for the stories that a batch has changed, from a bounded part of what is held."""

import heapq
from collections.abc import Collection
from itertools import chain
from statistics import median

import polars as pl

from hearsay.durations import HOUR
from hearsay.params import Params
from hearsay.places.listing import EventPlaces
from hearsay.result import Story, Thread
from hearsay.scoring.judge import score_stories
from hearsay.scoring.results import as_results
from hearsay.scoring.scores import Predictor
from hearsay.stories.held import Node, as_threaded, in_order
from hearsay.stories.ids import Changes
from hearsay.stories.update import Stories, evenly

NEAREST = 5  # stories whose scores a change may move, and that are read for a score
LEAST_COSINE = 0.4
READ_POSTS = 400  # of a story that is scored, beside its new ones
NEIGHBOUR_POSTS = 100  # of one that is only near it


def rescore(
    stories: Stories, changes: Changes, new: Collection[str], predictor: Predictor, places: EventPlaces, params: Params
) -> tuple[list[Story], list[Thread]]:
    """The stories that are due, with their threads. `new` are the batch's posts."""
    hour_ago = (stories.background.latest or 0) - HOUR
    if not (due := _due(stories, changes, hour_ago)):
        return [], []
    held, story_of = stories.held, stories.ids.story_of
    new_in: dict[str, list[Node]] = {}
    for name in held.nodes.keys() & new:
        new_in.setdefault(story_of[held.nodes[name].thread], []).append(held.nodes[name])
    nodes, reposts = list[Node](), dict[str, int]()
    for name in due | stories.near(due, NEAREST, LEAST_COSINE):
        read, unread = _read(stories, name, new_in.get(name, []), READ_POSTS if name in due else NEIGHBOUR_POSTS)
        nodes += read
        reposts |= unread
        if name in due:
            stories.recent.pop(name, None)
            if len(read) > 2 and (second := median(node.time for node in read) / 10**6) > hour_ago:
                stories.recent[name] = second

    nodes = in_order(nodes)
    threaded, vectors = as_threaded(nodes)
    grouped = threaded.with_columns(
        pl.col("reposts") + pl.Series([reposts.get(node.id, 0) for node in nodes]),
        story=pl.Series([story_of[node.thread] for node in nodes]),
    )
    scores = score_stories(grouped, vectors, predictor, params, {stories.event: stories.background})
    is_due = pl.col("story").is_in(list(due))
    scored, threads = as_results(rows := grouped.filter(is_due), scores._replace(threads=scores.threads.filter(is_due)))
    places.add_to(scored, threads, rows)
    for story in scored:
        if len(story["threads"]) < len(whole := stories.ids.threads_of[story["id"]]):
            story["threads"] = sorted(whole, key=lambda thread: (held.nodes[thread].time, thread))
        for post in story["evidence"]:
            held.nodes[post["id"]].quoted = True
    return scored, threads


def _due(stories: Stories, changes: Changes, hour_ago: int) -> set[str]:
    """Those that changed, the small ones nearest to them, and those whose scores may say that they are growing fast."""
    changed = {*changes.created, *changes.changed}
    near = stories.near(changed, NEAREST, LEAST_COSINE)
    small = {story for story in near if len(_nodes(stories, story)) <= NEIGHBOUR_POSTS}
    return changed | small | {story for story, second in stories.recent.items() if second <= hour_ago}


def _nodes(stories: Stories, story: str) -> list[Node]:
    return list(chain.from_iterable(stories.held.threads[thread].values() for thread in stories.ids.threads_of[story]))


def _read(stories: Stories, story: str, new: list[Node], most: int) -> tuple[Collection[Node], dict[str, int]]:
    """The posts that a story is scored on, and how many others each first post stands for, as if they were reposts.

    A large story is read by its new posts, those that it has quoted, its first and largest threads, and an even sample.
    """
    held, threads, nodes = stories.held, stories.ids.threads_of[story], _nodes(stories, story)
    if len(nodes) <= most + len(new):
        return nodes, {}
    quoted = [node for node in nodes if node.quoted][-most // 4 :]
    sample = {*new, *quoted, *evenly(nodes, most // 2)}
    first = min(threads, key=lambda thread: held.nodes[thread].time)
    largest = heapq.nlargest(most // 4, threads, key=held.reach.__getitem__)
    unread = {thread: held.reach[thread] for thread in sorted({first, *largest, *(node.thread for node in sample)})}
    sample.update(held.nodes[thread] for thread in unread)
    share, rest = divmod(sum(map(held.reach.__getitem__, threads)) - sum(unread.values()), len(unread))
    for node in sample:
        unread[node.thread] -= 1 + len(node.reposts)
    return sample, {thread: posts + share + (place < rest) for place, (thread, posts) in enumerate(unread.items())}
