"""The public data sets on which evidence is measured, from the folder that HEARSAY_TEST_DATA names."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
import yaml

from hearsay import sources
from hearsay.evidence.entries import Entry
from hearsay.posts.threads import build_threads, source_posts

BOSTON = "crisislex/2013_Boston_Bombings-ontopic_offtopic.csv"
OKLAHOMA = "streams/2013_Oklahoma_Tornado-ontopic_offtopic.csv"


class Tweet(NamedTuple):
    text: str
    checks: set[str]  # the ids of its right fact-checks


class Labelled(NamedTuple):
    """A claim in one of PHEME's events, with first posts that are about it or only look alike."""

    claim: str
    denial: str
    translated: str | None  # the denial
    posts: list[str]
    is_about: list[bool]
    event: list[str]  # all of its first posts


def data(name: str) -> Path:
    if not os.environ.get("HEARSAY_TEST_DATA"):
        raise SystemExit("Set HEARSAY_TEST_DATA to the folder of the public data sets.")
    return Path(os.environ["HEARSAY_TEST_DATA"], name)


def snopes() -> list[Entry]:
    """CheckThat! 2021's archive, which has no ratings."""
    table = pl.read_csv(data("checkthat-2021/CT2021-Task2A-EN-Verified_Claims.txt"), separator="\t")
    return [Entry(id=name, claim=claim, title=title) for name, claim, title in table.iter_rows()]


def first_posts() -> pl.DataFrame:
    return source_posts(build_threads(sources.read(data("PHEME_veracity.tar.bz2")).posts))


def labelled_claims(firsts: pl.DataFrame) -> Iterator[Labelled]:
    for row in yaml.safe_load(Path(__file__).with_name("evidence_statements.yaml").read_bytes()):
        text_of = dict(firsts.filter(event=row["event"]).select("id", "text").iter_rows())
        labels = {str(post): side == "about" for side in ("about", "other") for post in row[side]}
        posts = [text_of[post] for post in labels]
        yield Labelled(row["claim"], row["text"], row.get("translated"), posts, [*labels.values()], [*text_of.values()])


def tweets(part: str) -> list[Tweet]:
    """`part` is train or dev."""
    right: dict[str, set[str]] = {}
    for line in data("checkthat-2021/EN_train_dev_QRELs.txt").read_text().splitlines():
        tweet, _, check, _ = line.split()
        right.setdefault(tweet, set()).add(check)
    table = pl.read_csv(data(f"checkthat-2021/EN_{part}_queries.tsv"), separator="\t")
    return [Tweet(text, right[name]) for name, text in table.iter_rows()]
