"""Posts that no speed was tuned on, as an export has them: times as text, no labels and no empty columns."""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.streams import stream
from hearsay import sample
from hearsay.folder import Folder
from hearsay.posts.table import iso
from hearsay.sources import read

SMALL = 100
LARGE = 500_000
LARGE_TO_EMBED = 2_000  # each is embedded a dozen times


def real(count: int, quick: bool) -> pl.DataFrame:
    """A fresh draw from CrisisLex's Boston collection in data/, in order of time. A quick run draws from the sample."""
    posts = sample.posts() if quick else read(Folder(Path()).data / "crisislex-boston.jsonl").posts
    return posts.sample(count).sort("time", "id").select("id", iso(pl.col("time")), "text")


def real_name(quick: bool) -> str:
    return "sample" if quick else "CrisisLex"


def generated(count: int) -> pl.DataFrame:
    """A stream from a fresh seed."""
    return pl.concat(stream(count, int(np.random.default_rng().integers(2**32)))).with_columns(iso(pl.col("time")))


def write(posts: pl.DataFrame, folder: Path) -> Path:
    posts.write_ndjson(path := folder / "posts.jsonl")
    return path
