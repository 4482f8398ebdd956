"""Windows: what a detector sees of one, how long they should be, and which times are strays."""

from typing import NamedTuple

import polars as pl

from hearsay.durations import UNITS, seconds

SECOND = 1_000_000  # times are in microseconds

SEVERAL = 3  # the posts that it takes to believe a jump in time
LONG_SILENCE = 7 * UNITS["d"]
BREAK = 365 * UNITS["d"]
FEWEST_SILENT_WINDOWS = 20

LENGTHS = [seconds(length) for length in ("1m", "5m", "15m", "30m", "1h", "3h", "6h", "12h", "1d", "3d", "7d", "30d")]
USUAL_LENGTH = seconds("5m")
ENOUGH_POSTS = 20  # with fewer in a window, a doubling cannot be told from chance
FEWEST_POSTS = 8  # from which counts of posts or of words can flag a window
CROWDED = 1_000  # a minute of such a window holds enough

Lengths = dict[str | None, int]  # of each event's windows, in seconds


class Sample(NamedTuple):
    """Some or all of a window's posts. A term is a word's number or, below 0, that of an account that is answered."""

    texts: list[str]
    terms: list[int]  # commonest first
    counts: list[int]  # of the posts that have each
    replies: int
    reports: list[list[int]]  # the words of each post that informs, and neither answers nor repeats another
    lone: list[list[int]]  # those of each that is no reply and no chatter, if there are fewer than FEWEST_POSTS


class Window(NamedTuple):
    """A window that holds a post. Empty ones are only counted, so a silence of years costs nothing."""

    posts: int
    gap: int = 0  # empty windows since the last one
    covered: float = 1.0  # the share of the window from its first post on
    sample: Sample | None = None


def window_index(length: int | pl.Expr) -> pl.Expr:
    """Windows start at multiples of their length from the Unix epoch."""
    return pl.col("time").dt.epoch("us") // (length * SECOND)


def starts_afresh(gap: int, length: int, seen: int) -> bool:
    """Whether the `seen` posts before a gap belong to another time, as one dated 1970 does."""
    return gap >= FEWEST_SILENT_WINDOWS and gap * length >= (LONG_SILENCE if seen < SEVERAL else BREAK)


def without_strays(counts: pl.DataFrame) -> pl.DataFrame:
    """Drop each post or two that a long silence parts from the rest of an event, unless all its posts are like that.

    `counts` has the columns event, time and count, and is in order of the first two.
    """
    apart = pl.col("time").diff().dt.total_seconds() >= LONG_SILENCE
    stretch = (apart | pl.col("event").ne_missing(pl.col("event").shift())).fill_null(True).cum_sum()
    posts = pl.col("count").sum().over("stretch")
    return (
        counts.with_columns(stretch=stretch)
        .with_columns(stray=posts < SEVERAL)
        .filter(~pl.col("stray") | pl.col("stray").all().over("event"))
        .drop("stretch", "stray")
    )


def choose_lengths(times: pl.DataFrame) -> Lengths:
    """For each event, the shortest window in which its typical post has enough others, and that leaves 20 windows."""
    minutes = times.group_by("event", pl.col("time").dt.truncate("1m")).len("count").sort("event", "time")
    minutes, count = without_strays(minutes), pl.col("count").sort()
    chosen = dict.fromkeys(minutes["event"].unique(maintain_order=True), USUAL_LENGTH)
    for length in LENGTHS[1:]:
        windows = minutes.group_by("event", window_index(length)).agg(pl.col("count").sum())
        rates = windows.group_by("event").agg(
            typical=count.filter(count.cum_sum() * 2 >= count.sum()).first(),
            span=pl.col("time").max() - pl.col("time").min(),
        )
        thin = []
        for event, typical, span in rates.iter_rows():
            if length == USUAL_LENGTH and typical >= CROWDED:
                chosen[event] = LENGTHS[0]
            elif span >= FEWEST_SILENT_WINDOWS:
                chosen[event] = length
                thin += [event] * (typical < ENOUGH_POSTS)
        if not thin:
            break
        minutes = minutes.filter(pl.col("event").is_in(pl.Series(thin, dtype=pl.String).implode(), nulls_equal=True))
    return chosen


def length_by_event(lengths: Lengths) -> pl.Expr:
    """Each row's length of window."""
    if len(distinct := set(lengths.values())) <= 1:
        return pl.lit(min(distinct, default=USUAL_LENGTH), pl.Int64)
    return pl.col("event").replace_strict(lengths, return_dtype=pl.Int64)
