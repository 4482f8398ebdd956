import random
from pathlib import Path

import polars as pl
import pytest
import yaml

from benchmarks.streams import stream
from hearsay.params import load, override
from hearsay.posts.table import KINDS, conform
from hearsay.timeline.summaries.rankers import RANKERS, summarise, summarise_windows

PARAMS = load()
LANGUAGES = yaml.safe_load(Path(__file__).with_name("languages.yaml").read_bytes())
CASUALTIES, DAMAGE, ADVICE, APPEAL, SYMPATHY, CHATTER, DINNER = LANGUAGES["English"]


def summary(texts, top=10, shown=(), ranker="salient", **columns):
    posts = pl.DataFrame({"id": [str(number) for number in range(len(texts))], "text": texts, **columns})
    return summarise(conform(posts), ranker, top, PARAMS, list(shown))


def texts_of(lines):
    return [line["text"] for line in lines]


@pytest.fixture(scope="module")
def crowd():
    return next(stream(4000))["text"].to_list()


@pytest.mark.parametrize("language", LANGUAGES)
def test_reports_come_before_sympathy_and_chatter(language):
    posts = LANGUAGES[language]
    assert set(texts_of(summary(posts[::-1]))[:4]) == set(posts[:4])


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_line_has_its_kind(language):
    kinds = {line["text"]: line["kind"] for line in summary(LANGUAGES[language])}
    assert [kinds[text] for text in LANGUAGES[language][:5]] == list(KINDS[:5])


@pytest.mark.parametrize("language", LANGUAGES)
def test_retweets_and_near_copies_are_one_line_under_the_original(language):
    report, other = LANGUAGES[language][:2]
    copies = [
        f"RT @desk: {report}",
        f"RT @desk: {report}",
        f"{report} #kelmarra http://t.co/1",
        f"RT @desk: {report[:-6]}…",
    ]
    lines = summary([report, other, *copies])
    assert sorted(line["copies"] for line in lines) == [1, 5]
    assert not any(text.startswith("RT") for text in texts_of(lines))


def test_a_repost_without_text_adds_to_its_original():
    lines = summary([DAMAGE, None, "", None], repost_of=[None, "0", "0", "absent"])
    assert [(line["id"], line["copies"]) for line in lines] == [("0", 3)]


def test_a_denial_is_not_counted_as_a_copy_of_the_claim():
    denial = DAMAGE.replace("has collapsed", "has not collapsed")
    lines = summary([DAMAGE, DAMAGE, CHATTER, denial])
    assert {line["text"]: line["copies"] for line in lines[:2]} == {DAMAGE: 2, denial: 1}


def test_reports_in_the_same_mould_still_come_before_chatter():
    reports = [f"Police confirm flood closed the road at {place}a {place}b {place}c" for place in "klmnopqr"]
    assert set(texts_of(summary([CHATTER, DINNER, *reports], top=8))) == set(reports)


def test_a_new_report_comes_before_a_popular_old_one_and_that_before_chatter():
    texts = [CASUALTIES] * 200 + [CHATTER, DAMAGE]
    assert texts_of(summary(texts)) == [CASUALTIES, DAMAGE, CHATTER]
    assert texts_of(summary(texts, shown=[f"RT @desk: {CASUALTIES}"])) == [DAMAGE, CASUALTIES, CHATTER]


def test_a_toll_that_has_risen_is_new_and_a_stray_figure_is_not():
    risen = CASUALTIES.replace("19", "26")
    assert texts_of(summary([CASUALTIES, *[risen] * 50, ADVICE], shown=[CASUALTIES])) == [risen, ADVICE]
    assert texts_of(summary([*[CASUALTIES] * 50, risen, ADVICE], shown=[CASUALTIES]))[0] == ADVICE


def test_a_cut_off_retweet_gives_way_to_a_whole_one():
    lines = summary([f"RT @desk: {DAMAGE[:-9]}…"] * 9 + [f"RT @d: {DAMAGE}"])
    assert [(line["id"], line["copies"]) for line in lines] == [("9", 10)]


def test_a_source_comes_before_the_replies_to_it():
    assert texts_of(summary([ADVICE, DAMAGE], parent_id=[None, "0"])) == [ADVICE, DAMAGE]
    assert texts_of(summary([DAMAGE, ADVICE], parent_id=[None, "0"])) == [DAMAGE, ADVICE]


def test_of_two_equal_reports_the_one_that_draws_replies_comes_first():
    reports = [f"Police confirm that {count} people were injured" for count in ("12 or 15", "34 or 37")]
    for answered in (0, 1):
        lines = summary([*reports, "oh", "wow"], parent_id=[None, None, str(answered), str(answered)])
        assert lines[0]["text"] == reports[answered]


PARAPHRASES = [
    "my cousin heard the zoo tiger escaped lol",
    "omg a tiger escaped from the zoo??",
    "so apparently the tiger has escaped at the zoo haha",
    "tiger escaped zoo, wow I am hardly going outside",
    "did you guys hear? zoo tiger escaped tonight",
]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("wordings", [PARAPHRASES[:1], PARAPHRASES], ids=["copied", "retold"])
def test_a_claim_in_a_fifth_of_the_posts_is_shown_however_chatty_or_old(crowd, wordings, seed):
    chance = random.Random(seed)
    texts = crowd + [f"{chance.choice(wordings)} #{chance.getrandbits(30):x}" for _ in range(len(crowd) // 4)]
    chance.shuffle(texts)
    assert sum("tiger" in text for text in texts_of(summary(texts, top=3, shown=wordings))) == 1


def test_four_claims_about_one_subject_that_each_make_a_fifth_are_all_shown(crowd):
    claims = [
        f"lol kelmarra zoo tiger {ending}"
        for ending in ("ate my lunch", "got loose again", "had three cubs", "looks really thin")
    ]
    assert set(texts_of(summary(crowd[:100] + claims * 100, top=4))) == set(claims)


def test_copies_count_each_post_once(crowd):
    assert sum(line["copies"] for line in summary(crowd[:150], top=150)) == 150


@pytest.mark.parametrize("ranker", RANKERS)
def test_odd_windows(ranker):
    assert texts_of(summary(["Sirens"], ranker=ranker)) == ["Sirens"]
    assert summary([None], ranker=ranker) == summary([" "], ranker=ranker) == []
    assert summary([None, "", " \n"], ranker=ranker) == []
    assert texts_of(summary(["🙏", "http://t.co/1", DINNER], ranker=ranker))[0] == DINNER
    assert len(summary(["🙏", "http://t.co/1"], ranker=ranker)) == 2


@pytest.mark.parametrize("ranker", RANKERS)
def test_windows_ranked_together_get_the_summaries_that_they_get_alone(ranker):
    posts = conform(next(stream(3500)))
    sizes = [1, 40, 2, 300, 7, 7, 2100, 3, 500, 1, 60]
    windows = [posts.slice(sum(sizes[:number]), size) for number, size in enumerate(sizes)]
    windows[4] = windows[4].with_columns(text=pl.lit(None, pl.String))
    windows += [windows[3], windows[2].with_columns(text=pl.lit("🙏")), windows[4]]
    alone, shown = [], windows[1]["text"].head(5).to_list()
    counts = [len(window) for window in windows]
    spans = [(sum(counts[:place]), count) for place, count in enumerate(counts)]
    params = override(PARAMS, {"moments.ranker": ranker})
    together = list(summarise_windows(pl.concat(windows), spans, params, {0: shown, 3: []}))
    for place, window in enumerate(windows):
        alone.append(summarise(window, ranker, 10, PARAMS, [] if place == 3 else shown))
        shown = texts_of(alone[-1])
    assert together == alone
    assert [len(lines) for lines in together[-4:]] == [10, 10, 1 if ranker == "salient" else 2, 0]


def test_links_and_emoji_alone_are_ranked_by_their_copies():
    lines = summary(["😱", "http://t.co/1", "http://t.co/2", "RT @a: http://t.co/1", *["🙏"] * 3, "🙏 http://t.co/3"])
    assert [(line["text"], line["copies"]) for line in lines[:2]] == [("🙏", 4), ("http://t.co/1", 2)]


def test_a_window_of_200_000_posts_shows_its_one_report():
    texts = [f"lol so bored {number % 977:x}a {number % 1009:x}b {number % 313:x}c" for number in range(200_000)]
    texts[123_456] = CASUALTIES
    assert summary(texts)[0]["id"] == "123456"
