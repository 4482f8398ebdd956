"""From whole windows of posts to moments. A batch and a live stream both come through `close_windows`."""

from collections.abc import Iterator
from itertools import repeat
from typing import Annotated, get_args

import polars as pl
from msgspec import Meta, Struct

from hearsay.errors import InputError
from hearsay.params import Params
from hearsay.posts.table import spell_time
from hearsay.result import Moment, SummaryLine
from hearsay.timeline.detectors.adaptive import Adaptive
from hearsay.timeline.detectors.baselines import Every, Hsieh, Zubiaga
from hearsay.timeline.detectors.detector import Tally
from hearsay.timeline.detectors.han import Han
from hearsay.timeline.detectors.samples import sample_windows
from hearsay.timeline.summaries.rankers import RANKERS, summarise_windows
from hearsay.timeline.windows import SECOND, Sample, Window, starts_afresh, window_index

AnyDetector = Adaptive | Han | Hsieh | Zubiaga | Every
DETECTORS: dict[str, type[AnyDetector]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyDetector)}

Index = Annotated[int, Meta(ge=-(10**12), le=10**12)]


class Track(Struct, forbid_unknown_fields=True):
    """What one event's closed windows leave behind."""

    detector: AnyDetector
    last: Index
    seen: Tally = 0
    shown: Annotated[list[str], Meta(max_length=1_000)] = []


def check_choices(params: Params) -> None:
    """Refuse a misspelt name at once, and not at the first moment."""
    for what, name, known in (
        ("detector", params.moments.detector, DETECTORS),
        ("ranker", params.moments.ranker, RANKERS),
    ):
        if name not in known:
            raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(known)}.")


def close_windows(
    tracks: dict[str | None, Track], posts: pl.DataFrame, length: int | pl.Expr, params: Params
) -> tuple[list[Moment], pl.DataFrame]:
    """Carry `tracks` over whole windows of posts, which are in order of event, time and id.

    Returns the moments, and a row for each window: event, index, count and flagged.
    """
    kind = DETECTORS[params.moments.detector]
    windows = count_windows(posts, length)
    samples: Iterator[Sample | None] = sample_windows(posts, windows) if kind.reads_text else repeat(None)
    flags, moments, spans = [], [], []
    owners: list[Track] = []  # of each moment
    for (event, index, count, first_row, covered, seconds), sample in zip(windows.iter_rows(), samples, strict=False):
        track = tracks.get(event)
        if track is None or starts_afresh(index - track.last - 1, seconds, track.seen):
            track = tracks[event] = Track(kind(), index - 1)
        reason = track.detector.step(Window(count, index - track.last - 1, covered, sample), params.detectors)
        track.last, track.seen = index, track.seen + count
        flags.append(reason is not None)
        if reason is not None:
            moments.append(moment_of(event, (index * seconds, (index + 1) * seconds), count, reason, []))
            spans.append((first_row, count))
            owners.append(track)
    shown = {place: track.shown for place, track in enumerate(owners) if not place or track is not owners[place - 1]}
    for moment, track, summary in zip(moments, owners, summarise_windows(posts, spans, params, shown), strict=True):
        moment["summary"], track.shown = summary, [line["text"] for line in summary]
    return moments, windows.select("event", "index", "count", flagged=pl.Series(flags, dtype=pl.Boolean))


def count_windows(posts: pl.DataFrame, length: int | pl.Expr) -> pl.DataFrame:
    """A row for each window of sorted posts: event, index, count, first_row, covered and length."""
    event, index, span = pl.col("event"), pl.col("index"), pl.col("length").cast(pl.Int64) * SECOND
    return (
        posts.lazy()
        .select("event", "time", index=window_index(length))
        .with_row_index("first_row")
        .filter(event.ne_missing(event.shift()) | index.ne_missing(index.shift()))
        .with_columns(length=length)
        .select(
            "event",
            "index",
            count=pl.col("first_row").shift(-1, fill_value=len(posts)).cast(pl.Int64) - pl.col("first_row"),
            first_row="first_row",
            covered=((index + 1) * span - pl.col("time").dt.epoch("us")) / span,
            length="length",
        )
        .collect()
    )


def moment_of(event: str | None, span: tuple[int, int], count: int, reason: str, summary: list[SummaryLine]) -> Moment:
    start, end = map(spell_time, span)
    return {"event": event, "start": start, "end": end, "count": count, "reason": reason, "summary": summary}
