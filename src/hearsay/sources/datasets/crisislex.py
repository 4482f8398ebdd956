"""CrisisLex (Olteanu et al. 2014, 2015): labelled posts with no time column, and whole streams with no text."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from hearsay.sources.ledger import Ledger
from hearsay.sources.tables.columns import choose, spelling
from hearsay.sources.values.markup import unescape

_LABELLED = {"tweetid", "tweettext", "informativeness"}
_STREAM = {"timestamp", "tweetid", "includedyn"}
_ON_TOPIC = {"tweetid", "tweet", "label"}

_INFORMATIVENESS = {
    "Related and informative": "informative",
    "Related - but not informative": "related",
    "Not related": "unrelated",
    "off-topic": "unrelated",  # on-topic does not say which of the other two
}
_KINDS = {
    "Affected individuals": "affected_people",
    "Infrastructure and utilities": "infrastructure",
    "Caution and advice": "advice",
    "Donations and volunteering": "donations",
    "Sympathy and support": "sympathy",
    "Other Useful Information": "other",
}
_FILE_NAME = re.compile(r"(.+)-(?:tweets_labeled|tweetids_entire_period|ontopic_offtopic)\b")

# A tweet's id, without its lowest 22 bits, counts milliseconds from this instant.
_SNOWFLAKE_EPOCH = 1_288_834_974_657


def recognises(headers: Sequence[str]) -> bool:
    spelt = set(map(spelling, headers))
    return spelt >= _STREAM or ("time" not in choose(headers, {}) and (spelt >= _LABELLED or spelt >= _ON_TOPIC))


def read(cells: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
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
    wanted["informativeness"] = _label(
        "informativeness" if "informativeness" in cells.columns else "label", _INFORMATIVENESS
    )
    if "informationtype" in cells.columns:
        wanted["kind"] = _label("informationtype", _KINDS)
    return cells.select("line", **wanted)


def _label(header: str, names: dict[str, str]) -> pl.Expr:
    return pl.col(header).str.strip_chars().replace_strict(names, default=None, return_dtype=pl.String)
