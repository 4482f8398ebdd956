"""From posts to the result: which threads to verify, and what the champion makes of them."""

from typing import NamedTuple

import polars as pl

from hearsay.detection.batch import detect_in
from hearsay.params import Params
from hearsay.params.analysis import Budget
from hearsay.posts import KEY, unlabelled
from hearsay.reposts import originals
from hearsay.result import InputTally, Result
from hearsay.threads import build_threads
from hearsay.verifier.champion import Champion, Manifest
from hearsay.verifier.evidence import describe
from hearsay.verifier.judge import judge

THREAD = ["event", "thread"]


class Analysis(NamedTuple):
    """The result, and what the report shows beside it. `threaded` holds the threads that were verified."""

    result: Result
    threaded: pl.DataFrame
    timeline: pl.DataFrame
    params: Params
    manifest: Manifest


def verify_posts(posts: pl.DataFrame, champion: Champion, params: Params) -> Result:
    """Every thread and story."""
    return verify_threads(build_threads(unlabelled(posts)), champion, params)


def analyse_posts(posts: pl.DataFrame, tally: InputTally, champion: Champion, params: Params) -> Analysis:
    """The moments, the threads behind their summaries, and as many of the others as the budget allows."""
    posts = unlabelled(posts)
    detected = detect_in(posts, params)
    threaded = build_threads(posts)
    summarised = [*detected.moments, *detected.overall]
    lines = [(moment["event"], line["id"]) for moment in summarised for line in moment["summary"]]
    shown = threads_of(pl.DataFrame(lines, schema=dict.fromkeys(KEY, pl.String), orient="row"), posts, threaded)
    chosen, left = _choose(threaded, shown, params.analysis)
    verified = verify_threads(chosen, champion, params)

    story_of_thread = {(thread["event"], thread["id"]): thread["story"] for thread in verified["threads"]}
    story_of = {(event, post): story_of_thread.get((event, thread)) for event, post, thread in shown.iter_rows()}
    for moment in summarised:
        for line in moment["summary"]:
            line["story"] = story_of.get((moment["event"], line["id"]))
    result: Result = {"input": tally, **detected.result(), "threads_left": left, **verified}
    return Analysis(result, chosen, detected.timeline, params, champion.manifest)


def verify_threads(threaded: pl.DataFrame, champion: Champion, params: Params) -> Result:
    embeddings = champion.encoder.embed(threaded["text"].fill_null("").to_list())
    stories, threads = describe(threaded, judge(threaded, embeddings, champion.predictor, params))
    return {"model": champion.manifest.title, "stories": stories, "threads": threads}


def threads_of(wanted: pl.DataFrame, posts: pl.DataFrame, threaded: pl.DataFrame) -> pl.DataFrame:
    """The event, id and thread of the `wanted` ones among `posts`. A repost's thread is its original's."""
    return (
        wanted.select(KEY)
        .join(originals(posts).select(*KEY, "original"), on=KEY, how="left", nulls_equal=True)
        .with_columns(original=pl.coalesce("original", "id"))
        .join(threaded.select(*THREAD, original="id"), on=["event", "original"], nulls_equal=True)
        .select(*KEY, "thread")
    )


def _choose(threaded: pl.DataFrame, shown: pl.DataFrame, budget: Budget) -> tuple[pl.DataFrame, int]:
    """The rows to verify, and how many threads that leaves. Events take turns, so a small one is not crowded out."""
    threads = (
        threaded.group_by(THREAD)
        .agg(posts=pl.len(), reach=pl.len() + pl.col("reposts").sum())
        .join(shown.select(THREAD).unique().with_columns(shown=True), on=THREAD, how="left", nulls_equal=True)
        .sort("reach", "thread", descending=[True, False])
        .with_columns(turn=pl.int_range(pl.len()).over("event"))
        .sort("turn", "event")
    )
    others = threads.filter(pl.col("shown").is_null()).head(budget.threads)
    affordable = others.filter(pl.col("posts").cum_sum() - pl.col("posts") < budget.posts)
    chosen = pl.concat([threads.filter("shown"), affordable])
    rows = threaded.join(chosen, on=THREAD, how="semi", nulls_equal=True, maintain_order="left")
    return rows, len(threads) - len(chosen)
