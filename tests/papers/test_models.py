import subprocess
import sys
import tracemalloc
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hearsay import params, sample
from hearsay.errors import InputError
from hearsay.papers import branches
from hearsay.papers.kochkina.networks import stopping_rows
from hearsay.papers.kochkina.word_vectors import mean_word_vectors
from hearsay.papers.levels import forest_of
from hearsay.posts.table import STANCES, VERACITIES, conform, unlabelled
from hearsay.posts.threads import build_threads, source_posts
from hearsay.training.models import fitter

WIDTH = 12
SMALL = {
    "paper.sizes": {"lstm_layers": 2, "lstm_units": 16, "dense_layers": 1, "dense_units": 32},
    "paper.learning_rate": 0.02,
    "paper.epochs": 8,
}


@pytest.fixture(scope="module")
def threaded():
    return build_threads(sample.posts())


@pytest.fixture(scope="module")
def vectors(threaded):
    """Noise, with each post's labels planted in it for a network to find."""
    of_thread = {name: pl.col(name).first().over("event", "thread") for name in ("veracity", "rumour")}
    planted = [
        *(of_thread["veracity"] == name for name in VERACITIES),
        *(pl.col("stance") == name for name in STANCES),
        of_thread["rumour"],
    ]
    vectors = np.random.default_rng(0).normal(scale=0.1, size=(len(threaded), WIDTH)).astype(np.float32)
    vectors[:, : len(planted)] += (
        threaded.select(pl.concat_arr(e.fill_null(False) for e in planted)).to_series().to_numpy()
    )
    return vectors


def train(model, threaded, vectors, seed=0, **changes):
    settings = params.load(None, SMALL | {f"paper.{name}": value for name, value in changes.items()})
    return fitter(model)(threaded, vectors, settings, seed)


@pytest.fixture(scope="module")
def mtl3(threaded, vectors):
    return train("mtl3", threaded, vectors)


@pytest.fixture(scope="module")
def exported(mtl3, tmp_path_factory):
    mtl3.export(directory := tmp_path_factory.mktemp("exported"))
    return directory


def one_thread(parents):
    start = datetime(2026, 3, 2, tzinfo=UTC)
    rows = [
        {"id": str(post), "parent_id": None if parent is None else str(parent), "time": start + timedelta(seconds=post)}
        for post, parent in enumerate(parents)
    ]
    return unlabelled(build_threads(conform(pl.DataFrame(rows))))


def likeliest(threads):
    return pl.Series(VERACITIES).gather(threads.select(VERACITIES).to_numpy().argmax(1))


def test_mtl3_learns_all_three_tasks(mtl3, threaded, vectors):
    threads, stances = mtl3.predictor.predict(unlabelled(threaded), vectors)

    assert (likeliest(threads) == source_posts(threaded)["veracity"]).mean() > 0.9
    assert ((threads["rumour"] >= 0.5) == source_posts(threaded)["rumour"]).mean() > 0.9
    assert (stances["stance"] == threaded["stance"]).mean() > 0.9


def test_the_seed_alone_decides_the_predictions_whatever_was_trained_between(mtl3, threaded, vectors):
    before = mtl3.predictor.predict(threaded, vectors).threads
    other, same = (train("mtl3", threaded, vectors, seed) for seed in (1, 0))

    assert same.predictor.predict(threaded, vectors).threads.equals(before)
    assert not other.predictor.predict(threaded, vectors).threads.equals(before)
    assert mtl3.predictor.predict(threaded, vectors).threads.equals(before)


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(threaded, vectors):
    noise = np.random.default_rng(1).permutation(vectors)
    patient = train("mtl3", threaded, noise, epochs=50, patience=2)
    best = int(np.argmax([epoch["stopping_score"] for epoch in patient.history])) + 1
    cut_short = train("mtl3", threaded, noise, epochs=best, patience=2)

    assert len(patient.history) == best + 2
    assert patient.predictor.predict(threaded, noise).threads.equals(
        cut_short.predictor.predict(threaded, noise).threads
    )


def test_with_no_stopping_set_every_epoch_is_run(threaded, vectors):
    assert len(train("mtl3", threaded, vectors, stopping_share=0, epochs=4, patience=1).history) == 4


def test_the_authors_recipe_learns_from_batches_of_branches_and_is_exported(threaded, vectors, tmp_path):
    recipe = {"private_lstm": True, "dense_activation": "linear", "weighted_losses": True, "l2_on": "outputs"}

    trained = train("mtl2-stance", threaded, vectors, batch_branches=32, stopping_share=0, epochs=2, **recipe)
    trained.export(tmp_path)

    threads, stances = trained.predictor.predict(unlabelled(threaded), vectors)
    assert (likeliest(threads) == source_posts(threaded)["veracity"]).mean() > 0.9
    assert (stances["stance"] == threaded["stance"]).mean() > 0.9
    assert_frame_equal(branches.load(tmp_path).predict(threaded, vectors).threads, threads, abs_tol=1e-5)


def test_the_stopping_set_takes_whole_stories_of_every_veracity(threaded):
    rows = threaded.with_columns(aside=stopping_rows(threaded, 0.25, np.random.default_rng(0)))
    rumours = source_posts(rows).drop_nulls("veracity")

    assert rows.select(pl.col("aside").n_unique().over("event", "thread").max()).item() == 1
    assert rumours.select(pl.col("aside").n_unique().over("event", "story").max()).item() == 1
    assert rumours.filter("aside")["veracity"].n_unique() == rumours.filter(aside=False)["veracity"].n_unique() == 3


def test_a_task_with_no_labels_gets_no_answers(threaded, vectors):
    without = threaded.with_columns(stance=pl.lit(None, pl.String))

    threads, stances = train("mtl2-stance", without, vectors, epochs=1).predictor.predict(threaded, vectors)

    assert stances.is_empty() and threads["rumour"].is_null().all() and threads["true"].is_not_null().all()


def test_threads_with_no_label_for_its_heads_are_nothing_to_a_network(threaded, vectors):
    rumours = threaded.select(pl.col("veracity").is_not_null().any().over("event", "thread")).to_series().to_numpy()

    with_all = train("branchlstm", threaded, vectors, epochs=2)
    with_rumours = train("branchlstm", threaded.filter(rumours), vectors[rumours], epochs=2)

    assert with_all.history == with_rumours.history


@pytest.mark.parametrize(
    ("model", "missing"),
    [("mtl3", "veracity"), ("majority", "veracity"), ("niletmrg", "veracity"), ("niletmrg", "stance")],
)
def test_a_model_names_the_labels_that_it_lacks(threaded, vectors, model, missing):
    with pytest.raises(InputError, match=f"`{missing}` label"):
        train(model, threaded.with_columns(pl.lit(None, pl.String).alias(missing)), vectors)


def test_the_exported_network_answers_as_keras_does(mtl3, exported, threaded, vectors, monkeypatch):
    monkeypatch.setattr(branches, "ROWS_AT_ONCE", 7)

    served, trained = (model.predict(threaded, vectors) for model in (branches.load(exported), mtl3.predictor))

    assert_frame_equal(served.threads, trained.threads, abs_tol=1e-5)
    assert served.stances.equals(trained.stances)


def test_the_exported_network_loads_without_tensorflow(exported):
    script = (
        "import pathlib, sys; from hearsay.papers.branches import load;"
        "load(pathlib.Path(sys.argv[1])); print('tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, exported], text=True) == "False\n"


def test_a_thread_5000_deep_with_a_branch_at_every_level_takes_little_memory(mtl3, exported):
    """Its branches hold 12 million steps, which would be 600 MB of vectors alone."""
    comb = one_thread([None, *range(4999), *range(5000)])
    vectors = np.random.default_rng(0).normal(size=(len(comb), WIDTH)).astype(np.float32)

    tracemalloc.start()
    served = branches.load(exported).predict(comb, vectors)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 20e6
    assert_frame_equal(served.threads, mtl3.predictor.predict(comb, vectors).threads, abs_tol=1e-3)


@pytest.mark.parametrize(
    ("at_leaves", "expected"),
    [
        ([[0.4, 0.3, 0.3], [0.4, 0.3, 0.3], [0.0, 1.0, 0.0]], "true"),  # two faint votes beat one sure one
        ([[0.4, 0.3, 0.3], [0.1, 0.1, 0.8]], "unverified"),
    ],
)
def test_branches_vote_and_their_mean_output_breaks_a_tie(at_leaves, expected):
    thread = one_thread([None] + [0] * len(at_leaves))
    chances = np.array([[0.0, 1.0, 0.0], *at_leaves])

    threads, _ = branches.vote(thread, forest_of(thread), {"veracity": chances})

    assert likeliest(threads).item() == expected
    assert sum(threads.select(VERACITIES).row(0)) == pytest.approx(1)


def test_majority_predicts_the_commonest_training_class(threaded, vectors):
    commonest = source_posts(threaded)["veracity"].drop_nulls().mode().item()

    threads, _ = train("majority", threaded, vectors).predictor.predict(unlabelled(threaded), vectors)

    assert set(likeliest(threads)) == {commonest}


def test_random_guesses_each_class_about_as_often(threaded, vectors):
    threads, _ = train("random", threaded, vectors).predictor.predict(unlabelled(threaded), vectors)

    assert likeliest(threads).value_counts(normalize=True)["proportion"].to_list() == pytest.approx(
        [1 / 3] * 3, abs=0.1
    )


@pytest.mark.parametrize("classes", [VERACITIES, ("true", "unverified")])
def test_niletmrg_reads_the_stance_of_replies_when_the_words_say_nothing(threaded, vectors, classes):
    veracity = pl.col("veracity").first().over("event", "thread")
    answered = threaded.filter(veracity.is_in(classes), pl.len().over("event", "thread") > 1).with_columns(
        text=pl.lit("?"), stance=veracity.replace_strict({"true": "support", "false": "deny", "unverified": "query"})
    )
    planted = np.eye(WIDTH, dtype=np.float32)[[STANCES.index(stance) for stance in answered["stance"]]]

    threads, _ = train("niletmrg", answered, planted).predictor.predict(unlabelled(answered), planted)

    assert likeliest(threads).to_list() == source_posts(answered)["veracity"].to_list()


@pytest.mark.parametrize("name", ["words.txt", "words.bin.gz"])
def test_a_post_is_the_mean_of_its_known_words(tmp_path, name):
    from gensim.models import KeyedVectors

    words = KeyedVectors(2)
    words.add_vectors(["dam", "burst"], np.array([[3, 0], [0, 6]], np.float32))
    words.save_word2vec_format(str(tmp_path / name), binary="bin" in name)

    found = mean_word_vectors(pl.Series(["#Dam BURST!!1 the dam", "nothing known", None, "42"]), tmp_path / name)

    assert found.dtype == np.float32
    np.testing.assert_allclose(found, [[2, 2], [0, 0], [0, 0], [0, 0]], rtol=1e-6)


def test_a_network_on_word_vectors_ignores_the_encoder_and_is_not_exported(threaded, vectors, tmp_path):
    lines = [
        f"{word} {' '.join(map(str, vector))}\n" for word, vector in zip(("the", "is", "not"), vectors, strict=False)
    ]
    (path := tmp_path / "words.txt").write_text("".join([f"3 {WIDTH}\n", *lines]))

    trained = train("mtl3", threaded, vectors, word2vec=str(path), epochs=1)

    assert trained.export is None
    assert trained.predictor.predict(threaded, vectors).threads.equals(
        trained.predictor.predict(threaded, -vectors).threads
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "no file"), (b"id,text\n1,a\n", "not a word2vec file"), (b"", "not a word2vec file")],
)
def test_a_wrong_word2vec_file_is_named(tmp_path, content, complaint):
    if content is not None:
        (tmp_path / "words.bin").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        mean_word_vectors(pl.Series(["dam"]), tmp_path / "words.bin")
