import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hearsay import params as settings
from hearsay import sample
from hearsay.encoders.encoder import Encoder
from hearsay.errors import InputError
from hearsay.evaluation.measures import measure
from hearsay.evaluation.splits import folds
from hearsay.posts.table import unlabelled
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import load_predictor
from hearsay.scoring.judge import judge
from hearsay.training.study.variants import study_fold
from hearsay.training.verifier.fitting import fit
from hearsay.training.verifier.labels import UNKNOWN, read_labels, targets

PARAMS = settings.load(None, {"verifier.network.batches": 60})
THREADED = Encoder(PARAMS.encoder).mark(build_threads(sample.posts()))
FOLD = folds(THREADED, "events")[0]


@pytest.fixture(scope="module")
def vectors():
    return Encoder(PARAMS.encoder).embed(THREADED["text"])


@pytest.fixture(scope="module")
def trained(vectors):
    return train(THREADED, vectors)


def train(threaded, vectors, rows=FOLD.train):
    return fit(threaded.filter(rows), vectors[rows], PARAMS, 0)


def held_out(predictor, vectors):
    return judge(unlabelled(THREADED.filter(FOLD.test)), vectors[FOLD.test], predictor, PARAMS)


def test_all_three_heads_learn_what_carries_to_another_event(trained, vectors):
    figures = measure(*held_out(trained.predictor, vectors), THREADED, intervals=False)
    assert min(figures[f"{task}_macro_f1"] for task in ("stance", "detection", "veracity")) > 0.6


def test_the_export_answers_as_keras_does(trained, vectors, tmp_path):
    trained.export(tmp_path)
    exported, wanted = held_out(load_predictor(tmp_path), vectors), held_out(trained.predictor, vectors)
    assert_frame_equal(exported.threads.drop("signals"), wanted.threads.drop("signals"), abs_tol=1e-5)
    assert_frame_equal(exported.stances, wanted.stances)


def test_heads_with_no_labels_say_nothing_and_one_event_earns_no_verdict(vectors):
    veracity_only = THREADED.with_columns(stance=pl.lit(None, pl.String), rumour=pl.lit(None, pl.Boolean))
    one_event = folds(THREADED, "events")[1].test
    threads, stances = held_out(train(veracity_only, vectors, one_event).predictor, vectors)
    assert stances.is_empty()
    assert threads["rumour"].count() == 0
    assert set(threads["verdict"]) == {"undecided"}
    assert np.allclose(threads.drop_nulls("true").select("true", "false", "unverified").sum_horizontal(), 1)


def test_training_needs_a_veracity_label(vectors):
    with pytest.raises(InputError, match="veracity"):
        train(THREADED.with_columns(veracity=pl.lit(None, pl.String)), vectors)


def test_the_study_repeats_the_fold_and_each_variant_changes_it(trained, vectors):
    threads = study_fold(THREADED, vectors, FOLD, PARAMS, seeds=1, in_full=True).threads
    variants = {name: rows.drop("variant") for (name,), rows in threads.partition_by("variant", as_dict=True).items()}
    whole = variants.pop("seed 0")
    assert_frame_equal(whole, held_out(trained.predictor, vectors).threads)
    assert set(threads["event"]) == {FOLD.name}
    assert len(variants["first 15 minutes of each story"]) < len(variants["each thread alone"]) == len(whole)
    assert not any(
        rows["true"].equals(whole["true"]) and rows["rumour"].equals(whole["rumour"]) for rows in variants.values()
    )


def test_a_post_with_a_missing_label_adds_no_loss():
    labels = read_labels(THREADED)
    for task, (_, weights) in targets(labels).items():
        known = getattr(labels, "rumour" if task == "untrue" else task) != UNKNOWN
        assert not weights[~known].any()
        assert weights[known].all()


def test_an_export_with_a_signal_that_is_gone_still_scores(trained, vectors, tmp_path):
    trained.export(tmp_path)
    path = tmp_path / "verifier.json"
    path.write_text(path.read_text().replace('"similar_hedge"', '"no_longer_a_signal"'))
    before, after = (
        held_out(each, vectors).threads["rumour"] for each in (trained.predictor, load_predictor(tmp_path))
    )
    assert 0 < (before - after).abs().max() < 0.3
