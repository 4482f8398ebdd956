"""How far posts are from those that a model trained on. Each distance is set beside that of the training events."""

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import Embeddings
from hearsay.evaluation.splits import event_name

FORMAT = 1
FILE = "profile.json"
FEWEST_THREADS = 30  # a smaller event is far from the others by chance alone
SHARES = {
    "replies": pl.col("depth") > 0,
    "other_languages": pl.col("multilingual") | pl.col("unjudgeable").is_not_null() & pl.col("text").is_not_null(),
    "author_data": pl.col("author_followers").is_not_null(),
}


class Profile(msgspec.Struct, frozen=True):
    """What is kept of a model's training posts: no text, only means."""

    shares: dict[str, float]
    centre: list[float]  # the mean vector of the threads' first posts
    furthest_event: float | None  # from the centre of the others
    hearsay: int = FORMAT


def profile(threaded: pl.DataFrame, embeddings: Embeddings) -> Profile:
    """`threaded` is marked by the encoder."""
    is_first = (threaded["depth"] == 0).to_numpy()
    vectors, events = embeddings[is_first], threaded.filter(is_first).select(event_name).to_series()
    apart = [_cosine_distance(vectors[own].mean(0), vectors[~own].mean(0)) for own in _each_event(events)]
    return Profile(
        shares=threaded.select(**{name: share.mean().round(4) for name, share in SHARES.items()}).row(0, named=True),
        centre=vectors.mean(0, dtype=float).round(4).tolist(),
        furthest_event=round(max(apart), 4) if apart else None,
    )


def of_posts(now: Profile, trained: Profile | None) -> dict[str, float | None]:
    """A model of the first release has no profile."""
    figures: dict[str, float | None] = {f"share_{name}": share for name, share in now.shares.items()}
    if trained:
        figures |= {f"share_{name}_in_training": share for name, share in trained.shares.items()}
        figures["drift_topic"] = _cosine_distance(np.array(now.centre), np.array(trained.centre))
        figures["drift_topic_in_training"] = trained.furthest_event
    return figures


def of_scores(threads: pl.DataFrame, held_out: pl.DataFrame) -> dict[str, float | None]:
    """The Kolmogorov-Smirnov distance between the threads' `rumour` and that of the model's held-out threads."""
    held_out, now = held_out.drop_nulls("rumour"), threads["rumour"].drop_nulls().to_numpy()
    then = held_out["rumour"].to_numpy()
    if not (len(now) and len(then)):
        return {}
    apart = [_gap(then[own], then[~own]) for own in _each_event(held_out.select(event_name).to_series())]
    return {"drift_rumour": _gap(now, then), "drift_rumour_in_training": max(apart, default=None)}


def _each_event(events: pl.Series) -> list[NDArray[np.bool_]]:
    rows = [(events == event).to_numpy() for event in events.unique()]
    return [own for own in rows if FEWEST_THREADS <= own.sum() < len(events)]


def _cosine_distance(one: NDArray[np.floating], other: NDArray[np.floating]) -> float:
    return float(1 - one @ other / (np.linalg.norm(one) * np.linalg.norm(other)))


def _gap(one: NDArray[np.floating], other: NDArray[np.floating]) -> float:
    from scipy.stats import ks_2samp  # a second, which a promotion is spared

    return float(ks_2samp(one, other, method="asymp").statistic)
