"""Scores for the stories that a batch has changed, from a bounded part of what is held."""

import heapq
from collections.abc import Collection
from itertools import chain

import polars as pl

from hearsay.params import Params
from hearsay.result import Story, Thread
from hearsay.scoring.judge import score_stories
from hearsay.scoring.results import as_results
from hearsay.scoring.scores import Predictor
from hearsay.stories.held import Node, as_threaded, in_order
from hearsay.stories.ids import Changes
from hearsay.stories.update import Stories, evenly

NEAREST = 3  # stories whose scores a change may move, and that are read for a score
LEAST_COSINE = 0.3
READ_POSTS = 400  # of one story, beside its new ones


def rescore(
    stories: Stories, changes: Changes, new: Collection[str], predictor: Predictor, params: Params
) -> tuple[list[Story], list[Thread]]:
    """The created and changed stories and those nearest to them, with their threads. `new` are the batch's posts."""
    due = {*changes.created, *changes.changed}
    due |= stories.near(due, NEAREST, LEAST_COSINE)
    if not due:
        return [], []
    held, story_of = stories.held, stories.ids.story_of
    new_in: dict[str, list[Node]] = {}
    for name in held.nodes.keys() & new:
        new_in.setdefault(story_of[held.nodes[name].thread], []).append(held.nodes[name])
    nodes, reposts = list[Node](), dict[str, int]()
    for name in due | stories.near(due, NEAREST, LEAST_COSINE):
        read, unread = _read(stories, name, new_in.get(name, []))
        nodes += read
        reposts |= unread

    nodes = in_order(nodes)
    threaded, vectors = as_threaded(nodes)
    grouped = threaded.with_columns(
        pl.col("reposts") + pl.Series([reposts.get(node.id, 0) for node in nodes]),
        story=pl.Series([story_of[node.thread] for node in nodes]),
    )
    scored, threads = as_results(
        grouped, score_stories(grouped, vectors, predictor, params, {stories.event: stories.background})
    )
    scored = [story for story in scored if story["id"] in due]
    for story in scored:
        if len(story["threads"]) < len(whole := stories.ids.threads_of[story["id"]]):
            story["threads"] = sorted(whole, key=lambda thread: (held.nodes[thread].time, thread))
        for post in story["evidence"]:
            held.nodes[post["id"]].quoted = True
    return scored, [thread for thread in threads if thread["story"] in due]


def _read(stories: Stories, story: str, new: list[Node]) -> tuple[Collection[Node], dict[str, int]]:
    """The posts that a story is scored on, and how many others each first post stands for, as if they were reposts.

    A large story is read by its new posts, those that it has quoted, its first and largest threads, and an even sample.
    """
    held, threads = stories.held, stories.ids.threads_of[story]
    nodes = list(chain.from_iterable(held.threads[thread].values() for thread in threads))
    if len(nodes) <= READ_POSTS + len(new):
        return nodes, {}
    quoted = [node for node in nodes if node.quoted][-READ_POSTS // 4 :]
    sample = {*new, *quoted, *evenly(nodes, READ_POSTS // 2)}
    first = min(threads, key=lambda thread: held.nodes[thread].time)
    largest = heapq.nlargest(READ_POSTS // 4, threads, key=held.reach.__getitem__)
    unread = {thread: held.reach[thread] for thread in sorted({first, *largest, *(node.thread for node in sample)})}
    sample.update(held.nodes[thread] for thread in unread)
    share, rest = divmod(sum(map(held.reach.__getitem__, threads)) - sum(unread.values()), len(unread))
    for node in sample:
        unread[node.thread] -= 1 + len(node.reposts)
    return sample, {thread: posts + share + (place < rest) for place, (thread, posts) in enumerate(unread.items())}
