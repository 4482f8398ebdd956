import shutil

import polars as pl
import pytest

from hearsay.posts.table import KINDS, conform
from hearsay.training.release import salience_gate


@pytest.fixture(scope="module")
def posts():
    rows = []
    for event in "abcdef":
        for number in range(48):
            good, filler = number >= 24, f"n{number % 7} o{number % 5}"
            labels = {"kind": KINDS[number % 6], "informativeness": "informative" if good else "related"}
            rows.append({"event": event, "text": f"{'zenith' if good else 'nadirs'} {filler}", **labels})
            rows.append({"event": event * 2, "text": f"{'whisper' if good else 'gazette'} {filler}", "rumour": good})
    return conform(pl.DataFrame(rows).with_row_index("id").with_columns(time=pl.from_epoch("id")))


@pytest.fixture(scope="module")
def built(posts, tmp_path_factory):
    """A model that learned the labels, and one whose texts were dealt out at random."""
    root = tmp_path_factory.mktemp("salience")
    salience_gate.train(posts, root / "good")
    salience_gate.train(posts.with_columns(pl.col("text").shuffle(0)), root / "poor")
    return root


def test_only_a_better_salience_model_replaces_the_one_in_use(posts, built, tmp_path):
    for offered, kept in [("poor", "poor"), ("good", "good"), ("poor", "good")]:
        salience_gate.promote_if_better(built / offered, tmp_path, posts, 0.01)
        assert (tmp_path / "salience.npz").read_bytes() == (built / kept / "salience.npz").read_bytes()


def test_a_model_with_no_record_is_scored_as_it_is_and_a_cut_one_is_replaced(posts, built, tmp_path):
    shutil.copy(built / "good" / "salience.npz", tmp_path)
    assert not salience_gate.promote_if_better(built / "poor", tmp_path, posts, 0.01).promote
    (tmp_path / "salience.npz").write_bytes((built / "good" / "salience.npz").read_bytes()[:500])
    assert salience_gate.promote_if_better(built / "poor", tmp_path, posts, 0.01).promote
