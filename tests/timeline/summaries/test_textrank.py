import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hearsay
from benchmarks import word_graph
from benchmarks.streams import stream
from hearsay.errors import InputError
from hearsay.params import load
from hearsay.posts.table import conform
from hearsay.timeline.summaries.bags import bags_of_words
from hearsay.timeline.summaries.rankers import summarise
from hearsay.timeline.summaries.textrank import post_scores

PARAMS = load()


def scores(texts, params=PARAMS):
    once = np.ones(len(texts), np.intp)
    return post_scores(bags_of_words(texts), once, 0 * once, params.summaries.textrank)


def test_scores_of_a_path_worked_out_by_hand():
    # dam - burst - town. An end has e = 0.05 + 0.85 m / 2 and the middle m = 0.05 + 0.85 * 2e, so e = 19/74.
    assert scores(["dam burst", "burst town", "dam"]) == pytest.approx([55 / 74, 55 / 74, 19 / 74], abs=1e-5)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sets(st.sampled_from([f"w{number}" for number in range(12)]), max_size=6), min_size=1, max_size=15))
def test_scores_equal_pagerank_on_the_word_graph(bags):
    assert scores([" ".join(bag) for bag in bags]) == pytest.approx(word_graph.post_scores(bags), abs=1e-12)


def test_top_ten_of_a_realistic_window_equal_those_of_networkx():
    posts = conform(next(stream(1500)))
    lines = summarise(posts, "textrank", 10, PARAMS, [])
    assert [line["id"] for line in lines] == posts["id"].gather(word_graph.top_ten(posts["text"])).to_list()


def test_copies_each_take_a_place_as_in_the_paper():
    posts = conform(
        pl.DataFrame({"id": list("abc"), "text": ["quiet night", "dam burst upstream", "dam burst upstream"]})
    )
    assert [(line["id"], line["copies"]) for line in summarise(posts, "textrank", 2, PARAMS, [])] == [
        ("b", 1),
        ("c", 1),
    ]


def test_an_unknown_ranker_is_refused_with_the_choices():
    with pytest.raises(InputError, match="salient, textrank"):
        hearsay.moments([{"time": "2026-03-02T04:11:09Z"}], ranker="lexrank")
