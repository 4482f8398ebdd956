"""Figures on raw streams, whose posts are labelled with `model_stance` and `worth`, and some with their claim."""

from statistics import fmean

import polars as pl
from sklearn.metrics import f1_score, roc_auc_score

from hearsay.evaluation.measures import b_cubed, top_stories
from hearsay.posts.cues import bare_opening, has_cue
from hearsay.posts.table import KEY
from hearsay.posts.threads import source_posts
from hearsay.stories.layout import numbered

_STORY = ("event", "story")


def measure_streams(
    threads: pl.DataFrame, stances: pl.DataFrame, threaded: pl.DataFrame, claims: pl.DataFrame
) -> dict[str, float]:
    """Each figure, and under its name and "_baseline" that of a simple rule. `claims` has `event`, `id` and `claim`."""
    scored = (
        source_posts(threaded)
        .select(*KEY, "thread", "text", "reposts", "model_stance", "worth")
        .join(threads.select("event", "thread", "story", "priority"), on=["event", "thread"])
        .join(stances.select(*KEY, "stance"), on=KEY, how="left")
        .join(claims, on=KEY, how="left")
        .with_columns(
            reach=(1 + pl.col("reposts")).sum().over(_STORY),
            has_suspect=(pl.col("worth") == "suspect").any().over(_STORY),
            is_noise=(pl.col("worth") == "none").mean().over(_STORY).fill_null(0) > 0.5,
        )
    )
    labelled, grouped = scored.drop_nulls("worth"), scored.drop_nulls("claim").partition_by("event")
    whole = scored.filter(pl.col("worth").count().over("event") > 0.9 * pl.len().over("event"))
    denials = {"": pl.col("stance").eq_missing("deny"), "_baseline": has_cue(bare_opening(pl.col("text")), "refuting")}
    figures: dict[str, float] = {}
    for ending, rank, story in (("", "priority", "story"), ("_baseline", "reach", "thread")):
        top = top_stories(whole, rank)
        figures |= {
            f"suspect_at_top{ending}": top["has_suspect"].to_numpy().mean(),
            f"noise_at_top{ending}": top["is_noise"].to_numpy().mean(),
            f"suspect_auc{ending}": roc_auc_score(labelled["worth"] == "suspect", labelled[rank]),
            f"checkable_auc{ending}": roc_auc_score(labelled["worth"] != "none", labelled[rank]),
            f"deny_f1{ending}": f1_score(labelled["model_stance"] == "deny", labelled.select(denials[ending])),
            f"claims_b_cubed{ending}": fmean(
                b_cubed(numbered(each[story]), numbered(each["claim"])) for each in grouped
            ),
        }
    return {name: float(value) for name, value in figures.items()}
