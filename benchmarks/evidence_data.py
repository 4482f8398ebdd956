"""The public data sets on which evidence is measured, from the folder that HEARSAY_TEST_DATA names."""

import os
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hearsay.evidence.entries import Entry

BOSTON = "crisislex/2013_Boston_Bombings-ontopic_offtopic.csv"
OKLAHOMA = "streams/2013_Oklahoma_Tornado-ontopic_offtopic.csv"


class Tweet(NamedTuple):
    text: str
    checks: set[str]  # the ids of its right fact-checks


def data(name: str) -> Path:
    if not os.environ.get("HEARSAY_TEST_DATA"):
        raise SystemExit("Set HEARSAY_TEST_DATA to the folder of the public data sets.")
    return Path(os.environ["HEARSAY_TEST_DATA"], name)


def snopes() -> list[Entry]:
    """CheckThat! 2021's archive, which has no ratings."""
    table = pl.read_csv(data("checkthat-2021/CT2021-Task2A-EN-Verified_Claims.txt"), separator="\t")
    return [Entry(id=name, claim=claim, title=title) for name, claim, title in table.iter_rows()]


def tweets(part: str) -> list[Tweet]:
    """`part` is train or dev."""
    right: dict[str, set[str]] = {}
    for line in data("checkthat-2021/EN_train_dev_QRELs.txt").read_text().splitlines():
        tweet, _, check, _ = line.split()
        right.setdefault(tweet, set()).add(check)
    table = pl.read_csv(data(f"checkthat-2021/EN_{part}_queries.tsv"), separator="\t")
    return [Tweet(text, right[name]) for name, text in table.iter_rows()]
