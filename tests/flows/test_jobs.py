import msgspec
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hearsay import params
from hearsay.errors import HearsayError
from hearsay.evaluation.splits import folds
from hearsay.training import provenance
from hearsay.training.folds import jobs
from hearsay.training.models import fitter
from hearsay.training.release import bundles

SMALL = {"paper.epochs": 2, "paper.sizes.lstm_units": 8, "paper.sizes.dense_units": 8, "verifier.network.batches": 20}


def job(dataset, model, fold=0, **changes):
    settings = params.load(None, {**SMALL, "experiment.model": model, **changes})
    return jobs.plan(dataset, folds(dataset.threaded, "events")[fold], settings)


def relabelled(dataset, rows):
    """The same posts, with every label in these rows changed."""
    others = {
        "veracity": pl.col("veracity").replace({"true": "false", "false": "unverified", "unverified": "true"}),
        "rumour": pl.col("rumour") | pl.col("rumour").is_not_null(),
        "stance": pl.col("stance").replace(
            {"support": "deny", "deny": "query", "query": "comment", "comment": "support"}
        ),
        "story": pl.col("story").str.slice(0, 0) + pl.col("veracity"),
    }
    changes = {name: pl.when(pl.Series(rows)).then(other).otherwise(name) for name, other in others.items()}
    return msgspec.structs.replace(dataset, threaded=dataset.threaded.with_columns(**changes))


@pytest.mark.parametrize("model", ["stories", "mtl3", "niletmrg"])
def test_a_fold_is_repeatable_and_blind_to_the_held_out_labels(dataset, model):
    planned = job(dataset, model)
    first, blind = (jobs.compute(data, planned) for data in (dataset, relabelled(dataset, planned.fold.test)))
    for ours, theirs in zip((*first.scores, first.lone), (*blind.scores, blind.lone), strict=True):
        assert_frame_equal(ours, theirs, check_exact=True)
    assert first.history == blind.history

    misled = jobs.compute(relabelled(dataset, planned.fold.train), planned)
    assert not first.scores.threads["true"].equals(misled.scores.threads["true"])


@pytest.mark.parametrize(
    ("model", "change", "redone"),
    [
        ("mtl3", {"paper.dropout": 0.1}, True),
        ("mtl3", {"experiment.seed": 1}, True),
        ("mtl3", {"verifier.grouping.threshold": 0.123}, True),
        ("mtl3", {"verifier.network.hidden": 3}, False),
        ("stories", {"verifier.network.hidden": 3}, True),
        ("stories", {"paper.dropout": 0.1}, False),
        ("stories", {"moments.top": 3, "promotion.margin": 0.5, "experiment.scheduler": "tcp://127.0.0.1:1"}, False),
    ],
)
def test_a_setting_redoes_only_the_folds_that_use_it(dataset, model, change, redone):
    assert (job(dataset, model).key != job(dataset, model, **change).key) == redone


def test_other_posts_or_another_event_make_another_key(dataset):
    other = msgspec.structs.replace(dataset, hash=provenance.table_hash(dataset.threaded.with_columns(stance=None)))
    assert len({job(dataset, "mtl3").key, job(other, "mtl3").key, job(dataset, "mtl3", fold=1).key}) == 3


@pytest.mark.parametrize(
    ("file", "addition", "redone"),
    [
        ("inner.py", "x = 1", True),
        ("words.txt", "x", True),
        ("inner.py", "# a remark", False),
        ("apart.py", "x = 1", False),
    ],
)
def test_the_code_hash_follows_imports_and_data_files(tmp_path, monkeypatch, file, addition, redone):
    (part := tmp_path / "part").mkdir()
    sources = {"outer.py": "def f():\n    from hearsay.part import inner\n", "inner.py": "WORDS = 'words.txt'\n"}
    for name, text in (sources | {"words.txt": "", "apart.py": ""}).items():
        (part / name).write_text(text)
    monkeypatch.setattr(provenance, "PACKAGE", tmp_path)
    before = provenance.source_hash.__wrapped__("hearsay.part.outer")
    (part / file).write_text((part / file).read_text() + addition)
    assert (provenance.source_hash.__wrapped__("hearsay.part.outer") != before) == redone


def test_a_worker_with_other_code_refuses_the_job(dataset):
    with pytest.raises(HearsayError, match="same version on every worker"):
        jobs.compute(dataset, msgspec.structs.replace(job(dataset, "majority"), code="older"))


def test_an_export_that_answers_differently_is_refused(dataset):
    settings = params.load()
    one, other = (fitter("random")(dataset.threaded, dataset.embeddings, settings, seed).predictor for seed in (0, 1))
    with pytest.raises(HearsayError, match="differs from the Keras model"):
        bundles.check_export(one, other, dataset, settings)
