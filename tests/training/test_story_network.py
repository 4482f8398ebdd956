import shutil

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
from hearsay.scoring.champion import DamagedModel, load_predictor
from hearsay.scoring.judge import judge
from hearsay.training.study.variants import study_fold
from hearsay.training.verifier.fitting import fit
from hearsay.training.verifier.labels import UNKNOWN, read_labels, targets
from hearsay.training.verifier.start import WEIGHTS, read_start

PARAMS = settings.load(None, {"verifier.network.batches": 60})
THREADED = Encoder(PARAMS.encoder).mark(build_threads(sample.posts()))
FOLD = folds(THREADED, "events")[0]


@pytest.fixture(scope="module")
def vectors():
    return Encoder(PARAMS.encoder).embed(THREADED["text"])


@pytest.fixture(scope="module")
def trained(vectors):
    return train(THREADED, vectors)


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    trained.export(folder := tmp_path_factory.mktemp("export"))
    return folder


def train(threaded, vectors, rows=FOLD.train):
    return fit(threaded.filter(rows), vectors[rows], PARAMS, 0)


def held_out(predictor, vectors):
    return judge(unlabelled(THREADED.filter(FOLD.test)), vectors[FOLD.test], predictor, PARAMS)


def test_all_three_heads_learn_what_carries_to_another_event(trained, vectors):
    figures = measure(*held_out(trained.predictor, vectors), THREADED, intervals=False)
    assert min(figures[f"{task}_macro_f1"] for task in ("stance", "detection", "veracity")) > 0.6


def test_the_export_answers_as_keras_does(trained, vectors, exported):
    got, wanted = held_out(load_predictor(exported), vectors), held_out(trained.predictor, vectors)
    assert_frame_equal(got.threads.drop("signals"), wanted.threads.drop("signals"), abs_tol=1e-5)
    assert_frame_equal(got.stances, wanted.stances)


def adapted(exported, vectors, changes=(), **labels):
    """A start that is taught the held-out event, with no stances, as a desk gives it."""
    posts = THREADED.with_columns(stance=None, story=None, worth=None, **labels).cast(THREADED.schema).filter(FOLD.test)
    settings_ = settings.override(PARAMS, {"verifier.network.hidden": 3, **dict(changes)})
    return held_out(fit(posts, vectors[FOLD.test], settings_, 0, read_start(exported)).predictor, vectors)


def test_a_start_learns_the_new_labels_as_far_as_its_anchor_allows_and_keeps_its_stances(trained, vectors, exported):
    before = held_out(trained.predictor, vectors)
    swapped = {"rumour": ~pl.col("rumour"), "veracity": None}
    loose, tight = (adapted(exported, vectors, {"verifier.adapting.anchor": each}, **swapped) for each in (1e-3, 1e3))
    assert np.corrcoef(before.threads["rumour"], loose.threads["rumour"])[0, 1] < 0
    assert (before.threads["rumour"] - tight.threads["rumour"]).abs().max() < 0.05
    assert_frame_equal(loose.stances, before.stances)
    assert_frame_equal(loose.threads.select("true", "false"), before.threads.select("true", "false"))


def test_labels_that_are_all_alike_teach_a_start_nothing(trained, vectors, exported):
    all_false = pl.when(pl.col("veracity").is_not_null()).then(pl.lit("false"))
    after = adapted(exported, vectors, rumour=None, veracity=all_false)
    assert_frame_equal(after.threads, held_out(trained.predictor, vectors).threads)


@pytest.mark.parametrize("kept", [0, 100, 5000])
def test_cut_weights_are_named_as_damage(exported, tmp_path, kept):
    path = shutil.copytree(exported, tmp_path / "model") / WEIGHTS
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(DamagedModel):
        read_start(path.parent)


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


def test_an_export_with_a_signal_that_is_gone_still_scores(trained, vectors, exported, tmp_path):
    shutil.copytree(exported, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "verifier.json"
    path.write_text(path.read_text().replace('"similar_hedge"', '"no_longer_a_signal"'))
    before, after = (
        held_out(each, vectors).threads["rumour"] for each in (trained.predictor, load_predictor(tmp_path))
    )
    assert 0 < (before - after).abs().max() < 0.3
