"""Whether a challenger should replace the champion: the fair comparison, and the rule on it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.evaluation.comparison import Comparison, Difference, Predictions, better, compare, predictions
from hearsay.evaluation.outcomes import beside_labels
from hearsay.evaluation.splits import LATER, event_name
from hearsay.params import Params
from hearsay.params.experiment import Promotion
from hearsay.posts.table import unlabelled
from hearsay.scoring.champion import Manifest, load_predictor
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.training.datasets import Dataset
from hearsay.training.release import bundles
from hearsay.training.tracking.experiments import Experiment


class Decision(NamedTuple):
    promote: bool
    reason: str

    def __str__(self) -> str:
        return f"{'promoted' if self.promote else 'not promoted'}: {self.reason}"


def challenge(bundle: Path, champion: Manifest, challenger: Experiment, dataset: Dataset, params: Params) -> Decision:
    """`bundle` is the champion's, and `challenger` has held-out predictions on `dataset`."""
    if challenger.recipe == champion.trained_on.get("recipe"):
        # Resampling stories does not show how far seeds differ, and of enough seeds one would win.
        return Decision(False, "it has the champion's data, settings and code, so any gain is the luck of its seed")
    theirs, task = predictions(challenger.scores, dataset.threaded), params.promotion.measure.partition("_")[0]
    if len(classes := theirs.outcomes.filter(task=task)["label"].unique()) == 1:
        return Decision(False, f"every held-out label is {classes[0]}, so a model that always said so would win")
    ours = champion_predictions(bundle, champion, challenger.scores.threads, dataset, params)
    return decide(compare(ours, theirs), set(ours.outcomes["task"]) - set(theirs.outcomes["task"]), params.promotion)


def champion_predictions(
    bundle: Path, champion: Manifest, scored: pl.DataFrame, dataset: Dataset, params: Params
) -> Predictions:
    """Held-out predictions on the champion's own threads, and fresh ones on new events. Other threads are left out.

    Under the protocol `later`, it is run on each of the challenger's `scored` stories that it has seen no thread of.
    """
    threaded = dataset.threaded
    seen = bundles.threads_trained_on(bundle, threaded)
    threads, stances = bundles.held_out_scores(bundle)
    threads = threads.join(seen, on=["event", "thread"], how="semi", nulls_equal=True)
    own = predictions(Scores(threads, stances), threaded)
    # A post that was labelled since has no held-out stance, which is no fault of the champion's.
    own = own._replace(outcomes=own.outcomes.filter((pl.col("task") != "stance") | pl.col("predicted").is_not_null()))

    if params.experiment.protocol == LATER:
        new = _in_new_stories(threaded, scored, seen)
    else:
        known = [*champion.trained_on["events"], *seen.select(event_name).to_series().unique()]
        new = threaded.select(~event_name.is_in(known)).to_series().to_numpy()
    if not new.any() or champion.encoder != dataset.encoder:
        return own
    scores = judge(unlabelled(threaded.filter(new)), dataset.embeddings[new], load_predictor(bundle), params)
    both = zip(own, predictions(scores, threaded), strict=True)
    return Predictions(*(pl.concat(tables, how="diagonal_relaxed") for tables in both))


def _in_new_stories(threaded: pl.DataFrame, scored: pl.DataFrame, seen: pl.DataFrame) -> NDArray[np.bool_]:
    stories, key = beside_labels(scored, threaded), ["event", "thread"]
    old = stories.join(seen, key, "semi", nulls_equal=True)
    new = stories.join(old, "unit", "anti").select(*key, is_new=True)
    rows = threaded.join(new, key, "left", nulls_equal=True, maintain_order="left")
    return rows["is_new"].is_not_null().to_numpy()


def decide(comparison: Comparison, dropped_tasks: set[str], rule: Promotion) -> Decision:
    """`comparison` has the champion first. `dropped_tasks` are those that only the champion answers."""
    for name in (rule.measure, *rule.guards):
        if (task := name.partition("_")[0]) in dropped_tasks:
            return Decision(False, f"unlike the champion it does not predict {task}")
    deciding = comparison.measures.get(rule.measure)
    if deciding is None or deciding.scored < rule.threads:
        return Decision(
            False,
            f"there is no fair comparison: {rule.measure} can be measured for both on "
            f"{deciding.scored if deciding else 0} labels that neither trained on, "
            f"and promotion.threads asks for {rule.threads}",
        )
    figures = f"{_in_words(rule.measure, deciding)} on {deciding.scored:,} labels"
    if deciding.difference <= 0 or deciding.difference < rule.margin:
        return Decision(False, f"{figures}, and it must gain {rule.margin:g}")
    if deciding.low <= 0:
        return Decision(False, f"{figures}, which could be chance")
    for name in rule.guards:
        if (guard := comparison.measures.get(name)) and _is_worse(name, guard, rule):
            return Decision(False, f"{figures}, but {_in_words(name, guard)}")
    return Decision(True, figures)


def _is_worse(name: str, guard: Difference, rule: Promotion) -> bool:
    """A wrong all-clear costs most, so it gets no benefit of the doubt. Under the limit a model may start to clear."""
    if name == "wrongly_cleared":
        return guard.second > max(guard.first, rule.wrongly_cleared)
    return better(name, guard.low, guard.high) == "first"


def _in_words(name: str, found: Difference) -> str:
    return (
        f"{name} is {found.second:.3f} against the champion's {found.first:.3f} "
        f"(difference {found.difference:+.3f}, 95% interval {found.low:+.3f} to {found.high:+.3f})"
    )
