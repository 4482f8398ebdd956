import numpy as np
import polars as pl
import pytest

from hearsay import params, sources
from hearsay.errors import InputError
from hearsay.evaluation.outcomes import outcomes
from hearsay.evaluation.splits import folds
from hearsay.papers.kochkina.baselines import fit_majority
from hearsay.papers.tables import data_tables, reproduction, result_tables
from hearsay.papers.tables.beside_paper import Cell, Table
from hearsay.papers.tables.result_tables import Seed
from hearsay.posts.threads import build_threads

LABELS = ["true", "false", "unverified"] * 2


def seed(*predicted):
    """Three threads of Charlie Hebdo, then three of Ferguson."""
    events, ids = ["charliehebdo"] * 3 + ["ferguson"] * 3, list("abcdef")
    return Seed(
        {},
        pl.DataFrame(
            {"task": "veracity", "event": events, "id": ids, "unit": ids, "label": LABELS, "predicted": predicted}
        ),
    )


def test_the_papers_figure_is_shown_where_it_differs():
    table = Table(
        "T", {"a": {"x": Cell(0.404, 0.4), "y": Cell.over_seeds([0.1, 0.3], 0.5)}, "b": {"x": Cell(None, 1)}}, 2
    )

    assert table.markdown().splitlines()[-2:] == ["| a | 0.40 | 0.20 ± 0.14 (0.50) |", "| b | - (1.00) | - |"]


def test_table_3_pools_with_and_without_the_event_that_was_tuned_on():
    right_on_charlie_hebdo = seed(*LABELS[:3], "false", "unverified", "true")

    row = result_tables.table_3("pheme-5", {"mtl3": [right_on_charlie_hebdo]}).rows["mtl3"]

    assert row == {
        "macro-F1": Cell(0.5, 0.396),
        "accuracy": Cell(0.5, 0.492),
        "macro-F1 without Charlie Hebdo": Cell(0),
    }


def test_a_gain_is_the_multi_task_model_less_the_single_task_one():
    results = {"branchlstm": [seed(*["true"] * 6)] * 2, "mtl3": [seed(*LABELS)] * 2}

    row = result_tables.gains("pheme-9", results).rows["mtl3"]

    assert (row["gain"].ours, row["gain"].paper) == pytest.approx((1 - 0.5 / 3, 0.405 - 0.259))
    assert 0 < row["95% from"].ours <= row["gain"].ours <= row["to"].ours


def test_every_network_gets_three_seeds_and_rumoureval_its_own_sizes():
    settings = params.load(None, {"reproduction.rumoureval_sizes.lstm_units": 7})

    planned = reproduction.planned(settings, "rumoureval", ["majority", "branchlstm"])

    assert [(one.experiment.model, one.experiment.seed) for one in planned] == [
        ("majority", 0),
        *(("branchlstm", n) for n in range(3)),
    ]
    assert {one.paper.sizes.lstm_units for one in planned} == {7}


@pytest.mark.parametrize(("protocols", "models"), [(["events"], []), ([], ["stories"]), (["rumoureval"], ["mtl3"])])
def test_a_row_that_the_paper_lacks_is_refused(protocols, models):
    with pytest.raises(InputError):
        reproduction.chosen(protocols, models)


@pytest.fixture(scope="module")
def public(fetched_data):
    return [build_threads(sources.read(fetched_data / f"{name}.jsonl").posts) for name in ("pheme", "rumoureval")]


def differing(table, tolerance=0):
    return {
        column
        for cells in table.rows.values()
        for column, cell in cells.items()
        if cell.ours != (cell.paper and pytest.approx(cell.paper, abs=tolerance))
    }


def test_the_public_data_give_the_papers_counts_and_properties(public):
    pheme, rumoureval = public

    assert differing(data_tables.table_1(rumoureval)) == {"branches"}
    assert differing(data_tables.table_2(pheme)) == {"posts"}
    assert differing(data_tables.table_5(pheme, rumoureval), tolerance=0.04) == set()


@pytest.mark.parametrize("protocol", ["rumoureval", "pheme-5", "pheme-9"])
def test_the_majority_row_is_the_papers(public, protocol):
    threaded, scored = public[protocol == "rumoureval"], []
    for fold in folds(threaded, protocol):
        threads, stances = fit_majority(threaded.filter(fold.train), np.empty(0), params.load(), 0).predictor.predict(
            threaded.filter(fold.test), np.empty(0)
        )
        scored.append(outcomes(threads.with_columns(story="thread"), stances, threaded))

    row = result_tables.table_3(protocol, {"majority": [Seed({}, pl.concat(scored))]}).rows["majority"]

    assert [round(row[name].ours, 3) for name in ("macro-F1", "accuracy")] == [
        row[name].paper for name in ("macro-F1", "accuracy")
    ]
