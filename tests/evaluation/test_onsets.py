import polars as pl

from hearsay import params as settings
from hearsay.evaluation import onsets, quiet_streams
from hearsay.evaluation.onsets import Score
from hearsay.papers.tables import moment_tables
from hearsay.sources import read


def test_an_onset_is_found_in_its_window_or_the_next_and_not_before():
    assert onsets.score({10, 21, 29, 42}, [10, 10, 20, 30, 40]) == Score(flagged=4, found=3, onsets=5)


def test_a_storys_onset_is_the_window_of_its_first_source():
    rows = [(900, "b"), (310, "a"), (5000, "a"), (0, None)]
    posts = read([{"time": 1_500_000_000 + offset, "story": story} for offset, story in rows]).posts
    assert onsets.story_onsets(posts) == [5_000_001, 5_000_003]


def test_the_event_left_out_has_no_say_in_the_choice_and_the_budget_binds():
    scores = {
        "modest": {"a": Score(10, 5, 9), "held out": Score(10, 0, 9)},
        "better on the held-out event": {"a": Score(10, 4, 9), "held out": Score(10, 9, 9)},
        "too many": {"a": Score(11, 9, 9), "held out": Score(10, 9, 9)},
    }
    assert onsets.choose(scores, {"a": 10}) == "modest"


def test_a_late_flag_is_a_false_alarm_on_a_decay():
    first, second = quiet_streams.PLANTED[:2]
    alarms = quiet_streams.planted_alarms({0, first + 1, second + 2})
    assert alarms.found == 1 / 26
    assert alarms.on_decays == 1 / 260


def test_hans_detector_on_the_papers_two_public_crises(real_data):
    """The counts of an independent reading of the paper. Its own, from fewer tweets, are 40 and 29."""
    crises = {}
    for event, (first, last, _) in moment_tables.TABLE_4.items():
        posts = read(real_data / "crisislex" / f"{event}-tweetids_entire_period.csv").posts
        crises[event] = onsets.series(posts.filter(pl.col("time").dt.date().is_between(first, last)))
    table = moment_tables.table_4(crises, settings.load().detectors)
    assert [row["han"].ours for row in table.rows.values()] == [36, 40]
    assert all(row["hsieh, fewest"].ours < row["hsieh, most"].ours for row in table.rows.values())
