from datetime import UTC, datetime

import pytest

import hearsay
from hearsay.sources import ReadOptions, read

POSTS = [
    {"id": "1", "time": "2026-03-14T08:59:59Z", "text": "The #Dam has BURST!"},
    {"id": "2", "time": "2026-03-14T09:00:00Z", "text": "Not true", "parent_id": "1"},
    {"id": "3", "time": "2026-03-14T09:30:00Z", "repost_of": "2"},
    {"id": "4", "time": "2026-03-14T10:00:00Z", "text": "A pipe burst in Amsterdam"},
    {"id": "5", "time": "2026-03-15T00:00:00Z", "text": "大坝决堤了"},
]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"since": "2026-03-14 09:00", "until": "2026-03-14T10:00Z"}, "23"),
        ({"since": "2026-03-14 10:30", "timezone": "Europe/Paris"}, "345"),
        ({"until": "2026-03-15"}, "1234"),
        ({"since": datetime(2026, 3, 14, 10, tzinfo=UTC)}, "45"),
        ({"match": "burst dam"}, "123"),
        ({"match": "pipe, 决堤"}, "45"),
        ({"match": "dam", "since": "2026-03-14 09:00"}, "23"),
    ],
)
def test_posts_are_chosen_by_time_and_words_and_the_rest_are_counted(options, kept):
    posts, tally = read(POSTS, ReadOptions(**options))
    assert "".join(posts["id"]) == kept
    assert (tally["read"], tally["kept"], tally["rejected"]) == (5, len(kept), 5 - len(kept))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"since": "yesterday"}, "--since 'yesterday' is not a time"),
        ({"since": "2026"}, "--since '2026' is not a time"),
        ({"until": "03/04/2026"}, "--until '03/04/2026' is not a time"),
        ({"match": "!"}, "has no words"),
        ({"match": "volcano"}, "no posts .posts left out by --since, --until or --match: 5"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(options, message, tmp_path):
    with pytest.raises(hearsay.InputError, match=message):
        hearsay.moments(POSTS, folder=tmp_path, **options)
