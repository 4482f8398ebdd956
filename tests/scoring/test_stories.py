import numpy as np
import polars as pl
import pytest

from hearsay import sample
from hearsay.analysis import verify_posts
from hearsay.posts.threads import build_threads
from hearsay.stories import grouping, neighbours
from hearsay.stories.variants import differing

DAM = (
    "The Orlen dam has burst above the town",
    "Orlen dam burst, water is heading for the town",
    "Reports that the dam at Orlen has burst",
)
PRISON = ("Prisoners have escaped from the county jail", "Inmates escaped from the county jail overnight")


@pytest.fixture
def stories_of(shipped, params, posts_of):
    def grouped(*posts):
        return sorted(story["threads"] for story in verify_posts(posts_of(*posts), shipped, params)["stories"])

    return grouped


def test_threads_that_make_one_claim_are_one_story(stories_of):
    assert stories_of(*DAM, *PRISON, "Schools are closed tomorrow") == [["0", "1", "2"], ["3", "4"], ["5"]]


def test_two_claims_that_share_only_their_event_stay_apart(stories_of):
    told = ("#OrlenFlood the north bridge has collapsed", "#OrlenFlood tap water is unsafe to drink")
    assert stories_of(*told) == [["0"], ["1"]]


def test_a_claim_told_again_a_day_later_is_the_same_story(stories_of, posts_of):
    again = {"text": DAM[0], "time": posts_of("")["time"].dt.offset_by("1d")[0]}
    assert stories_of(DAM[0], again, PRISON[0]) == [["0", "1"], ["2"]]


def test_the_samples_rumours_stay_apart_from_the_news_of_the_same_hours(shipped, params):
    posts = sample.posts()
    found = verify_posts(posts, shipped, params)["threads"]
    threads = pl.DataFrame(found, ["event", "id", "story"]).join(posts, on=["event", "id"], suffix="_labelled")
    mixed = pl.col("story_labelled").n_unique().over("event", "story") > 1
    assert not threads.filter(mixed, pl.col("veracity").is_in(["false", "unverified"])).height


def test_a_story_never_spans_events(stories_of):
    assert stories_of(DAM[0], {"text": DAM[0], "event": "fire"}, {"text": DAM[0], "event": None}) == [
        ["0"],
        ["1"],
        ["2"],
    ]


@pytest.mark.parametrize(
    "texts",
    [
        (
            "La diga di Orlen è crollata stanotte",
            "Crollata la diga di Orlen, dicono",
            "Domani le scuole restano chiuse",
        ),
        ("奥伦大坝已经倒塌了", "听说奥伦大坝倒塌了", "明天所有学校停课"),
    ],
)
def test_other_languages_are_grouped_by_wording(stories_of, texts):
    assert stories_of(*texts) == [["0", "1"], ["2"]]


def test_a_story_is_found_across_blocks(monkeypatch, params, posts_of):
    monkeypatch.setattr(neighbours, "BLOCK", 50)
    claim = np.arange(400) % 20
    threaded = build_threads(posts_of(*(f"a{c} b{c} c{c} filler{n}" for n, c in enumerate(claim)))).sort("time")
    marked = threaded.with_columns(unjudgeable=pl.lit(None), multilingual=False)
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(384, 20)))[0].T.astype(np.float32)[claim]
    found = grouping.with_stories(marked, vectors, params.verifier.grouping)["story"]
    assert found.cast(pl.Int64).to_list() == claim.tolist()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Two dead at the mill", "2 dead at the mill", "Five dead at the mill", "5 dead now"], [[2, 3]]),
        (["The driver is named as Tolliver", "The driver is named as Quennell", "Tolliver was the driver"], [[1]]),
        (["Quennell drove", "Tolliver drove", "It was Quennell who drove, not Tolliver"], [[1]]),
        (["Hearing that the dam has burst", "Apparently the dam has burst", "Wow. People say the dam burst"], []),
        (["1,200 homes flooded", "1200 homes flooded as of 10:30 #flood2026"], []),
        (["The mill is on fire", "Huge fire at the mill"], []),
    ],
)
def test_a_variant_differs_in_a_number_or_a_name(texts, expected):
    assert differing(texts) == expected


def test_other_numbers_stay_visible_in_the_story(shipped, params, posts_of):
    posts = posts_of("Two dead in the fire at Orlen mill", "Five dead in the fire at Orlen mill")
    [story] = verify_posts(posts, shipped, params)["stories"]
    assert {story["headline"], *(variant["text"] for variant in story["variants"])} == set(posts["text"])
