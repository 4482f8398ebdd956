import polars as pl
import pytest
from msgspec.structs import replace

from hearsay.encoders import multilingual
from hearsay.encoders.encoder import Encoder
from hearsay.errors import HearsayError
from hearsay.params import load
from hearsay.posts.table import conform

SETTINGS = load().encoder
ITALIAN, ENGLISH = "Il ponte sul fiume è crollato questa notte", "The bridge over the river fell last night"


def posts(italian, english, event=None):
    return conform(pl.DataFrame({"text": [ITALIAN] * italian + [ENGLISH] * english, "event": event}))


def reasons(encoder, table):
    return set(encoder.mark(table)["unjudgeable"].drop_nulls())


def test_stray_posts_in_an_english_stream_cause_no_download(hub):
    encoder = Encoder(SETTINGS)
    for batch in (posts(1, 0), posts(1, 5), posts(50, 950)):
        assert reasons(encoder, batch) == {multilingual.TOO_FEW}
    assert not hub.asked


@pytest.mark.parametrize(
    "batches",
    [[posts(3, 0)], [posts(1, 1)] * 3, [pl.concat([posts(10, 2, "quake"), posts(0, 1000, "flood")])]],
    ids=["a file", "a slow stream", "a small event beside a large one"],
)
def test_an_italian_stream_asks_for_the_model_and_says_why_it_is_unscored_without_it(hub, batches, caplog):
    encoder = Encoder(SETTINGS)
    assert [reasons(encoder, batch) for batch in batches][-1] == {multilingual.NOT_DOWNLOADED}
    assert "left unscored" in caplog.text
    assert any("multilingual" in path for path in hub.asked)
    hub.asked.clear()
    assert reasons(encoder, batches[0]) == {multilingual.NOT_DOWNLOADED}
    assert not hub.asked


def test_the_setting_forces_either_way(hub, tmp_path):
    assert reasons(Encoder(replace(SETTINGS, languages="english")), posts(100, 0)) == {multilingual.SWITCHED_OFF}
    assert reasons(Encoder(replace(SETTINGS, folder=str(tmp_path))), posts(100, 0)) == {multilingual.NOT_IN_FOLDER}
    assert not hub.asked
    with pytest.raises(HearsayError, match="could not be downloaded"):
        Encoder(replace(SETTINGS, languages="all")).mark(posts(1, 100))


def test_a_model_that_is_here_reads_even_a_stray_post(published):
    marked = Encoder(SETTINGS).mark(posts(1, 100))
    assert marked["multilingual"].to_list() == [True] + [False] * 100
    assert not marked["unjudgeable"].count()
