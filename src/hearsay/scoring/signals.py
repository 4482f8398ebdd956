"""Everything that a model may read, by name. An export lists the names that it reads, so a new one strands none.

A signal has a value for each row, or a vector for each. NaN means unknown. Counts of likes and reposts are never
signals: in training data they were read long after the event.
"""

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.posts.cues import bare, has_cue, lexicon, opening
from hearsay.posts.text import LINK
from hearsay.posts.threads import parent_rows
from hearsay.scoring.claims import Claims
from hearsay.stories.layout import Floats, Indices, cosines, source_rows, thread_numbers

Signals = dict[str, Floats]

_opening = pl.col("opening")
_WORDING = {
    **{group: has_cue(pl.col("bare"), group) for group in lexicon()},
    "question": _opening.str.contains("[?？؟]"),
    "exclamation": _opening.str.contains("[!！]"),
    "number": _opening.str.contains(r"\d"),
    "quotation": _opening.str.contains('["“”«「]'),
    "shouting": _opening.str.contains(r"\p{Lu}{5}"),
    "link": pl.col("text").str.contains(LINK) | pl.col("links").is_not_null(),
    "length": ((_opening.str.count_matches(" ", literal=True) + 1) / 20).clip(upper_bound=1),
}
_ACCOUNT = {"verified": pl.col("author_verified"), "followers": (1 + pl.col("author_followers").clip(0)).log10()}
WORDING, TRAITS = tuple(_WORDING), (*_WORDING, *_ACCOUNT)
_TRAITS = [trait.cast(pl.Float32).alias(name) for name, trait in (_WORDING | _ACCOUNT).items()]
OF_CONTEXT = ("hedge", "correcting", "negating", "question")  # what a reply's stance may depend on above it
_FEWEST_REPLIES = 2


def of_posts(threaded: pl.DataFrame, embeddings: Embeddings) -> Signals:
    """Each post's own wording and account, and how a reply stands to its parent and to its thread's first post."""
    traits = (
        threaded.with_columns(pl.col("text").fill_null(""))
        .with_columns(opening=opening(pl.col("text")))
        .with_columns(bare=bare(_opening))
        .select(_TRAITS)
    )
    signals = {"vector": embeddings} | dict(zip(TRAITS, traits.to_numpy().T, strict=True))
    depth, first = threaded["depth"].to_numpy(), source_rows(threaded)[thread_numbers(threaded)]
    for name, rows in (("first", first), ("parent", parent_rows(threaded))):
        signals |= {f"{name}_{cue}": signals[cue][rows] * (depth > 0) for cue in OF_CONTEXT}
        signals[f"like_{name}"] = cosines(embeddings, np.arange(len(rows)), embeddings, rows) * (depth > 0)
    signals["echo"] = (signals["like_first"] - 0.6).clip(0)  # repeating a claim is the commonest way to support it
    return signals | {"is_first": np.asarray(depth == 0, np.float32), "is_direct": np.asarray(depth == 1, np.float32)}


def of_claims(posts: Signals, claims: Claims, claim_of_post: Indices, counts: Floats) -> Signals:
    """Each claim's own signals, and the means of the claims like it and of their replies.

    `counts` is each post's weight: copies share one, and a post that cannot be read has none.
    """
    traits = np.column_stack([posts[name] for name in TRAITS])
    known, values = np.asarray(~np.isnan(traits), np.float32), np.nan_to_num(traits)
    weights = counts * (1 - posts["is_first"])
    replies = sparse.csr_array((weights, (claim_of_post, np.arange(len(weights)))), (len(claims.rows), len(weights)))
    signals = {name: column[claims.rows] for name, column in posts.items()}
    signals["meaning"] = claims.centred + claims.mean(claims.centred)
    signals["similar_posts"] = np.log1p(claims.total(np.ones(len(claims.rows), np.float32)))
    for pool, sums, totals, fewest in (
        ("similar", claims.total(values[claims.rows]), claims.total(known[claims.rows]), 1e-6),
        ("replies", claims.total(replies @ values), claims.total(replies @ known), _FEWEST_REPLIES),
    ):
        means = sums / np.where(totals >= fewest, totals, np.nan)
        signals |= {f"{pool}_{name}": column for name, column in zip(TRAITS, means.T, strict=True)}
    return signals
