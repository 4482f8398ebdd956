"""Analyses that take their stories, verdicts and stances from labels, so that a test knows what the page must show."""

import polars as pl
import pytest

from hearsay import params, sample
from hearsay.analysis import Analysis
from hearsay.posts.table import VERACITIES, conform, iso, unlabelled
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import Manifest
from hearsay.timeline.batch import detect_in

JUDGED = {"false": ("likely_false", 0.9), "unverified": ("unverified", 0.7), "true": ("likely_true", 0.4)}


def story_of(posts):
    sources = [post for post in posts if post["depth"] == 0]
    first = min(sources, key=lambda post: post["time"])
    verdict, priority = JUDGED.get(first["veracity"], ("not_rumour", 0.1))
    judged = {"event": first["event"], "verdict": verdict, "priority": priority, "reason": "Its label says so."}
    chances = dict.fromkeys(VERACITIES, 1 / 3) if first["lang"] in (None, "en") else None
    scores = {"veracity": chances, "rumour": chances and priority}
    threads = {
        source["id"]: {"id": source["id"], "story": first["id"], "stance": {}, **scores, **judged} for source in sources
    }
    for post in posts:
        threads[post["thread"]]["stance"][post["id"]] = post["stance"]
    evidence = [post for post in posts if post["depth"] and post["stance"] in ("support", "deny", "query")]
    story = {
        "id": first["id"],
        "headline": first["text"] or "",
        "first_seen": first["time"],
        "reach": sum(1 + post["reposts"] for post in posts),
        "threads": list(threads),
        "evidence": [
            {key: post[key] for key in ("id", "text", "stance", "author", "time", "url")} for post in evidence[:9]
        ],
    }
    return story | judged, list(threads.values())


def analysed(posts, settings=None, **manifest):
    posts = conform(posts).sort("event", "time", "id")
    chosen = params.load(None, {"moments.window": "5m", **(settings or {})})
    detected, threaded = detect_in(unlabelled(posts), chosen), build_threads(posts)
    claim = pl.coalesce("story", "id").first().over("event", "thread")
    grouped = threaded.with_columns(iso(pl.col("time")), claim=claim).group_by("event", "claim", maintain_order=True)
    told = [story_of(posts) for posts in grouped.agg(posts=pl.struct(threaded.columns))["posts"].to_list()]
    result = {
        "input": {"read": len(posts), "kept": len(posts), "duplicates": 0, "rejected": 0, "problems": []},
        "model": "labels 1",
        "threads_left": 0,
        "stories": sorted((story for story, _ in told), key=lambda story: (-story["priority"], -story["reach"])),
        "threads": [thread for _, threads in told for thread in threads],
        **detected.result(),
    }
    stories = {(thread["event"], thread["id"]): thread["story"] for thread in result["threads"]}
    for moment in result["moments"]:
        for line in moment["summary"]:
            line["story"] = stories.get((moment["event"], line["id"]))
    model = Manifest(name="labels", version="1", folder="", run="", encoder="", **manifest)
    return Analysis(result, unlabelled(threaded), detected.timeline, chosen, model)


@pytest.fixture(scope="session")
def analyse():
    return analysed


@pytest.fixture(scope="session")
def sample_analysis():
    return analysed(sample.posts())
