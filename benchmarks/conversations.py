"""Real conversations for the verifier's benchmarks: the encoder's cost depends on the length of real text."""

import random
from pathlib import Path
from typing import Any

import polars as pl

from hearsay import sample
from hearsay.folder import Folder
from hearsay.posts.table import iso, unlabelled
from hearsay.posts.threads import build_threads
from hearsay.sources import read

THREAD_POSTS = 15


def threaded_posts(quick: bool) -> pl.DataFrame:
    """PHEME from data/, thread by thread. A quick run uses the sample, numbered so that no text comes twice."""
    if quick:
        posts = sample.posts().with_columns(pl.format("{} {}", "text", pl.int_range(pl.len())))
    else:
        posts = read(Folder(Path()).data / "pheme.jsonl").posts
    return unlabelled(build_threads(posts)).drop("depth", "reposts")


def requests(quick: bool) -> list[dict[str, Any]]:
    """Bodies of one 15-post thread each, shuffled over the events. The sample's shorter threads go several to one."""
    posts = threaded_posts(quick).with_columns(iso(pl.col("time")))
    if not quick:
        threads = posts.filter(pl.len().over("event", "thread") >= THREAD_POSTS)
        posts = threads.group_by("event", "thread", maintain_order=True).head(THREAD_POSTS)
    bodies = [{"posts": piece.to_dicts()} for piece in posts.iter_slices(THREAD_POSTS)]
    random.Random(0).shuffle(bodies)
    return bodies
