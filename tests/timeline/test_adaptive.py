import numpy as np
import polars as pl
import pytest

import hearsay
from hearsay import params as settings
from hearsay.evaluation import quiet_streams
from hearsay.posts.table import conform
from hearsay.timeline.detectors.adaptive import Adaptive
from hearsay.timeline.detectors.novelty import MOST_TERMS
from hearsay.timeline.detectors.samples import read_samples, term_numbers
from hearsay.timeline.windows import Window

PARAMS = settings.load().detectors

NUMBERS = {"flood": 403385786, "наводнение": 73610271, "@ana": -975635406}

LANGUAGES = {
    "English": (["rain again by the station", "buses are slow today", "stay dry everyone"], "the dam has burst"),
    "Italian": (["piove ancora in centro", "autobus lenti oggi", "restate a casa"], "la diga è crollata"),
    "Russian": (["опять дождь у вокзала", "автобусы сегодня медленные", "берегите себя"], "плотину прорвало"),
    "Spanish": (["llueve otra vez", "los autobuses van lentos", "cuídense todos"], "se rompió la presa"),
    "Arabic": (["المطر مستمر في المدينة", "الحافلات بطيئة اليوم", "ابقوا بخير"], "انهار السد"),
    "Hindi": (["स्टेशन पर फिर बारिश", "बसें आज धीमी हैं", "सब सुरक्षित रहें"], "बांध टूट गया"),
    "Chinese": (["车站又下雨了", "今天公交车很慢", "大家注意安全"], "大坝决堤了"),
    "Japanese": (["駅はまた雨です", "今日はバスが遅い", "みんな気をつけて"], "ダムが決壊した"),
    "Thai": (["ฝนตกอีกแล้วที่สถานี", "วันนี้รถเมล์ช้า", "ดูแลตัวเองด้วย"], "เขื่อนแตก"),
}


def reasons(counts):
    detector, found, last = Adaptive(), {}, -1
    for index in np.flatnonzero(counts).tolist():
        if reason := detector.step(Window(int(counts[index]), index - last - 1), PARAMS):
            found[index] = reason
        last = index
    return found


def table(texts):
    return conform(pl.DataFrame({"text": texts})).select("text", "parent_id", "repost_of")


def windows(texts_of_windows, posts=None, gap=0):
    sizes = list(map(len, texts_of_windows))
    samples = read_samples(table([text for texts in texts_of_windows for text in texts]), sizes)
    return [Window(posts or size, gap, sample=sample) for size, sample in zip(sizes, samples, strict=True)]


def moments(stream):
    detector = Adaptive()
    return {index: reason for index, window in enumerate(stream) if (reason := detector.step(window, PARAMS))}


def report(name):
    return f"Police confirm 3 dead and 20 injured after bridge collapse in {name}"


@pytest.mark.parametrize("level", [10, 100, 10_000, 1_000_000])
def test_the_rise_is_flagged_and_not_the_decay_at_any_size(level):
    found = reasons(np.array([1] * 30 + [4, 3.6, 3.1, 2.7, 2.2, 1.8, 1.4] + [1] * 20) * level)
    assert found == {30: f"{4 * level:,} posts where {level:,} were expected"}


def test_each_step_of_a_steepening_burst_is_flagged():
    assert list(reasons([50] * 20 + [150, 400, 1200, 900, 500])) == [20, 21, 22]


def test_a_slow_climb_is_noticed():
    assert min(reasons([200] * 30 + [200 * 1.1**step for step in range(1, 20)])) <= 35


@pytest.mark.parametrize("burst", [[20_000], [20_000] * 12, [20_000, 9_000, 4_000, 1_500, 600, 200]])
@pytest.mark.parametrize("before", [0, 30])
def test_a_small_burst_soon_after_a_huge_one_is_heard(burst, before):
    counts = [50] * before + burst + [50] * 8 + [150]
    assert len(counts) - 1 in reasons(counts)


@pytest.mark.parametrize("gap", [1, 12, 2_000])
def test_a_gap_in_collection_is_no_moment_and_leaves_it_alert(gap):
    counts = [300] * 30 + [40] + [0] * gap + [25] + [300] * 3 + [900]
    assert list(reasons(counts)) == [len(counts) - 1]


def test_a_burst_out_of_near_silence_is_flagged_and_a_few_posts_are_not():
    assert reasons([1, 0, 0, 1] * 10 + [0] * 50 + [3] + [0] * 50 + [15]) == {
        141: "15 posts where almost none were expected"
    }


def test_starting_late_in_a_window_makes_no_rise_of_the_next():
    detector = Adaptive()
    detector.step(Window(50, covered=0.05), PARAMS)
    assert [detector.step(Window(1000), PARAMS) for _ in range(5)] == [None] * 5


def test_a_noisier_stream_needs_a_larger_rise():
    random = np.random.default_rng(0)
    found = reasons(random.poisson(1000 * random.lognormal(0, 0.35, 2000)))
    assert sum(index >= 100 for index in found) < 0.05 * 1900


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_claim_at_flat_volume_is_flagged_once(language):
    chatter, claim = LANGUAGES[language]
    usual, with_claim = chatter * 20, chatter * 16 + [claim] * 12
    found = moments(windows([usual] * 20 + [with_claim] * 10 + [usual] * 5))
    assert list(found) == [20]
    assert found[20].startswith("20% of the posts turn to “")
    assert found[20].split("“")[1].split("”")[0] in claim


def test_what_it_remembers_of_words_is_bounded():
    detector = Adaptive()
    for window in windows([[f"w{window}x{post} flood" for post in range(30)] for window in range(500)]):
        detector.step(window, PARAMS)
        assert len(detector.vocabulary.weights) <= MOST_TERMS
    assert detector.vocabulary.weights[term_numbers(["flood"])["flood"]] == pytest.approx(detector.vocabulary.posts)


def test_the_numbers_that_states_keep_do_not_change():
    assert term_numbers(["flood", "наводнение", "@ana"]) == NUMBERS
    assert set(windows([["@ana FLOOD, наводнение"]])[0].sample.terms) == set(term_numbers(NUMBERS).values())


@pytest.mark.parametrize("level", quiet_streams.LEVELS)
def test_it_keeps_quiet_on_a_quiet_stream_and_finds_what_is_planted(level):
    random = np.random.default_rng(1)
    # With a mention they are no reports, which spares the salience model.
    pool = table([" ".join(f"w{rank}" for rank in random.zipf(1.3, 5)) + " @a" for _ in range(2_000)])
    claims = [  # each in thirty wordings
        table([f"c{claim} w1 " + " ".join(f"c{claim}x{word}" for word in random.zipf(1.3, 8)) for _ in range(30)])
        for claim in range(30)
    ]

    def flagged(plant):
        return quiet_streams.simulate(level, pool, 0, plant, claims).flagged("adaptive", PARAMS)

    assert quiet_streams.false_alarms(flagged(None)) <= 0.02
    for plant in ["rise", "claim"] if level >= 100 else ["rise"]:
        alarms = quiet_streams.planted_alarms(flagged(plant))
        assert alarms.found >= 0.9
        assert alarms.false <= 0.02


def test_a_second_burst_is_found_while_the_first_decays():
    found = [
        quiet_streams.planted_alarms(quiet_streams.second_bursts(seed).flagged("adaptive", PARAMS)) for seed in range(5)
    ]
    assert np.mean([alarms.found for alarms in found]) >= 0.9


def test_a_step_is_flagged_below_a_level_that_an_earlier_burst_left_high():
    found = reasons([1000] * 30 + [8000] * 15 + [6000, 4500, 3400, 2600, 2000, 3200, 2400])
    assert found == {30: "8,000 posts where 1,000 were expected", 50: "3,200 posts, up from 2,000"}


def test_a_calm_busy_stream_shows_a_step_that_a_noisy_one_hides():
    for noise, is_flagged in ((0.02, True), (0.2, False)):
        counts = np.random.default_rng(0).poisson(3000 * np.random.default_rng(1).lognormal(0, noise, 100))
        assert (103 in reasons([*counts, 3000, 3000, 3000, 3900])) == is_flagged


@pytest.mark.parametrize(("posts", "turns", "flagged"), [(40, True, [11]), (40, False, []), (4_000, True, [])])
def test_new_reports_add_up_to_a_moment_in_a_small_and_lively_conversation(posts, turns, flagged):
    def sample(window):
        reports = [report(f"town{window}x{post}") for post in range(2 * (window in (10, 11, 12)))]
        return [f"@account{window * turns} flood"] * 8 + ["flood"] * (32 - len(reports)) + reports

    found = moments(windows(list(map(sample, range(15))), posts))
    assert found == dict.fromkeys(flagged, "Several posts report something new")


def test_a_report_informs_and_stands_on_its_own():
    news = report("Ossary")
    read = windows([[news], [f"@ana {news}"], [f"RT @ana: {news}"], ["omg so sad lol"]])
    assert [len(window.sample.reports) for window in read] == [1, 0, 0, 0]


def test_a_claim_that_spreads_gradually_in_a_large_stream_is_flagged_once():
    shares = [0] * 30 + [10, 20, 30, 40, 40, 40]
    assert list(moments(windows([["dam"] * told + ["flood"] * (200 - told) for told in shares], 10_000))) == [32]


@pytest.mark.parametrize(("answers", "flagged"), [("@ana ", [1, 3]), ("", [])])
def test_a_conversations_first_reports_are_moments_though_it_has_no_past(answers, flagged):
    texts = [[report(f"town{window}x{post}") for post in range(3)] + [answers + "flood"] * 17 for window in range(5)]
    assert list(moments(windows(texts))) == flagged


def test_a_burst_that_climbs_steadily_is_flagged_again_each_time_that_it_doubles():
    assert reasons([20] * 30 + [60, 68, 77, 86, 97, 109, 122, 137, 120, 100]) == {
        30: "60 posts where 20 were expected",
        36: "122 posts, up from 60",
    }


def test_a_jump_within_a_burst_is_told_from_the_window_before():
    assert reasons([40] * 30 + [600, 600, 600, 1500])[33] == "1,500 posts, up from 600"


TRICKLE = ["Ferry delayed again at Ossary harbour", "Ossary ferry is delayed", "Long queue for the Ossary ferry"] * 5
NEW = "Captain arrested, fuel was stolen from the ferry"


@pytest.mark.parametrize(
    ("texts", "gap", "flagged"),
    [
        ([*TRICKLE, NEW, NEW], 5, [15]),
        ([*TRICKLE, f"@ana {NEW}"], 5, []),
        ([*TRICKLE, "lol omg my cat just stole my sandwich haha :)"], 5, []),
        ([*TRICKLE[:3], NEW], 5, []),
        ([*TRICKLE, NEW], 0, []),
    ],
)
def test_a_storys_first_post_is_a_moment_in_a_trickle_that_has_a_past(texts, gap, flagged):
    assert list(moments(windows([[text] for text in texts], gap=gap))) == flagged


@pytest.mark.parametrize("level", quiet_streams.TRICKLES)
def test_a_trickle_in_which_every_post_is_new_raises_few_alarms(level):
    pool = table([f"a{post} b{post} c{post} d{post % 300} flood: 3 dead" for post in range(5_000)])
    assert 0 < quiet_streams.false_alarms(quiet_streams.simulate(level, pool, 0).flagged("adaptive", PARAMS)) <= 0.02


def test_an_event_whose_moments_are_single_posts_is_also_summarised_whole():
    posts = [{"time": 1772431200 + 1800 * at, "text": text} for at, text in enumerate([*TRICKLE, NEW])]
    result = hearsay.moments(posts, window="5m")
    assert [moment["summary"][0]["text"] for moment in result["moments"]] == [NEW]
    assert [(whole["count"], whole["reason"][:17]) for whole in result["overall"]] == [(16, "Only single posts")]
