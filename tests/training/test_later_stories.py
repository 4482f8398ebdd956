from datetime import UTC, datetime

import polars as pl
import pytest

from hearsay.errors import InputError
from hearsay.evaluation.splits import later_folds, suitable_protocol
from hearsay.posts.table import conform
from hearsay.posts.threads import build_threads


def grouped(*threads):
    """A thread is its id, its hour, the model's story, the labelled story and whether it is a rumour."""
    rows = [
        {"id": name, "time": datetime(2026, 3, 2, hour, tzinfo=UTC), "text": name, "story": story, "rumour": rumour}
        for name, hour, _, story, rumour in threads
    ]
    stories = {name: story for name, _, story, *_ in threads}
    posts = build_threads(conform(pl.DataFrame(rows, schema_overrides={"story": pl.String})))
    return posts.with_columns(labelled_story="story", story=pl.col("id").replace(stories))


def test_only_stories_that_begin_after_the_labels_are_held_out():
    table = grouped(
        ("dam", 1, "a", "dam", True),
        ("roads", 2, "b", None, False),
        ("unlabelled", 3, "c", None, None),
        ("looting", 4, "d", None, True),
        ("dam again", 5, "a", "dam", True),
        ("dam in other words", 6, "e", "dam", True),
        ("unlabelled again", 7, "c", None, None),
        ("shelters", 8, "f", None, False),
    )
    [fold] = later_folds(table)
    assert sorted(table.filter(fold.train)["id"]) == ["dam", "roads", "unlabelled"]
    assert sorted(table.filter(fold.test)["id"]) == ["looting", "shelters"]


def test_one_labelled_story_cannot_be_divided():
    with pytest.raises(InputError, match="Label more stories"):
        later_folds(grouped(("dam", 1, "a", None, True), ("dam again", 2, "a", None, True)))


def test_the_default_protocol_gives_way_only_where_one_event_has_labels():
    table = grouped(("dam", 1, "a", None, True), ("roads", 2, "b", None, False), ("rain", 3, "c", None, None))
    assert suitable_protocol(table.with_columns(event=pl.col("id").replace("roads", "dam")), "events") == "later"
    assert suitable_protocol(table.with_columns(event="id"), "events") == "events"
    assert suitable_protocol(table, "pheme-5") == "pheme-5"
