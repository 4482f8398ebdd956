"""CrisisLex (Olteanu et al. 2014, 2015): labelled posts with no time column, and whole streams with no text."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger
from hearsay.sources.tables.columns import choose, spelling
from hearsay.sources.values.markup import unescape

CRISISLEX = declared("datasets/crisislex.yaml")
_STREAM = {"timestamp", "tweetid", "includedyn"}
_LABELLED = ({"tweetid", "tweettext", "informativeness"}, {"tweetid", "tweet", "label"})
_FILE_NAME = re.compile(r"(.+)-(?:tweets_labeled|tweetids_entire_period|ontopic_offtopic)\b")

# A tweet's id, without its lowest 22 bits, counts milliseconds from this instant.
_SNOWFLAKE_EPOCH = 1_288_834_974_657


def recognises(headers: Sequence[str]) -> bool:
    spelt = set(map(spelling, headers))
    return spelt >= _STREAM or ("time" not in choose(headers, {}) and any(map(spelt.issuperset, _LABELLED)))


def read(cells: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    ledger.recognise("CrisisLex")
    cells = pl.DataFrame({spelling(column.name): column for column in cells}).cast({"tweetid": pl.String})
    named = _FILE_NAME.match(Path(ledger.file or "").name)
    tweet = pl.col("tweetid").str.strip_chars("' ")
    wanted = {"id": tweet, "event": pl.lit(named and named[1], pl.String)}
    if "timestamp" in cells.columns:
        return cells.select("line", time="timestamp", **wanted)
    whole_id = pl.when(tweet.str.contains(r"^\d{15,}$")).then(tweet.cast(pl.Int64, strict=False))
    wanted["time"] = (whole_id // 2**22 + _SNOWFLAKE_EPOCH).cast(pl.String)
    wanted["url"] = "https://x.com/i/status/" + tweet
    wanted["text"] = unescape(pl.col("tweettext" if "tweettext" in cells.columns else "tweet"))
    for header, (name, words) in CRISISLEX["labels"].items():
        if header in cells.columns:
            wanted[name] = pl.col(header).str.strip_chars().replace_strict(words, default=None)
    return cells.select("line", **wanted)
