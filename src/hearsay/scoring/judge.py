"""From any predictor to stories, priorities and verdicts: the one path of a fold and of `verify`."""

import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params import Params
from hearsay.posts.table import KEY, VERACITIES
from hearsay.scoring.scores import STANCE_SCHEMA, Predictor, Scores
from hearsay.stories.background import Backgrounds
from hearsay.stories.grouping import stories_and_graphs
from hearsay.stories.layout import numbered, thread_numbers
from hearsay.stories.neighbours import EventGraph, event_graphs

THREAD_SCHEMA = pl.Schema(
    dict.fromkeys(("event", "thread", "story"), pl.String)
    | dict.fromkeys(("rumour", *VERACITIES, "priority"), pl.Float64)
    | {"verdict": pl.String, "reason": pl.String, "typical": pl.Float64}
    | dict.fromkeys(("signals", "related"), pl.List(pl.String))
)
REASONS = {
    "undecided": "Nothing settles it yet.",
    "not_rumour": "It does not read like a rumour.",
    "likely_true": "It is told and received as true rumours are.",
    "likely_false": "It is told and received as false rumours are.",
    "unverified": "It is told and received like rumours that are never settled.",
}
BY_SPREAD = " It is ranked by its reach and growth."


def judge(marked: pl.DataFrame, embeddings: Embeddings, predictor: Predictor, params: Params) -> Scores:
    """Whole events, grouped into stories and scored. `marked` is a threaded table that the encoder has marked."""
    grouped, graphs = stories_and_graphs(marked, embeddings, params.verifier.grouping)
    return _scored(grouped, embeddings, predictor, params, graphs)


def score_stories(
    grouped: pl.DataFrame,
    embeddings: Embeddings,
    predictor: Predictor,
    params: Params,
    backgrounds: Backgrounds | None = None,
) -> Scores:
    """Stories that are already made. With `backgrounds`, they may be a part of their event."""
    graphs = [event for event, _ in event_graphs(grouped, embeddings, params.verifier.grouping, backgrounds)]
    return _scored(grouped, embeddings, predictor, params, graphs)


def _scored(
    grouped: pl.DataFrame, embeddings: Embeddings, predictor: Predictor, params: Params, graphs: list[EventGraph]
) -> Scores:
    """Every thread, in the table's order, with the columns of THREAD_SCHEMA."""
    if grouped.is_empty():
        return Scores(THREAD_SCHEMA.to_frame(), STANCE_SCHEMA.to_frame())
    threads, stances = predictor.predict(grouped, embeddings, params.verifier, graphs)
    threads = _completed(threads, grouped)
    if grouped["unjudgeable"].count():
        threads = _withheld(threads, grouped)
        stances = stances.join(_readable(grouped), on=KEY, how="semi", nulls_equal=True, maintain_order="left")
    return Scores(threads, stances)


def _completed(predicted: pl.DataFrame, grouped: pl.DataFrame) -> pl.DataFrame:
    """A model need give only its chances, in any order."""
    defaults = {
        "priority": pl.col("rumour").fill_null(1) * (1 - pl.col("true")),
        "verdict": pl.lit("undecided"),
        "typical": pl.lit(1),
        "signals": pl.lit([]),
        "related": pl.lit([]),
    }
    threads = grouped.filter(depth=0).select("event", "thread", "story")
    return (
        threads.join(
            predicted.cast({"event": pl.String}), ["event", "thread"], "left", nulls_equal=True, maintain_order="left"
        )
        .with_columns(**{name: value for name, value in defaults.items() if name not in predicted.columns})
        .with_columns(reason=pl.col("verdict").replace(REASONS))
        .select(THREAD_SCHEMA.names())
        .cast(THREAD_SCHEMA)
    )


def _readable(marked: pl.DataFrame) -> pl.DataFrame:
    """A reply has a stance only if both it and its claim can be read."""
    readable = pl.col("unjudgeable").is_null()
    return marked.filter(readable & readable.first().over("event", "thread")).select(KEY)


def _withheld(threads: pl.DataFrame, marked: pl.DataFrame) -> pl.DataFrame:
    """No scores for the threads whose first post cannot be read."""
    why = marked.filter(depth=0)["unjudgeable"]
    if not why.count():
        return threads
    instead = {
        **dict.fromkeys(("rumour", *VERACITIES), pl.lit(None)),
        "priority": pl.lit(_spread(threads, marked)),
        "verdict": pl.lit("undecided"),
        "reason": pl.lit(why + BY_SPREAD),
        "signals": pl.lit([], pl.List(pl.String)),
    }
    unread = pl.lit(why.is_not_null())
    return threads.with_columns(pl.when(unread).then(new).otherwise(name).alias(name) for name, new in instead.items())


def _spread(threads: pl.DataFrame, marked: pl.DataFrame) -> pl.Series:
    """For each thread, a priority from its story's reach, and its reach per hour.

    It stays under a quarter, so the claims that are known to need checking most come first.
    """
    story = numbered(threads.select("event", "story").iter_rows())
    stories = (
        marked.with_columns(number=story[thread_numbers(marked)])
        .group_by("number")
        .agg(
            reach=pl.len() + pl.col("reposts").sum(),
            hours=(pl.col("time").max() - pl.col("time").min()).dt.total_seconds() / 3600,
        )
        .sort("number")
    )
    reach, hours = stories["reach"].to_numpy(), stories["hours"].to_numpy()
    spread = np.log(reach) + np.log1p(reach / (1 + hours))
    return pl.Series((spread / (spread + 10) / 4)[story])
