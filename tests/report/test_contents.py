"""What the report holds, checked without a browser."""

import base64
import gzip
import json
import random
import re
import string
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from hearsay import report
from hearsay.report import page
from hearsay.report.episodes import group_episodes
from hearsay.report.reactions import Reactions
from hearsay.report.templating import environment
from hearsay.report.timeline import charts
from hearsay.report.trees import in_reading_order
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


TESTED = {
    "trained_on": {"threads": 100, "posts": 1_600},
    "metrics": {
        "detection_macro_f1": 0.78,
        "detection_macro_f1_shuffled": 0.54,
        "verdict_count_likely_false": 1200,
        "verdict_right_likely_false": 0.834,
        "verdict_count_unverified": 0,
        "stance_accuracy": 0.64,
    },
}


def accuracy_of(analysis):
    html = page.render(analysis)
    return words_of(html[html.index('id="accuracy"') : html.index('id="input"')])


def test_figures_stand_beside_a_guess_for_the_kind_of_input_that_they_were_measured_on(analyse):
    posts = numbered(time=at(0, 1), text=["The dam is gone", "No"], parent_id=[None, "0"])
    words = accuracy_of(analyse(posts, **TESTED))
    assert "Measured on conversations in English" in words
    assert words.endswith("from other posts 0.78 0.54 “Likely false” was right 83% of 1,200 times <h3")


@pytest.mark.parametrize(
    ("columns", "kind"),
    [
        ({"text": ["The dam is gone", "So is the mill"]}, "lone posts in English"),
        ({"text": ["Se rompió la presa", "No"], "parent_id": [None, "0"]}, "conversations, mostly not in English"),
    ],
)
def test_no_figure_is_quoted_for_another_kind_of_input(analyse, columns, kind):
    words = accuracy_of(analyse(numbered(time=at(0, 1), **columns), **TESTED))
    assert f"this input is {kind}." in words
    assert not re.search(r"\d", words.removesuffix("<h3"))


def test_a_card_gives_its_reasons_on_its_face_and_no_words_for_a_missing_verdict(analyse):
    analysis = analyse(numbered(time=at(0, 1), text=["35 dead", "Ferry sunk"], veracity=["false", None]))
    first, second = analysis.result["stories"]
    first |= {"verdict": "undecided", "signals": ["9 posts call this false"], "only_denied": True}
    first |= {"related": [second["id"]], "variants": [{"text": "60 dead", "threads": ["0"]}]}
    cards = list(map(words_of, re.findall(r"(?s)<article.*?</article>", page.render(analysis))))
    face, folded = cards[0].split("More about it")
    assert "Known only from its denials" in face and "9 posts call this false" in face
    assert "Undecided" not in face and "Its label says so" not in face
    assert folded == " With other numbers or names 60 dead 1 thread Related stories Ferry sunk"
    assert "Not a rumour Its label says so." in cards[1]


@pytest.mark.parametrize(
    ("denials", "replies", "disputed"), [(1, 1, True), (2, 40, False), (6, 40, True), (0, 0, False)]
)
def test_a_few_denials_in_a_long_thread_do_not_make_it_disputed(analyse, denials, replies, disputed):
    stances = [None] + ["deny"] * denials + ["query"] * (replies - denials)
    posts = numbered(time=at(*range(replies + 1)), stance=stances, parent_id=[None] + ["0"] * replies)
    analysis = analyse(posts)
    assert Reactions(analysis.threaded, analysis.result["threads"]).dispute(analysis.result["stories"][0]) == disputed


def test_the_axis_is_labelled_at_round_hours_of_the_chosen_zone(analyse):
    analysis = analyse(numbered(time=at(*range(0, 40 * 60, 10))))
    (chart,) = charts(analysis.timeline, analysis.result, ZoneInfo("Asia/Kolkata"))
    assert len(chart.ticks) == 14
    assert [tick.label for tick in chart.ticks if tick.major][:4] == ["12:00", "18:00", "3 Mar", "06:00"]
    assert chart.ticks[0].left == pytest.approx(100 * 0.5 / 40, abs=0.02)  # 06:00 UTC is 11:30 there


def test_the_tree_macro_puts_each_reply_under_its_parent(analyse):
    posts = numbered(time=at(0, 1, 2, 3), parent_id=[None, "0", "0", "1"], stance=["support", "comment", None, "deny"])
    analysis = analyse(posts)
    rows = in_reading_order(analysis.threaded, analysis.result["threads"]).to_dicts()
    html = environment(UTC, lambda *_: "/").get_template("thread.html").module.tree(rows)
    assert re.findall(r'class="post (.*?)" id="post-(.)" aria-level="(.)"', html) == [
        (" disputed", "0", "1"),
        ("comment disputed", "1", "2"),
        ("deny disputed", "3", "3"),
        ("", "2", "2"),
    ]


def test_a_budget_is_announced_at_the_top(sample_analysis):
    html = page.render(sample_analysis._replace(result=sample_analysis.result | {"threads_left": 1234}))
    assert "left out 1,234 of" in words_of(html[: html.index("<main>")])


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
    assert 4_700_000 < len(html.encode()) < 5_000_000
    stories, threads = (
        gzip.decompress(base64.b64decode(pack)).splitlines() for pack in re.findall('-pack">(.*)<', html)
    )
    assert json.loads(threads[0])["story"] == json.loads(stories[0])["id"] == analysis.result["stories"][0]["id"]
    assert f"holds {len(threads):,} of the 2,000 that were scored" in html
    assert f"{len(stories):,} of 2,000; stories.csv has them all" in html
    assert "of 6,000 episodes; analysis.json has every moment" in html
    assert set(re.findall(r'<a href="#([^=]*?)"', html)) <= set(re.findall(r' id="(.*?)"', html))


def test_the_page_warns_of_an_event_that_the_model_trained_on(analyse):
    posts = numbered(time=at(0, 1), event=["flood", "fire"])
    assert "trained on the labels of flood," in page.render(analyse(posts, trained_on={"events": ["flood", "quake"]}))
    assert "trained on the labels" not in page.render(analyse(posts, trained_on={"events": ["quake"]}))


def test_the_page_warns_when_the_model_could_not_read_much_of_the_input(analyse, sample_analysis):
    assert "could not read 2 of 3 threads" in page.render(analyse(numbered(time=at(0, 1, 2), lang=["tl", "tl", "en"])))
    assert "have no score" not in page.render(sample_analysis)
