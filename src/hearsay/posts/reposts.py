"""Reposts: which post each one repeats, and the originals that must be rebuilt because they are absent."""

import polars as pl

from hearsay.posts.table import KEY
from hearsay.posts.text import plain

RT = r"^\s*RT @(\w+):\s*"
# Twitter cuts a retweet to 140 characters, prefix included, so only this much of it is sure to match.
MATCHED_CHARACTERS = 100
LONGEST_CHAIN = 8  # doublings: a repost of a repost of ... is followed for 256 steps

_text = pl.col("text").fill_null("")
_answers = pl.col("parent_id").is_not_null() | (pl.col("thread") != pl.col("id")).fill_null(False)
# A data set may begin a thread with a hand-typed "RT @name:", as PHEME does, and then says so in `thread`.
_in_conversation = pl.col("parent_id").is_not_null() | pl.col("thread").is_not_null()
_body = _text.str.replace(RT, "")
_may_repeat = pl.col("repost_of").is_not_null() | pl.col("quote_of").is_not_null() | _text.str.contains(RT)

# By these two a bare "RT @name:" finds its original.
WORDING = _body.str.slice(0, MATCHED_CHARACTERS).str.replace_all(r"https?:\S*|\s+", "")
REPOSTED_NAME = _text.str.extract(RT).str.to_lowercase()


def originals(posts: pl.DataFrame) -> pl.DataFrame:
    """The reposts' rows, each with `original`: the id of the post that it repeats.

    An absent original that no repost names by id takes the id of its earliest repost.
    """
    candidates = posts.filter(_may_repeat)
    if candidates.is_empty():
        return candidates.with_columns(original=pl.col("id"))
    wordless_quote = pl.when(~_answers & ~plain(_text).str.contains(r"\w")).then("quote_of")
    reposts = candidates.with_columns(original=pl.coalesce("repost_of", wordless_quote), name=REPOSTED_NAME).filter(
        (pl.col("original") != pl.col("id")).fill_null(pl.col("name").is_not_null() & ~_in_conversation)
    )
    if reposts["original"].has_nulls():
        reposts = _match_by_wording(reposts, posts.join(reposts, on=KEY, how="anti", nulls_equal=True))
    return _follow_chains(reposts.drop("name"))


def fold_reposts(posts: pl.DataFrame, reposts: pl.DataFrame) -> pl.DataFrame:
    """The posts without their `reposts`, which `originals` gives, and with a count of each one's.

    A link to a repost now points to its original.
    """
    if reposts.is_empty():
        return posts.with_columns(reposts=pl.lit(0, pl.Int64))
    kept = posts.join(reposts, on=KEY, how="anti", nulls_equal=True)
    absent = reposts.join(kept, left_on=["event", "original"], right_on=KEY, how="anti", nulls_equal=True)
    folded = pl.concat([kept, _rebuild(absent)], how="diagonal")
    for link in ("parent_id", "thread", "quote_of"):
        targets = reposts.select("event", pl.col("id").alias(link), "original")
        folded = folded.join(targets, on=["event", link], how="left", nulls_equal=True)
        folded = folded.with_columns(pl.coalesce("original", link).alias(link)).drop("original")
    counts = reposts.group_by("event", id="original").agg(reposts=pl.len().cast(pl.Int64))
    return folded.join(counts, on=KEY, how="left", nulls_equal=True).with_columns(pl.col("reposts").fill_null(0))


def _match_by_wording(reposts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Give each bare `RT @name:` the earliest post with its wording, by that author or by an unknown one."""
    alike = ["event", "wording", "name"]
    reposts = reposts.with_columns(wording=WORDING).sort("time", "id")
    written = (
        others.select("event", "id", "time", wording=WORDING, name=pl.col("author").str.to_lowercase())
        .join(reposts, on=["event", "wording"], how="semi", nulls_equal=True)
        .sort("time", "id")
        .unique(alike, keep="first")
    )
    named = written.select(*alike, by_author="id")
    unnamed = written.filter(pl.col("name").is_null()).select("event", "wording", by_unknown="id")
    return (
        reposts.join(named, on=alike, how="left", nulls_equal=True, maintain_order="left")
        .join(unnamed, on=["event", "wording"], how="left", nulls_equal=True, maintain_order="left")
        .with_columns(
            original=pl.coalesce(
                "original",
                "by_author",
                "by_unknown",
                pl.col("original").drop_nulls().first().over(alike),
                pl.col("id").first().over(alike),
            )
        )
        .drop("wording", "by_author", "by_unknown")
    )


def _follow_chains(reposts: pl.DataFrame) -> pl.DataFrame:
    for _ in range(LONGEST_CHAIN):
        steps = reposts.filter(pl.col("original") != pl.col("id")).select("event", original="id", further="original")
        followed = reposts.join(steps, on=["event", "original"], how="left", nulls_equal=True)
        if followed["further"].is_null().all():
            break
        reposts = followed.with_columns(original=pl.coalesce("further", "original")).drop("further")
    return reposts


def _rebuild(reposts: pl.DataFrame) -> pl.DataFrame:
    """One context post for each absent original. What a repost says of its own author is not the original's."""
    labels = [
        name for name in ("rumour", "veracity", "story", "split", "model_stance", "worth") if name in reposts.columns
    ]
    return (
        reposts.sort("time", "id")
        .with_columns(author=_text.str.extract(RT), text=_body)
        .group_by("event", "original")
        .agg(
            pl.col("time").first(),
            pl.col("text").get(pl.col("text").str.len_chars().arg_max()),
            pl.col("author", "lang", "links", *labels).drop_nulls().first(),
        )
        .rename({"original": "id"})
        .with_columns(context=True)
    )
