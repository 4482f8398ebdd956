"""Threads as trees: the order in which their posts are read, and the threads that the report carries."""

from collections.abc import Iterator, Mapping
from datetime import tzinfo

import numpy as np
import polars as pl

from hearsay.posts.threads import parent_rows
from hearsay.report.wording import utc_offset, web_link
from hearsay.result import Result, Story, Thread

LONGEST_TEXT = 2_000
LONGEST_NAME = 100
MOST_POSTS_OF_A_THREAD = 1_000  # the nearest to its first, so every one has its parent
THREADS_AT_ONCE = 2_000
DOUBTS = ("deny", "query")


def in_reading_order(threaded: pl.DataFrame, threads: list[Thread]) -> pl.DataFrame:
    """Each reply under its parent, with its `stance`, and whether it `leads_to_doubt`: is one, or has one below it."""
    said = {(thread["event"], post): stance for thread in threads for post, stance in thread["stance"].items()}
    stances = [said.get(post) for post in threaded.select("event", "id").iter_rows()]
    doubted = [stance in DOUBTS for stance in stances]
    replies: list[list[int]] = [[] for _ in stances]
    waiting = []
    for row, parent in reversed(list(enumerate(parent_rows(threaded).tolist()))):
        if parent < 0:
            waiting.append(row)
            stances[row] = stances[row] if stances[row] in DOUBTS else None  # that a claim supports itself is no news
        else:
            replies[parent].append(row)
            doubted[parent] |= doubted[row]
    order = []
    while waiting:
        order.append(waiting.pop())
        waiting += replies[order[-1]]
    marks = {"stance": pl.Series(stances, dtype=pl.String), "leads_to_doubt": pl.Series(doubted, dtype=pl.Boolean)}
    return threaded.with_columns(**marks)[order]


def packed_threads(
    threaded: pl.DataFrame, result: Result, stories: list[Story], events: Mapping[str | None, int], zone: tzinfo
) -> Iterator[dict[str, object]]:
    """The threads as the page's script draws them, most needed first. `stories` are in their order of need."""
    quoted = {(story["event"], post["id"]) for story in stories for post in story["evidence"]}
    spans = threaded.with_row_index("row").group_by("event", "thread").agg(pl.col("row").first(), pl.len())
    rows_of = {(event, thread): range(row, row + size) for event, thread, row, size in spans.iter_rows()}
    needed = _in_order_of_need(result["threads"], stories, quoted)
    for first in range(0, len(needed), THREADS_AT_ONCE):
        threads = needed[first : first + THREADS_AT_ONCE]
        whole = [rows_of[thread["event"], thread["id"]] for thread in threads]
        kept = [rows[:MOST_POSTS_OF_A_THREAD] for rows in whole]
        columns = _columns(in_reading_order(threaded[np.concatenate(kept)], threads), quoted, zone)
        start = 0
        for thread, all_rows, rows in zip(threads, whole, kept, strict=True):
            posts = {name: column[start : start + len(rows)] for name, column in columns.items()}
            times = posts["time"]
            posts["time"] = [times[0], *(time - times[0] for time in times[1:])]
            facts = {
                "id": thread["id"],
                "event": events[thread["event"]],
                "story": thread["story"],
                "size": len(all_rows),
            }
            yield facts | {name: column for name, column in posts.items() if any(column) or name in ("text", "time")}
            start += len(rows)


def _in_order_of_need(threads: list[Thread], stories: list[Story], quoted: set[tuple[str | None, str]]) -> list[Thread]:
    """The tenth thread of the first story is needed as much as the first of the tenth. Quoted threads come first."""
    places = {(story["event"], story["id"]): place for place, story in enumerate(stories, 1)}
    taken = dict.fromkeys(places, 0)
    needs = []
    for thread in sorted(
        threads, key=lambda thread: not any((thread["event"], post) in quoted for post in thread["stance"])
    ):
        story = thread["event"], thread["story"]
        taken[story] += 1
        needs.append((places[story] * taken[story], thread))
    return [thread for _, thread in sorted(needs, key=lambda pair: pair[0])]


def _columns(posts: pl.DataFrame, quoted: set[tuple[str | None, str]], zone: tzinfo) -> dict[str, list]:
    """`time` is on the reader's clock. Only a post that a card quotes needs its id."""
    posts = posts.with_columns(text=_cut("text", LONGEST_TEXT), author=_cut("author", LONGEST_NAME))
    offsets = [utc_offset(time, zone) for time in posts["time"]]
    return {
        **posts.select("text", "author", "reposts", "stance", "depth", "leads_to_doubt").to_dict(as_series=False),
        "time": (posts["time"].dt.epoch("s") + pl.Series(offsets, dtype=pl.Int64)).to_list(),
        "quoted": [post if (event, post) in quoted else "" for event, post in posts.select("event", "id").iter_rows()],
        # A link usually spells out its author, which need not be stored twice.
        "link": [
            (web_link(url) or "").replace("\0", "").replace(f"/{author}/", "\0")
            for url, author in posts.select("url", "author").iter_rows()
        ],
    }


def _cut(column: str, limit: int) -> pl.Expr:
    text = pl.col(column).fill_null("")
    return pl.when(text.str.len_chars() > limit).then(text.str.head(limit) + "…").otherwise(text)
