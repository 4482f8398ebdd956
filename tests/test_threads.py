from datetime import UTC, datetime, timedelta

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from hearsay.posts.table import conform
from hearsay.posts.threads import branches, build_threads, parent_rows

START = datetime(2026, 3, 2, tzinfo=UTC)


def table(*rows):
    rows = [{"time": START + timedelta(minutes=i), "text": f"post {row['id']}", **row} for i, row in enumerate(rows)]
    return conform(pl.DataFrame(rows, infer_schema_length=None))


def shape(*rows):
    """Each post's thread and parent."""
    threaded = build_threads(table(*rows))
    return {id_: (thread, parent) for id_, thread, parent in threaded.select("id", "thread", "parent_id").rows()}


def test_replies_join_their_parents_and_branches_end_at_leaves():
    threaded = build_threads(
        table({"id": "a"}, {"id": "b", "parent_id": "a"}, {"id": "c", "parent_id": "b"}, {"id": "d", "parent_id": "a"})
    )
    assert threaded.select("id", "depth").rows() == [("a", 0), ("b", 1), ("d", 1), ("c", 2)]
    assert parent_rows(threaded).tolist() == [-1, 0, 0, 1]
    assert sorted(branches(threaded)) == [[0, 1, 3], [0, 2]]


def test_a_reply_with_no_parent_joins_its_thread_or_starts_one():
    found = shape({"id": "a"}, {"id": "b", "parent_id": "gone", "thread": "a"}, {"id": "c", "parent_id": "gone"})
    assert found == {"a": ("a", None), "b": ("a", "a"), "c": ("c", None)}


def test_replies_to_a_first_post_that_was_not_collected_stay_together():
    found = shape(*({"id": id_, "parent_id": "gone", "thread": "gone"} for id_ in "ab"))
    assert found == {"a": ("a", None), "b": ("a", "a")}


def test_a_cycle_of_parents_is_cut_above_its_earliest_post():
    found = shape({"id": "a", "parent_id": "b"}, {"id": "b", "parent_id": "a"}, {"id": "c", "parent_id": "c"})
    assert found == {"a": ("a", None), "b": ("a", "a"), "c": ("c", None)}


def test_events_do_not_share_ids():
    threaded = build_threads(table({"id": "a", "event": "flood"}, {"id": "b", "parent_id": "a", "event": "fire"}))
    assert threaded["depth"].to_list() == [0, 0]


def test_a_quote_reacts_only_when_it_has_words_of_its_own():
    threaded = build_threads(
        table(
            {"id": "a"},
            {"id": "b", "quote_of": "a", "thread": "b", "text": "Is this so?"},
            {"id": "c", "quote_of": "a", "text": "https://example.org/a"},
        )
    )
    assert threaded.select("id", "parent_id", "reposts").rows() == [("a", None, 1), ("b", "a", 0)]


def test_reposts_add_to_their_original_and_pass_their_replies_to_it():
    threaded = build_threads(
        table(
            {"id": "a", "author": "Desk", "text": "The bridge is shut"},
            {"id": "b", "repost_of": "a"},
            {"id": "c", "repost_of": "b"},
            {"id": "d", "text": "RT @desk: The bridge is shut"},
            {"id": "e", "parent_id": "d"},
        )
    )
    assert threaded.select("id", "parent_id", "reposts").rows() == [("a", None, 3), ("e", "a", 0)]


def test_an_absent_original_is_rebuilt_without_its_reposters_standing():
    repost = {"text": "RT @desk: The bridge is shut", "author": "reader", "author_verified": True}
    threaded = build_threads(table({"id": "b", **repost}, {"id": "c", "repost_of": "a", **repost}))
    assert threaded.select("id", "text", "author", "author_verified", "context", "reposts").rows() == [
        ("a", "The bridge is shut", "desk", None, True, 2)
    ]


ids = st.sampled_from("abcdefgh")
links = st.fixed_dictionaries(dict.fromkeys(("parent_id", "thread", "quote_of", "repost_of"), st.none() | ids))


@given(st.dictionaries(ids, links, min_size=1))
def test_any_links_make_a_forest_that_loses_no_post_and_ignores_row_order(linked):
    posts = table(*({"id": id_, **row} for id_, row in linked.items()))
    threaded = build_threads(posts)
    assert threaded.equals(build_threads(posts.reverse()))
    assert threaded["id"].is_unique().all()
    assert (~threaded["context"]).sum() + threaded["reposts"].sum() == len(posts)
    for row, above in enumerate(parent_rows(threaded)):
        assert above < row
        assert threaded["thread"][row] == (threaded["id"][row] if above < 0 else threaded["thread"][int(above)])
