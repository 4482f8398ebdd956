"""From posts to the result: which threads to verify, and what the champion makes of them."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.params import Params
from hearsay.params.analysis import Budget
from hearsay.places.finding import load_finder
from hearsay.places.listing import add_places
from hearsay.posts.table import KEY, unlabelled
from hearsay.posts.threads import build_and_place, build_threads
from hearsay.result import InputTally, Result
from hearsay.scoring.champion import Champion, Manifest
from hearsay.scoring.judge import judge
from hearsay.scoring.results import as_results
from hearsay.scoring.scores import Predictor, Scores
from hearsay.scoring.screening import encode_screened
from hearsay.timeline.batch import Detected, detect_in

THREAD = ["event", "thread"]
BUDGET_PERIODS = 20  # of an event, each with as many threads


class Analysis(NamedTuple):
    """The result, and what the report shows beside it. `threaded` holds the threads that were verified."""

    result: Result
    threaded: pl.DataFrame
    timeline: pl.DataFrame
    params: Params
    manifest: Manifest


class Stages(NamedTuple):
    """The two that treat each event apart, so that a flow can have a cluster do them."""

    detect: Callable[[pl.DataFrame, Params], Detected]
    judge: Callable[[pl.DataFrame, Embeddings, Predictor, Params], Scores]


HERE = Stages(detect_in, judge)


def verify_posts(posts: pl.DataFrame, champion: Champion, params: Params) -> Result:
    """Every thread and story."""
    return verify_threads(build_threads(unlabelled(posts)), champion, params)


def analyse_posts(
    posts: pl.DataFrame, tally: InputTally, champion: Champion, params: Params, stages: Stages = HERE
) -> Analysis:
    """The moments and the stories. A budget, if one is set, always covers the threads behind the summaries."""
    posts = unlabelled(posts)
    detected = stages.detect(posts, params)
    summarised = [*detected.moments, *detected.overall]
    lines = [(moment["event"], line["id"]) for moment in summarised for line in moment["summary"]]
    threaded, shown = build_and_place(posts, pl.DataFrame(lines, schema=dict.fromkeys(KEY, pl.String), orient="row"))
    chosen, left = _choose(threaded, shown, params.analysis)
    verified = verify_threads(chosen, champion, params, stages)

    story_of_thread = {(thread["event"], thread["id"]): thread["story"] for thread in verified["threads"]}
    story_of = {(event, post): story_of_thread.get((event, thread)) for event, post, thread in shown.iter_rows()}
    for moment in summarised:
        for line in moment["summary"]:
            line["story"] = story_of.get((moment["event"], line["id"]))
    result: Result = {"input": tally, **detected.result(), "threads_left": left, **verified}
    return Analysis(result, chosen, detected.timeline, params, champion.manifest)


def verify_threads(threaded: pl.DataFrame, champion: Champion, params: Params, stages: Stages = HERE) -> Result:
    finder = load_finder(params.places.gazetteer)  # first, so that a bad gazetteer wastes no time
    # The vectors are freed before the result is made, since each takes about as much memory as the other.
    scores = stages.judge(*encode_screened(threaded, champion.encoder, champion.predictor), champion.predictor, params)
    stories, threads = as_results(threaded, scores)
    add_places(stories, threads, threaded, finder)
    return {"model": champion.manifest.title, "stories": stories, "threads": threads}


def _choose(threaded: pl.DataFrame, shown: pl.DataFrame, budget: Budget) -> tuple[pl.DataFrame, int]:
    """The rows to verify, and how many threads that leaves.

    An old thread has had longer to be discussed, so a thread competes only with those of its own period. Periods take
    turns, newest first, and so do events.
    """
    if budget.threads is None and budget.posts is None:
        return threaded, 0
    place = pl.int_range(pl.len())
    threads = (
        threaded.group_by(THREAD)
        .agg(pl.col("time").min(), posts=pl.len(), reach=pl.len() + pl.col("reposts").sum())
        .sort("time", "thread", descending=True)
        .with_columns(period=(place * BUDGET_PERIODS // pl.len()).over("event"))
        .sort("reach", descending=True, maintain_order=True)
        .sort(place.over("event", "period"), "period")
        .sort(place.over("event"), "event")
    )
    others = threads.join(shown, on=THREAD, how="anti", nulls_equal=True, maintain_order="left")
    affordable = others.filter(
        place < (budget.threads or len(threads)),
        pl.col("posts").cum_sum() - pl.col("posts") < (budget.posts or len(threaded)),
    )
    left = others.slice(len(affordable))
    return threaded.join(left, on=THREAD, how="anti", nulls_equal=True, maintain_order="left"), len(left)
