"""A first post's stance towards its story's claim, from that of its own wording."""

import numpy as np
import polars as pl

from hearsay.params.verifier import Stance
from hearsay.posts.cues import OPENING, lexicon
from hearsay.posts.table import STANCES
from hearsay.posts.text import copy_key
from hearsay.stories.layout import Floats, Indices, source_rows
from hearsay.stories.terms import STEM

SUPPORT, DENY, QUERY = map(STANCES.index, ("support", "deny", "query"))
SURE = 0.5  # the confidence from which a denial or a question is counted and shown on its story
# What follows a negation: any auxiliary verb or article, and the word that it negates.
_NEGATED = r"(?:(?:a|an|any|the|be|been|being|yet|hay|ha|han|es|fue|è|c|foi|de) )*\w{4,}"


def towards_claims(grouped: pl.DataFrame, stances: Floats, params: Stance) -> Floats:
    """`stances` has each post's chances. Doubt is rarer among first posts than training makes it seem."""
    rows = source_rows(grouped)
    odds = stances[rows]
    contradicting = (
        _contradicting(grouped[rows], odds.argmax(1) == SUPPORT, params.claimed) if len(rows) > 1 else rows[:0]
    )
    odds[:, [DENY, QUERY]] *= params.doubt
    odds[contradicting, DENY] *= params.contradiction
    stances[rows] = odds / odds.sum(1, keepdims=True)
    return stances


def _contradicting(firsts: pl.DataFrame, supports: np.ndarray, share: float) -> Indices:
    """Those that negate a word of their story's claim, which another post asserts.

    "The bridge is not closed" is a plain report by itself, and a denial beside "They have closed the bridge".
    """
    text, stem = " " + copy_key(pl.col("text").str.head(OPENING)), pl.element().str.extract(r"(\w+)$").str.head(STEM)
    is_negative = pl.col("negated").list.len() > 0
    terms = (
        firsts.with_row_index("row")
        .with_columns(supports=supports, posts=pl.len().over("event", "story"))
        .filter(pl.col("posts") > 1)
        .select("event", "story", "row", "supports", "posts", text=text)
        .with_columns(negated=pl.col("text").str.extract_all(f"(?:{lexicon()['negating']}){_NEGATED}").list.eval(stem))
        .filter(is_negative.any().over("event", "story"))
        .with_columns(term=pl.col("text").str.split(" ").list.eval(pl.element().str.head(STEM)).list.unique())
        .explode("term")
    )
    is_claimed = (pl.len() >= share * pl.col("posts").first()) & (pl.col("supports") & ~is_negative).any()
    found = terms.filter(pl.col("negated").list.contains(pl.col("term")), is_claimed.over("event", "story", "term"))
    return found["row"].unique().to_numpy().astype(np.intp)
