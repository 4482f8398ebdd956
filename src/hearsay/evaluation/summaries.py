"""Two measures of a summary: its useful places on CrisisLex, and its coverage of stories on PHEME."""

import re
from collections.abc import Callable, Iterator

import polars as pl

from hearsay.posts.table import conform
from hearsay.result import SummaryLine

PLACES = 10
Summariser = Callable[[pl.DataFrame, list[str]], list[SummaryLine]]
"""From a window's posts, and the texts that the window before it showed, to ten lines."""


def useful_places(posts: pl.DataFrame, summarise: Summariser) -> list[float]:
    """The share of places that hold an informative post unlike all above it.

    There is a figure for each 6-hour window of this one event that has 40 posts or more.
    """
    shares = []
    for window, lines in _summaries(posts, "6h", pl.len() >= 40, summarise):
        informative = set(window.filter(informativeness="informative")["id"])
        bags = [_words(line["text"]) for line in lines]
        useful = [
            line["id"] in informative and not any(_alike(bags[place], above) for above in bags[:place])
            for place, line in enumerate(lines)
        ]
        shares.append(sum(useful) / PLACES)
    return shares


def story_coverage(posts: pl.DataFrame, summarise: Summariser) -> list[float]:
    """The stories with a source post in the summary, over the stories present (ten at most).

    There is a figure for each 1-hour window of this one event that has sources of three stories or more.
    """
    story = pl.col("story").drop_nulls().n_unique()
    shares = []
    for window, lines in _summaries(posts, "1h", story >= 3, summarise):
        covered = window.filter(pl.col("id").is_in([line["id"] for line in lines])).select(story).item()
        shares.append(covered / min(window.select(story).item(), PLACES))
    return shares


def _summaries(
    posts: pl.DataFrame, length: str, counts: pl.Expr, summarise: Summariser
) -> Iterator[tuple[pl.DataFrame, list[SummaryLine]]]:
    """The windows that count, with their summaries. The ranker sees no label, and follows on from the window before."""
    windows = (
        conform(posts).sort("time", "id").with_columns(start=pl.col("time").dt.truncate(length)).partition_by("start")
    )
    counted = [window.select(counts).item() for window in windows]
    shown: list[str] = []
    for window, is_counted, precedes_one in zip(windows, counted, [*counted[1:], False], strict=True):
        if is_counted or precedes_one:
            lines = summarise(conform(window.select("id", "time", "text", "parent_id")), shown)
            if is_counted:
                yield window, lines
        shown = [line["text"] for line in lines] if precedes_one else []


def _words(text: str) -> set[str]:
    """Written apart from the rankers' words, so that the measure does not move with them."""
    return set(re.findall(r"\w+", re.sub(r"https?:\S*|@\w+|\bRT\b", " ", text).lower()))


def _alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= 0.6 * len(one | other)
