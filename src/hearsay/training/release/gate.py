"""Whether a challenger should replace the champion: the fair comparison, and the rule on it."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from hearsay.evaluation.comparison import Comparison, compare
from hearsay.evaluation.outcomes import outcomes
from hearsay.evaluation.splits import event_name
from hearsay.params import Params
from hearsay.params.experiment import Promotion
from hearsay.posts.table import unlabelled
from hearsay.scoring.champion import Manifest, load_predictor
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.training.datasets import Dataset
from hearsay.training.release import bundles


class Decision(NamedTuple):
    promote: bool
    reason: str


def challenge(bundle: Path, champion: Manifest, challenger: Scores, dataset: Dataset, params: Params) -> Decision:
    """`bundle` is the champion's, and `challenger` holds held-out predictions on `dataset`."""
    theirs = outcomes(*challenger, dataset.threaded)
    ours = champion_outcomes(bundle, champion, dataset, params)
    return decide(compare(ours, theirs), set(ours["task"]) - set(theirs["task"]), params.promotion)


def champion_outcomes(bundle: Path, champion: Manifest, dataset: Dataset, params: Params) -> pl.DataFrame:
    """Held-out predictions on the champion's own events, and its answers on new ones. Other threads are left out."""
    threaded = dataset.threaded
    seen = bundles.threads_trained_on(bundle, threaded)
    threads, stances = bundles.held_out_scores(bundle)
    own = outcomes(threads.join(seen, on=["event", "thread"], how="semi", nulls_equal=True), stances, threaded)
    # A post that was labelled since has no held-out stance, which is no fault of the champion's.
    own = own.filter((pl.col("task") != "stance") | pl.col("predicted").is_not_null())

    known = [*champion.trained_on["events"], *seen.select(event_name).to_series().unique()]
    new = threaded.select(~event_name.is_in(known)).to_series().to_numpy()
    if not new.any() or champion.encoder != dataset.encoder:
        return own
    scores = judge(unlabelled(threaded.filter(new)), dataset.embeddings[new], load_predictor(bundle), params)
    return pl.concat([own, outcomes(*scores, threaded)])


def decide(comparison: Comparison, dropped_tasks: set[str], rule: Promotion) -> Decision:
    """`comparison` has the champion first. `dropped_tasks` are those that only the champion answers."""
    deciding = comparison.measures.get(rule.measure)
    if deciding is None or deciding.scored < rule.threads:
        return Decision(
            False,
            f"there is no fair comparison: {rule.measure} can be measured for both on "
            f"{deciding.scored if deciding else 0} labels that neither trained on, "
            f"and promotion.threads asks for {rule.threads}",
        )
    figures = (
        f"{rule.measure} is {deciding.second:.3f} against the champion's {deciding.first:.3f} on {deciding.scored:,} "
        f"labels (difference {deciding.difference:+.3f}, 95% interval {deciding.low:+.3f} to {deciding.high:+.3f})"
    )
    if deciding.difference <= 0 or deciding.difference < rule.margin:
        return Decision(False, f"{figures}, and it must gain {rule.margin:g}")
    for name in rule.guards:
        if (task := name.partition("_")[0]) in dropped_tasks:
            return Decision(False, f"{figures}, but unlike the champion it does not predict {task}")
        if (guard := comparison.measures.get(name)) and guard.high < 0:
            fall = f"{guard.first:.3f} to {guard.second:.3f} (95% interval {guard.low:+.3f} to {guard.high:+.3f})"
            return Decision(False, f"{figures}, but {name} falls from {fall}")
    return Decision(True, figures)
