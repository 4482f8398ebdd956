"""What the report holds, checked without a browser."""

import base64
import gzip
import json
import random
import re
import string
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from hearsay import report
from hearsay.report import page
from hearsay.report.episodes import group_episodes
from hearsay.report.reactions import Reactions
from hearsay.report.timeline import charts
from hearsay.report.wording import without_links

START = datetime(2026, 3, 2, 6, tzinfo=UTC)


def at(*minutes):
    return [START + timedelta(minutes=minute) for minute in minutes]


def numbered(**columns):
    return pl.DataFrame(columns).with_columns(id=pl.int_range(pl.len()).cast(pl.String))


def words_of(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_the_same_analysis_gives_the_same_three_files(sample_analysis, tmp_path):
    first, second = (report.write(sample_analysis, tmp_path / name) for name in "ab")
    assert [path.name for path in first] == ["report.html", "analysis.json", "stories.csv"]
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
    assert json.loads(first[1].read_bytes()) == sample_analysis.result


def test_adjacent_moments_of_one_event_make_one_episode():
    spans = [("a", "1", "2"), ("b", "2", "3"), ("a", "2", "3"), ("a", "4", "5")]
    episodes = group_episodes({"event": event, "start": start, "end": end, "count": 10} for event, start, end in spans)
    found = [(episode.event, episode.start, episode.end, episode.posts) for episode in episodes]
    assert found == [("a", "1", "3", 20), ("a", "4", "5", 10), ("b", "2", "3", 10)]


def test_an_episode_is_not_headed_by_the_last_ones_news_when_more_posts_say_something_else():
    def moment(event, hour, *lines):
        summary = [{"text": text, "copies": copies} for text, copies in lines]
        return {"event": event, "start": f"{hour}:00", "end": f"{hour}:05", "summary": summary}

    later = ("RT @demo: Dam burst! #flood", 4), ("Pray for us", 16)
    moments = [moment("a", 10, ("Dam burst", 9), ("Oh no", 20)), moment("a", 11, *later), moment("b", 12, *later)]
    assert [episode.headline for episode in group_episodes(moments)] == ["Dam burst", "Pray for us", later[0][0]]


def test_a_page_with_nothing_scored_names_no_column_as_its_own(analyse):
    analysis = analyse(numbered(time=at(0, 1), lang=["es", "es"]), metrics={"check_first": 0.45})
    assert "is nearest to this input" not in page.render(analysis)


def test_a_late_reply_is_counted_and_does_not_flatten_the_stances(analyse):
    stances = [None] + ["support"] * 6 + ["deny"] * 5
    posts = numbered(time=at(0, *[1] * 6, *[25] * 4, 50_000), stance=stances, parent_id=[None] + ["0"] * 11)
    analysis = analyse(posts)
    split = Reactions(analysis.threaded, analysis.result["threads"]).of(analysis.result["stories"][0])
    assert (split.reactions, split.span) == (11, 30 * 60)
    assert {strip.stance: strip.total for strip in split.strips} == {"support": 6, "deny": 5, "query": 0, "comment": 0}


def test_a_thin_tail_of_posts_is_left_off_the_timeline_and_counted(analyse):
    analysis = analyse(numbered(time=at(*list(range(120)) * 5, 2_000)))
    (chart,) = charts(analysis.timeline, analysis.result)
    assert (chart.period, chart.posts, chart.outside) == (("2026-03-02T06:00:00Z", "2026-03-02T08:00:00Z"), 601, 1)


def test_the_track_record_sets_lone_posts_beside_whole_threads(analyse):
    metrics = {
        "verdict_count_likely_false": 1200,
        "verdict_right_likely_false": 0.834,
        "lone_verdict_count_likely_false": 0,
        "check_first": 0.45,
    }
    words = words_of(page.render(analyse(numbered(time=at(0, 1)), metrics=metrics, synthetic=True)))
    assert "“Likely false” was right 83% of 1,200 times never given" in words
    assert "45% not measured" in words
    assert "last column is nearest to this input" in words
    assert "Synthetic figures" in words


def test_the_track_record_shows_the_figures_that_do_not_flatter(analyse):
    metrics = {
        "verdict_count_likely_true": 0,
        "verdict_count_unverified": 0,
        "veracity_accuracy": 0.52,
        "veracity_macro_f1_within_events": 0.339,
        "lone_veracity_macro_f1_within_events": 0.31,
        "stance_accuracy": 0.64,
        "stance_macro_f1": 0.499,
    }
    html = page.render(analyse(numbered(time=at(0, 1, 2), lang=["en", "es", "es"]), metrics=metrics))
    words = words_of(html[html.index('id="accuracy"') : html.index('id="input"')])
    assert "a guess scores 0.33 0.34 0.31" in words
    assert "it scored 0.50, where a guess scores 0.25" in words
    assert "never said “Unverified” or “Likely true”" in words
    assert "0 have replies or quotes, and 1 are lone posts" in words
    assert "%" not in words


def test_a_story_without_replies_shows_its_chance_and_how_its_tellings_differ(analyse):
    analysis = analyse(
        numbered(time=at(0, 1), text=["35 dead", "Un mort"], veracity=["false", None], lang=["en", "fr"])
    )
    told = [{"text": f"{dead} dead", "threads": ["0"]} for dead in (60, 77, 80)]
    analysis.result["stories"][0]["variants"] = told
    first, unread = map(words_of, re.findall(r"(?s)<article.*?</article>", page.render(analysis)))
    face, folded = first.split("More evidence (1 other telling)")
    assert "Chance of a rumour 90%" in face
    assert re.findall(r"\d+ dead", face) == ["35 dead", "60 dead", "77 dead"]
    assert re.findall(r"\d+ dead", folded) == ["80 dead"]
    assert "Chance of a rumour" not in unread


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("Toll rises to 7: https://example.org/a", "Toll rises to 7"),
        ("Toll rises to 7 - http:…", "Toll rises to 7"),
        ("Toll rises to 7 ht ...", "Toll rises to 7"),
        ("Sirens all night…", "Sirens all night…"),
        ("The mayor said:", "The mayor said:"),
        ("https://example.org/a", "https://example.org/a"),
    ],
)
def test_a_headline_loses_its_links_and_what_led_up_to_them(text, headline):
    assert without_links(text) == headline


def test_rejected_rows_are_named_without_the_folders_of_the_sender(analyse):
    analysis = analyse(numbered(time=at(0)))
    problem = {"file": "/home/someone/posts.csv", "line": 88, "reason": "the time is not a date"}
    analysis.result["input"] |= {"read": 2, "rejected": 1, "problems": [problem]}
    words = words_of(page.render(analysis))
    assert "1 of 2 records could not be used" in words
    assert "posts.csv , line 88: the time is not a date" in words
    assert "someone" not in words


def test_a_huge_analysis_stays_under_five_megabytes_and_says_what_it_left_out(analyse):
    draw, size = random.Random(0), 6_000
    noise = "".join(draw.choices(string.ascii_letters + " ", k=size * 1_500))  # which hardly compresses
    posts = numbered(
        time=at(*range(0, 10 * size, 10)),
        text=[noise[first : first + 1_500] for first in range(0, len(noise), 1_500)],
        parent_id=[str(place - 1) if place % 3 else None for place in range(size)],
        stance=["deny"] * size,
    )
    analysis = analyse(posts.select("id", "time", "text", "parent_id", "stance"))
    spans = [(f"{time:%FT%TZ}", f"{time + timedelta(minutes=5):%FT%TZ}") for time in posts["time"]]
    line = {"id": "0", "text": noise[:400], "copies": 1}
    analysis.result["moments"] = [
        {"event": None, "start": start, "end": end, "count": 1, "reason": "", "summary": [line] * 10}
        for start, end in spans
    ]
    html = page.render(analysis)
    assert 4_000_000 < len(html.encode()) < 5_000_000
    packed = json.loads(gzip.decompress(base64.b64decode(re.search(r'id="pack">(.*?)<', html)[1])))
    assert packed["threads"][0]["rank"] == 1
    assert f"holds {len(packed['threads']):,} of the 2,000 that were scored" in html
    assert "of 2,000; stories.csv has them all" in html
    assert "of 6,000 episodes; analysis.json has every moment" in html
    assert set(re.findall(r'<a href="#(.*?)"', html)) <= set(re.findall(r' id="(.*?)"', html))


def test_the_page_warns_of_an_event_that_the_model_trained_on(analyse):
    posts = numbered(time=at(0, 1), event=["flood", "fire"])
    assert "trained on the labels of flood," in page.render(analyse(posts, trained_on={"events": ["flood", "quake"]}))
    assert "trained on the labels" not in page.render(analyse(posts, trained_on={"events": ["quake"]}))


def test_the_page_warns_when_much_of_the_input_is_not_in_english(analyse, sample_analysis):
    assert "2 of 3 threads have no score" in page.render(analyse(numbered(time=at(0, 1, 2), lang=["it", "it", "en"])))
    assert "have no score" not in page.render(sample_analysis)
