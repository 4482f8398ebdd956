"""Prometheus counters, beside BentoML's own for requests and their duration."""

import collections
from typing import get_args

from prometheus_client import Counter

from hearsay.result import Result, Verdict

VERDICTS = Counter("hearsay_verdicts", "Threads given each verdict.", ["verdict"])
POSTS = Counter("hearsay_posts", "Posts read, by what became of them.", ["outcome"])
MOMENTS = Counter("hearsay_moments", "Moments found.")
EMBEDDED = Counter("hearsay_embedded_texts", "Texts that were new to the encoder.")
REFUSALS = Counter("hearsay_refusals", "Requests turned down.", ["status"])

for _verdict in get_args(Verdict):
    VERDICTS.labels(_verdict)  # a rate needs its series to start at zero


def count(result: Result) -> None:
    for verdict, threads in collections.Counter(thread["verdict"] for thread in result.get("threads", [])).items():
        VERDICTS.labels(verdict).inc(threads)
    for outcome in ("kept", "duplicates", "rejected"):
        POSTS.labels(outcome).inc(result["input"][outcome])
    MOMENTS.inc(len(result.get("moments", [])))
