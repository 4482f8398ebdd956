import msgspec
import polars as pl
import pytest

from hearsay import params, sample
from hearsay.errors import InputError
from hearsay.papers.kochkina.objective import objective
from hearsay.papers.kochkina.search import development_fold, search
from hearsay.papers.kochkina.trials import check_tune
from hearsay.posts.threads import build_threads


def distance_from_a_known_best(proposals):
    return [abs(sizes.dense_units - 500) / 100 + abs(sizes.dense_layers - 3) for sizes in proposals.values()]


def test_the_search_keeps_to_the_papers_space_and_closes_in_on_the_best():
    trials = search(distance_from_a_known_best, trials=30, at_once=4, seed=0)
    tried = pl.DataFrame([msgspec.structs.asdict(trial.sizes) for trial in trials])
    objectives = [trial.objective for trial in trials]

    assert [trial.number for trial in trials] == list(range(1, 31))
    assert {column.name: set(column) for column in tried} == {
        "lstm_layers": {1, 2},
        "lstm_units": {100, 200, 300},
        "dense_layers": {1, 2, 3, 4},
        "dense_units": {300, 400, 500, 600},
        "l2": {1e-4, 1e-3},
    }
    assert min(objectives) == 0
    assert sum(objectives[-10:]) < sum(objectives[:10])


def test_a_search_that_is_run_again_makes_the_same_proposals():
    assert search(distance_from_a_known_best, 15, 5, seed=0) == search(distance_from_a_known_best, 20, 5, seed=0)[:15]


def test_the_objective_multiplies_each_tasks_error():
    assert objective({"veracity": 0.4, "stance": 0.5, "detection": 0.75}) == pytest.approx(0.6 * 0.5 * 0.25)


def test_rumoureval_is_tuned_without_its_test_set():
    split = pl.col("event").replace_strict({"kelmarra-quake": "dev", "port-ossary-fire": "test"}, default="train")
    threaded = build_threads(sample.posts().with_columns(split=split))

    fold = development_fold(threaded, "rumoureval", None)

    assert [set(threaded.filter(rows)["split"]) for rows in (fold.train, fold.test)] == [{"train"}, {"dev"}]


def test_without_charlie_hebdo_the_user_is_asked_for_an_event():
    with pytest.raises(InputError, match=r"--event from: .*kelmarra-quake"):
        development_fold(build_threads(sample.posts()), "events", None)


def test_only_the_papers_networks_can_be_tuned():
    with pytest.raises(InputError, match="Choose from: branchlstm"):
        check_tune(params.load(None, {"experiment.model": "majority"}))
