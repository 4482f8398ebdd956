"""Scores as the result's stories and threads, with the posts that bear on each story."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import polars as pl

from hearsay.posts.table import VERACITIES, iso
from hearsay.posts.text import copy_key, plain
from hearsay.result import Evidence, Story, Thread
from hearsay.scoring.scores import Scores
from hearsay.scoring.stances import SURE
from hearsay.stories.layout import source_rows
from hearsay.stories.variants import differing

SHOWN_STANCES = ("deny", "query", "support")
POSTS_PER_STANCE = 5
HEADLINE_ORDER = {"support": 3, "query": 2, "deny": 1}  # a question still names the claim, and a comment may not
DIGITS = 4

Columns = dict[str, list[Any]]


def as_results(threaded: pl.DataFrame, scores: Scores) -> tuple[list[Story], list[Thread]]:
    """Stories and threads by falling priority. `scores` is what `judge` gave for this table."""
    posts = threaded.select(
        "event",
        "id",
        "author",
        "url",
        "reposts",
        "depth",
        pl.col("text").fill_null(""),
        time=iso(pl.col("time")),
        plain=plain(pl.col("text")),
        copy=copy_key(pl.col("text")),
    ).to_dict(as_series=False)
    posts["stance"], posts["confidence"] = _stances(scores.stances, zip(posts["event"], posts["id"], strict=True))

    spans = pairwise([*source_rows(threaded).tolist(), len(threaded)])
    judged = scores.threads.to_dicts()
    for thread, (first, end) in zip(judged, spans, strict=True):
        thread["rows"] = range(first, end)
        thread["reach"] = end - first + sum(posts["reposts"][first:end])
        thread["priority"] = round(thread["priority"], DIGITS + 2)
    judged.sort(key=lambda thread: (-thread["priority"], -thread["reach"], posts["time"][thread["rows"][0]]))

    stories = defaultdict(list)
    for thread in judged:
        stories[thread["event"], thread["story"]].append(thread)
    return [_story(threads, posts) for threads in stories.values()], [_thread(thread, posts) for thread in judged]


def _stances(stances: pl.DataFrame, keys: Iterable[tuple[str | None, str]]) -> tuple[list[Any], list[float]]:
    """Each post's stance, and the model's confidence in it, which is 1 if it gives none."""
    said = {(event, post): rest for event, post, *rest in stances.rows()}
    rows = [(*said.get(key, [None]), 1) for key in keys]
    return [row[0] for row in rows], [row[1] for row in rows]


def _thread(thread: dict[str, Any], posts: Columns) -> Thread:
    chances: Any = None if thread["true"] is None else {name: round(thread[name], DIGITS) for name in VERACITIES}
    return {
        "id": thread["thread"],
        "event": thread["event"],
        "story": thread["story"],
        "rumour": thread["rumour"] and round(thread["rumour"], DIGITS),
        "priority": thread["priority"],
        "verdict": thread["verdict"],
        "reason": thread["reason"],
        "veracity": chances,
        "stance": {posts["id"][row]: posts["stance"][row] for row in thread["rows"]},
    }


def _story(threads: list[dict[str, Any]], posts: Columns) -> Story:
    """Its highest thread, which comes first, gives a story its scores. The most typical one that states it heads it."""

    def stance(thread: dict[str, Any]) -> Any:
        return posts["stance"][thread["rows"][0]]

    def fitness(thread: dict[str, Any]) -> tuple[int, float]:
        clarity = posts["confidence"][thread["rows"][0]]
        return HEADLINE_ORDER.get(stance(thread), 0), thread["typical"] * clarity * thread["reach"] ** 0.05

    top, head = threads[0], max(threads, key=fitness)
    threads = [head, *(thread for thread in threads if thread is not head)]
    stating = [thread for thread in threads if thread is head or stance(thread) in ("support", None)]
    in_time = sorted(threads, key=lambda thread: (posts["time"][thread["rows"][0]], thread["thread"] != top["story"]))
    return {
        "id": top["story"],
        "event": top["event"],
        "headline": posts["text"][head["rows"][0]],
        "first_seen": posts["time"][in_time[0]["rows"][0]],
        "reach": sum(thread["reach"] for thread in threads),
        "threads": [thread["thread"] for thread in in_time],
        "priority": top["priority"],
        "verdict": top["verdict"],
        "reason": top["reason"],
        "evidence": _evidence(threads, posts),
        "variants": [
            {
                "text": posts["text"][stating[places[0]]["rows"][0]],
                "threads": [stating[place]["thread"] for place in places],
            }
            for places in differing([posts["plain"][thread["rows"][0]] for thread in stating])
        ],
        "signals": top["signals"],
        "related": top["related"],
        "only_denied": stance(head) == "deny",
    }


def _evidence(threads: list[dict[str, Any]], posts: Columns) -> list[Evidence]:
    """Each wording once. The most reposted come first, and then the clearest direct answers."""
    rows = [row for thread in threads for row in thread["rows"] if posts["stance"][row] in SHOWN_STANCES]
    rows = [row for row in rows if posts["stance"][row] == "support" or posts["confidence"][row] >= SURE]
    rows.sort(key=lambda row: (-posts["reposts"][row], posts["depth"][row] != 1, -posts["confidence"][row]))
    shown: dict[str, list[int]] = {stance: [] for stance in SHOWN_STANCES}
    seen = {posts["copy"][threads[0]["rows"][0]]}  # a claim is no evidence for itself
    for row in rows:
        if len(alike := shown[posts["stance"][row]]) < POSTS_PER_STANCE and posts["copy"][row] not in seen:
            seen.add(posts["copy"][row])
            alike.append(row)
    fields = Evidence.__annotations__
    return [{name: posts[name][row] for name in fields} for alike in shown.values() for row in alike]  # type: ignore[misc]
