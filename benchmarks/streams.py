"""A seeded stream of invented posts with the statistics of a keyword collection in a crisis."""

import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.folder import Folder, replacing
from hearsay.posts.table import iso

START = datetime(2026, 3, 2, tzinfo=UTC)
POSTS_A_DAY = 2_000_000  # the paper's Boston stream
PIECE = 100_000

# Measured on CrisisLexT26's labelled posts.
RETWEETS = 0.51
REPLIES = 0.04
LINKS = 0.55
MENTIONS = 0.2
WORDS_A_POST = 13.5
ACCENTED_WORDS = 0.03
VOCABULARY = 1_000_000
ZIPF_EXPONENT, ZIPF_SHIFT = 1.12, 3.0

_COMMONEST = (
    "the in of to a and for is on at explosion from police people are by with i this after near you dead that "
    "injured my it all we have fire pray breaking news be as has not city now more help hospital says was out "
    "killed confirmed bridge victims so omg just please road closed officials evacuate thoughts donate missing"
)
_SYLLABLES = [start + vowel for start in [*"bdfghklmnprstvz", "ch", "st", "tr", "br", "sh"] for vowel in "aeiou"]


def stream(count: int, seed: int = 0, sentences: pl.Series | None = None) -> Iterator[pl.DataFrame]:
    """Pieces of `id`, `time`, `text`, `parent_id` and `author`, in order of time.

    `sentences`, one for each post, take the place of invented ones.
    """
    random = np.random.default_rng(seed)
    vocabulary = _vocabulary(random)
    ranks = np.cumsum((np.arange(VOCABULARY) + ZIPF_SHIFT) ** -ZIPF_EXPONENT)
    minutes = np.cumsum(_rates(random, max(count * 1440 // POSTS_A_DAY, 120)))
    for first in range(0, count, PIECE):
        numbers = np.arange(first, min(first + PIECE, count))
        seconds = 60 * np.interp(numbers / count * minutes[-1], np.append(0, minutes), np.arange(len(minutes) + 1))
        yield _piece(random, numbers, seconds, vocabulary, ranks / ranks[-1], sentences)


def stored(count: int) -> Path:
    """The stream as JSON lines. It is kept in runs/cache until this file changes."""
    path = Folder(Path()).cache / "benchmarks" / f"stream-{count}-{zlib.crc32(Path(__file__).read_bytes()):08x}.jsonl"
    if not path.exists():
        with replacing(path) as draft, draft.open("wb") as file:
            for piece in stream(count):
                piece.with_columns(iso(pl.col("time"))).write_ndjson(file)
    return path


def load(count: int) -> pl.DataFrame:
    """The stored stream, as `stream` gives it."""
    posts = pl.read_ndjson(
        stored(count), schema=dict.fromkeys(["id", "time", "text", "parent_id", "author"], pl.String)
    )
    return posts.with_columns(pl.col("time").str.to_datetime(time_unit="us", time_zone="UTC"))


def write_days(count: int, days: int, path: Path) -> Path:
    """A stream of at most a day, told again on each of `days` under new ids. That is far faster than inventing more."""
    posts = load(count)
    with path.open("wb") as file:
        for day in range(days):
            ids = (pl.col("id", "parent_id").cast(pl.Int64) + day * count).cast(pl.String)
            posts.with_columns(ids, iso(pl.col("time") + pl.duration(days=day))).write_ndjson(file)
    return path


def _vocabulary(random: np.random.Generator) -> pl.Series:
    """Common English words, then invented ones that grow longer as they grow rarer."""
    syllables = pl.Series(_SYLLABLES)
    lengths = np.log10(np.arange(VOCABULARY) + 1) * 0.4 + random.uniform(1.2, 3.2, VOCABULARY)
    parts = [
        pl.when(pl.Series(lengths >= place + 1)).then(
            syllables.gather(random.integers(len(syllables), size=VOCABULARY))
        )
        for place in range(5)
    ]
    ending = pl.Series(["", "s", "n", "ó"]).gather(
        random.choice(4, VOCABULARY, p=[0.6 - ACCENTED_WORDS, 0.2, 0.2, ACCENTED_WORDS])
    )
    invented = pl.select(pl.concat_str(*parts, ending, ignore_nulls=True)).to_series()
    return pl.concat([pl.Series(_COMMONEST.split()), invented]).head(VOCABULARY)


def _rates(random: np.random.Generator, minutes: int) -> NDArray[np.float64]:
    """A daily tide, and about every two hours a burst that decays over half an hour."""
    bursts = (random.random(minutes) < 1 / 120) * random.uniform(1, 4, minutes)
    tide = 1 + 0.5 * np.sin(2 * np.pi * np.arange(minutes) / 1440)
    return tide * (1 + np.convolve(bursts, np.exp(-np.arange(180) / 30))[:minutes]) * random.lognormal(0, 0.05, minutes)


def _piece(
    random: np.random.Generator,
    numbers: NDArray[np.int64],
    seconds: NDArray[np.float64],
    vocabulary: pl.Series,
    ranks: NDArray[np.float64],
    sentences: pl.Series | None,
) -> pl.DataFrame:
    size = len(numbers)

    def chance(share: float) -> pl.Series:
        return pl.Series(random.random(size) < share)

    def names() -> pl.Series:
        return vocabulary.gather(random.integers(1000, VOCABULARY, size)) + pl.Series(
            random.integers(99, size=size)
        ).cast(str)

    is_retweet = (random.random(size) < RETWEETS) & (np.arange(size) > 0)
    is_reply = ~is_retweet & (random.random(size) < REPLIES / (1 - RETWEETS)) & (np.arange(size) > 0)
    target = _targets(random, ~is_retweet)
    link = " http://t.co/" + pl.Series(random.integers(10**9, 10**10, size)).cast(str)
    text, author = pl.col("text"), pl.col("author")
    written = pl.concat_str(
        pl.when(pl.Series(is_reply)).then("@" + author.gather(target) + " "),
        _sentences(random, size, vocabulary, ranks) if sentences is None else sentences.gather(numbers),
        pl.when(chance(MENTIONS)).then(" @" + names()),
        pl.when(chance(LINKS)).then(link),
        ignore_nulls=True,
    )
    retweet = "RT @" + author.gather(target) + ": " + text.gather(target)
    cut = pl.when(retweet.str.len_chars() > 140).then(retweet.str.head(139) + "…").otherwise(retweet)
    return (
        pl.DataFrame({"id": pl.Series(10**18 + numbers).cast(str), "author": names()})
        .with_columns(text=written, time=START + pl.duration(seconds=pl.Series(seconds.astype(np.int64))))
        .select(
            "id",
            "time",
            text=pl.when(pl.Series(is_retweet)).then(cut).otherwise(text),
            parent_id=pl.when(pl.Series(is_reply)).then(pl.col("id").gather(target)),
            author=author,
        )
    )


def _targets(random: np.random.Generator, is_original: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each post, an earlier original to repeat or answer: a recent one, and most often a popular one."""
    appeal = np.cumsum(is_original * np.minimum(random.pareto(0.9, len(is_original)) + 0.01, 2000))
    before = np.append(0, appeal[:-1])
    reach = np.minimum(before, random.exponential(5000 * appeal[-1] / len(appeal), len(appeal)))
    return np.searchsorted(appeal, before - reach * random.random(len(appeal)))


def _sentences(random: np.random.Generator, size: int, vocabulary: pl.Series, ranks: NDArray[np.float64]) -> pl.Series:
    lengths = random.normal(WORDS_A_POST, 5, size).round().clip(1, 26).astype(int)
    total = lengths.sum()
    word = pl.col("word")
    tokens = pl.DataFrame(
        {
            "post": np.repeat(np.arange(size), lengths),
            "word": vocabulary.gather(np.searchsorted(ranks, random.random(total))),
            "before": pl.Series(["", "#"]).gather((random.random(total) < 0.08).astype(int)),
            "after": pl.Series(["", ",", ".", ":", "!", "?"]).gather(
                random.choice(6, total, p=[0.86, 0.04, 0.05, 0.02, 0.02, 0.01])
            ),
        }
    ).with_columns(word=pl.when(pl.Series(random.random(total) < 0.25)).then(word.str.to_titlecase()).otherwise(word))
    spelt = tokens.select("post", word=pl.col("before") + word + pl.col("after"))
    return spelt.group_by("post", maintain_order=True).agg(word)["word"].list.join(" ")
