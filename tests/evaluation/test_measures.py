import numpy as np
import polars as pl
import pytest
from sklearn.metrics import accuracy_score, f1_score

from hearsay.errors import InputError
from hearsay.evaluation.comparison import better, compare, predictions
from hearsay.evaluation.measures import measure
from hearsay.evaluation.outcomes import scored_hash
from hearsay.evaluation.splits import folds
from hearsay.posts.table import VERACITIES, conform
from hearsay.scoring.scores import STANCE_SCHEMA, Scores

NO_STANCES = pl.DataFrame(schema=STANCE_SCHEMA)


def labelled(veracities, **columns):
    """One lone post for each veracity; None makes a non-rumour."""
    ids = [f"{i:04}" for i in range(len(veracities))]
    frame = {"id": ids, "thread": ids, "veracity": veracities, "rumour": [v is not None for v in veracities]}
    return conform(pl.DataFrame({**frame, **columns})).with_columns(depth=0)


def judged(threaded, answers, **columns):
    chances = {name: [0.8 if answer == name else 0.1 for answer in answers] for name in VERACITIES}
    usual = {"story": threaded["id"], "rumour": 0.9, "priority": 0.5, "verdict": "undecided"}
    return pl.DataFrame({"event": threaded["event"], "thread": threaded["id"], **chances, **usual, **columns})


def answered(threaded, veracities, **columns):
    return predictions(Scores(judged(threaded, veracities, **columns), NO_STANCES), threaded)


def draw(seed, size=300):
    return np.random.default_rng(seed).choice(VERACITIES, size).tolist()


def test_figures_match_scikit_learn_pooled_and_by_event():
    truth, answers = draw(0), draw(1)
    threaded = labelled(truth, event=["flood"] * 100 + ["fire"] * 200)
    figures = measure(judged(threaded, answers), NO_STANCES, threaded)
    flood, fire = (f1_score(truth[rows], answers[rows], average="macro") for rows in (slice(100), slice(100, None)))
    assert figures["veracity_macro_f1"] == pytest.approx(f1_score(truth, answers, average="macro"))
    assert figures["veracity_accuracy"] == pytest.approx(accuracy_score(truth, answers))
    assert figures["veracity_macro_f1/flood"] == pytest.approx(flood)
    assert figures["veracity_macro_f1_within_events"] == pytest.approx((flood + fire) / 2)
    assert "stance_macro_f1" not in figures


def test_guessing_the_event_earns_nothing_over_shuffling():
    threaded = labelled(["true", "true", "false", "false", "false", "true"], event=list("aaabbb"))
    figures = measure(judged(threaded, ["true"] * 3 + ["false"] * 3), NO_STANCES, threaded)
    assert figures["veracity_macro_f1_shuffled"] == pytest.approx(figures["veracity_macro_f1"])


def test_repeating_each_story_does_not_narrow_the_interval():
    def bounds(copies):
        threaded = labelled(draw(0, 60) * copies, story=[str(i) for i in range(60)] * copies)
        figures = measure(judged(threaded, draw(1, 60) * copies), NO_STANCES, threaded)
        return figures["veracity_macro_f1_low"], figures["veracity_macro_f1_high"]

    assert bounds(1) == pytest.approx(bounds(10))
    assert bounds(1)[1] - bounds(1)[0] > 0.15


def test_check_first_stories_verdicts_and_calibration_on_a_worked_example():
    threaded = labelled(["false", "false", "true", "unverified", None], story=["x", "x", "y", "z", None])
    threads = judged(
        threaded,
        ["false", "false", "true", "true", "true"],
        story=["p", "q", "r", "r", "s"],
        priority=[0.9, 0.8, 0.7, 0.6, 0.5],
        verdict=["likely_false", "not_rumour", "likely_true", "likely_true", "likely_true"],
    )
    figures = measure(threads, NO_STANCES, threaded)
    assert figures["check_first"] == 1 / 4  # q repeats x, r leads with a true thread, s is no rumour
    assert figures["stories_b_cubed"] == pytest.approx(0.75)
    assert [figures[f"verdict_right_{name}"] for name in ("likely_false", "not_rumour", "likely_true")] == [1, 0, 0.5]
    assert figures["rumour_calibration_error"] == pytest.approx(0.9 - 4 / 5)
    assert figures["veracity_calibration_error"] == pytest.approx(0.8 - 3 / 4)


def test_a_comparison_is_paired_and_tells_a_real_gain_from_chance():
    threaded = labelled(draw(0))
    guess, other, perfect = (answered(threaded, draw(seed)) for seed in (1, 2, 0))
    same, chance, gain = (compare(guess, second).measures["veracity_macro_f1"] for second in (guess, other, perfect))
    assert (same.low, same.high) == (0, 0)
    assert chance.low < 0 < chance.high
    assert 0.5 < gain.low < gain.difference < gain.high


def test_ranks_and_wrong_all_clears_are_compared_in_pairs():
    truth = ["false"] * 15 + ["unverified"] * 5 + ["true"] * 20
    threaded = labelled(truth)
    wrong_way = answered(threaded, truth, priority=range(40), verdict=["not_rumour"] * 9 + ["undecided"] * 31)
    right_way = answered(threaded, truth, priority=range(40, 0, -1))
    measures = compare(wrong_way, right_way).measures
    assert measures["check_first"][:2] == (0, 1)
    assert measures["wrongly_cleared"][:2] == (9 / 15, 0)
    for name in ("check_first", "wrongly_cleared"):
        assert better(name, measures[name].low, measures[name].high) == "second"
        assert compare(wrong_way, wrong_way).measures[name][2:5] == (0, 0, 0)


def test_simple_rules_are_scored_beside_a_model():
    truth = ["true", "true", "false", "false", "false", "unverified"]
    threaded = labelled(truth, story=truth)
    figures = measure(judged(threaded, truth), NO_STANCES, threaded)
    assert figures["stories_b_cubed_alone"] == pytest.approx(2 / 3)
    assert figures["check_first_chance"] == figures["check_first_by_replies"] == pytest.approx(2 / 6)


def test_a_comparison_says_when_threads_or_labels_differ():
    first, second = labelled(["true", "false", "true"]), labelled(["true", "true"])
    comparison = compare(*(answered(t, ["true"] * len(t)) for t in (first, second)))
    assert comparison.measures["veracity_macro_f1"].scored == 1
    assert "The threads scored for veracity differ: 3 and 2, with 2 in common." in comparison.notes
    assert "The veracity labels differ on 1 threads, which are left out." in comparison.notes
    assert scored_hash(first) != scored_hash(second)


def test_an_event_with_no_labels_is_in_no_fold():
    threaded = labelled(["true", "false", None], event=["a", "b", "c"], rumour=[True, True, None])
    assert [(f.name, f.train.tolist(), f.test.tolist()) for f in folds(threaded, "events")] == [
        ("a", [False, True, False], [True, False, False]),
        ("b", [True, False, False], [False, True, False]),
    ]
    with pytest.raises(InputError, match="two events or more"):
        folds(threaded.head(1), "events")
