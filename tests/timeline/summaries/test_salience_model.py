import io

import numpy as np
import polars as pl
import pytest

from hearsay import params
from hearsay.errors import InputError
from hearsay.evaluation.summaries import story_coverage, useful_places
from hearsay.folder import Folder, shipped
from hearsay.papers.tables import summary_tables
from hearsay.posts.table import KINDS, conform
from hearsay.salience.features import runs, surface_features
from hearsay.salience.model import FILE, OUTPUTS, load
from hearsay.sources import write_posts
from hearsay.timeline.summaries.rankers import summarise
from hearsay.training import tracking
from hearsay.training.salience import build, fit

# Words that no cue list holds, so that a model can know them only from its labels.
WORD_OF_KIND = dict(zip(KINDS, ["alder", "birch", "cedar", "damson", "elmwood", "firtree"], strict=True))
PHEME_EVENTS = ("ferguson", "sydneysiege", "ottawashooting", "gurlitt")


@pytest.fixture(scope="module")
def labelled():
    rows = []
    for event, conversation in zip("abcd", PHEME_EVENTS, strict=True):
        for number in range(48):
            kind, good = KINDS[number % 6], number >= 24
            text = f"{WORD_OF_KIND[kind]} {'zenith' if good else 'nadir'} n{number} o{number} p{number}"
            rows.append(
                {"event": event, "text": text, "kind": kind, "informativeness": "informative" if good else "related"}
            )
            text = f"{'whisper' if good else 'gazette'} n{number} o{number} p{number}"
            rows.append({"event": conversation, "text": text, "rumour": good, "story": str(number) if good else None})
    table = pl.DataFrame(rows).with_row_index("id")
    return conform(table.with_columns(time=pl.from_epoch("id")))


def test_the_model_learns_its_labels(labelled):
    model, described = fit(labelled), surface_features(pl.Series(["birch zenith whisper", "elmwood nadir gazette"]))
    assert (model.log_odds(described, "informative", "rumour") > 0).tolist() == [[True, False], [True, False]]
    assert [KINDS[kind] for kind in model.kinds(described).argmax(axis=1)] == ["infrastructure", "sympathy"]


def test_the_same_posts_in_any_order_give_the_same_bytes(labelled):
    assert fit(labelled).to_bytes() == fit(labelled.reverse()).to_bytes()


def test_rumour_labels_shape_no_other_output(labelled):
    described = surface_features(labelled["text"])
    flipped = labelled.with_columns(~pl.col("rumour"))
    one, other = (fit(posts).log_odds(described, "informative", *KINDS) for posts in (labelled, flipped))
    assert np.array_equal(one, other)


def test_wording_from_one_event_is_not_kept(labelled):
    private = labelled.with_columns(
        text=pl.col("text") + pl.when(event="a").then(pl.lit(" qxjvkw")).otherwise(pl.lit(""))
    )
    assert not np.isin(runs(pl.Series(["qxjvkw"]))[1], fit(private).buckets).any()


def test_too_few_labels_are_refused(labelled):
    with pytest.raises(InputError, match=r"labelled rumour .*hearsay fetch"):
        fit(labelled.drop_nulls("kind"))


def test_a_model_named_in_the_settings_is_used(labelled, tmp_path):
    settings = params.load(overrides={"summaries.salient.model": str(build(labelled, tmp_path))})
    posts = conform(pl.DataFrame({"id": ["1", "2"], "text": ["alder nadir", "damson zenith"]}))
    assert summarise(posts, "salient", 1, settings, []) == [
        {"id": "2", "text": "damson zenith", "copies": 1, "kind": "donations"}
    ]


def archive(**arrays):
    np.savez(stored := io.BytesIO(), **arrays)
    return stored.getvalue()


@pytest.mark.parametrize(
    "content", [b"", b"text", archive(format=2), archive(format=1), archive(format=np.array([{}]))], ids=len
)
def test_a_file_that_is_no_model_is_refused_by_name(content, tmp_path):
    (path := tmp_path / FILE).write_bytes(content)
    with pytest.raises(InputError, match=FILE):
        load(str(path))


def test_the_shipped_model_is_small_and_fits_the_features():
    assert (shipped("models") / FILE).stat().st_size < 1_000_000
    assert load().traits.tolist() == surface_features(pl.Series(["a"])).columns[1:]


def test_buckets_follow_the_written_formula():
    value = 0
    for character in "dé0":
        value = (value + ord(character)) * 0x9E3779B1 % 2**32
    assert runs(pl.Series(["dé7", "x"]))[1].tolist() == [[value >> 12, 0, 0, 0], [0, 0, 0, 0]]


def test_a_score_does_not_depend_on_the_other_posts():
    texts = pl.Series(["Bridge closed, 3 injured", None, "", "lol"] * 300)
    together, *alone = (
        load().log_odds(surface_features(part), *OUTPUTS) for part in (texts, *(texts[n : n + 1] for n in range(4)))
    )
    assert np.array_equal(together[:, -4:], np.hstack(alone))


def first_ten(window, shown):
    assert window.select(pl.col("informativeness", "story").count()).row(0) == (0, 0)
    return window.head(10).select("id", "text").to_dicts()


def window_of(texts, **labels):
    table = pl.DataFrame({"text": texts, **labels}).with_row_index("id")
    return table.with_columns(time=pl.from_epoch("id"))


def test_chatter_and_copies_are_not_useful_places():
    texts = ["a b c d", "RT @x: a b c e http://t.co/1", *(f"w{number}" for number in range(38))]
    posts = window_of(texts, informativeness=["informative"] * 7 + ["related"] * 33)
    assert useful_places(posts, first_ten) == [0.6]
    assert useful_places(posts.head(39), first_ten) == []


def test_a_story_is_covered_once():
    posts = window_of(list("abcdefghijkl"), story=["x", "x", "y", *[None] * 7, "z", "w"])
    assert story_coverage(posts, first_ten) == [0.5]
    assert story_coverage(posts.head(10), first_ten) == []


def test_constants_are_chosen_without_the_event_scored():
    rows = [("m", "p", "a", 1.0), ("m", "q", "a", 0.1), ("m", "p", "b", 0.2), ("m", "q", "b", 0.3)]
    grid = pl.DataFrame(rows, ["measure", "ranker", "event", "share"], orient="row")
    assert summary_tables.retuned(grid)["share"].to_list() == [0.1, 0.2]


def test_the_evaluation_is_logged(labelled, tmp_path):
    folder = Folder(tmp_path)
    with pytest.raises(InputError, match="hearsay fetch"):
        summary_tables.reproduce(folder, params.load())
    write_posts(labelled.drop_nulls("kind"), folder.data / "crisislex.jsonl")
    write_posts(labelled.drop_nulls("rumour"), folder.data / "pheme.jsonl")
    found = summary_tables.reproduce(folder, params.load())
    logged = tracking.find_run(folder, found["run"]).data.metrics
    assert (logged["useful_places/salient"], logged["useful_places/textrank"] < 1) == (1, True)
    assert "| salient | 1.000 ± 0.000 |" in found["markdown"]
