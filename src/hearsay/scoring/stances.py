"""Stance towards a story's claim, where a post's own wording does not show it."""

import numpy as np
import polars as pl

from hearsay.posts.table import STANCES
from hearsay.posts.text import copy_key
from hearsay.stories.layout import Floats, source_rows
from hearsay.stories.terms import OPENING, STEM

_SUPPORT, _DENY = STANCES.index("support"), STANCES.index("deny")
# "No", "not" or "never" in several languages, any auxiliary verb, and the word that they negate.
_NEGATED = (
    r" (?:no|not|never|t|nunca|ningun\w*|non|nessun\w*|não|nenhum\w*|pas|aucun\w*|nicht|kein\w*|niet|geen|не|нет)"
    r"(?: (?:a|an|any|the|be|been|being|yet|hay|ha|han|es|fue|è|c|foi|de))* \w{4,}"
)
_KEY_SHARE = 0.6  # of a story's first posts, those that must hold a word for it to be part of the claim


def towards_claims(grouped: pl.DataFrame, stances: Floats) -> Floats:
    """A report that negates a word of its story's claim denies that claim, if another post asserts the word.

    "No arrest has been made" is a plain report by itself, and a denial beside "Police have made an arrest".
    """
    rows = source_rows(grouped)
    if len(rows) < 2:
        return stances
    text, stem = " " + copy_key(pl.col("text").str.head(OPENING)), pl.element().str.extract(r"(\w+)$").str.head(STEM)
    terms = (
        grouped[rows]
        .with_columns(row=rows, supports=stances[rows].argmax(1) == _SUPPORT)
        .with_columns(posts=pl.len().over("event", "story"), negated=text.str.extract_all(_NEGATED).list.eval(stem))
        .filter(pl.col("posts") > 1, (pl.col("negated").list.len() > 0).any().over("event", "story"))
        .select(
            "event",
            "story",
            "row",
            "supports",
            "posts",
            "negated",
            term=text.str.split(" ").list.eval(stem).list.unique(),
        )
        .explode("term")
        .with_columns(negates=pl.col("negated").list.contains(pl.col("term")))
    )
    is_key = pl.len() >= _KEY_SHARE * pl.col("posts").first()
    is_asserted = (pl.col("supports") & ~pl.col("negates")).any()
    denying = (
        terms.filter("negates", "supports", (is_key & is_asserted).over("event", "story", "term"))["row"]
        .unique()
        .to_list()
    )
    stances[np.ix_(denying, [_SUPPORT, _DENY])] = stances[np.ix_(denying, [_DENY, _SUPPORT])]
    return stances
