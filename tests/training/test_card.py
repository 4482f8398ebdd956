import re

from hearsay import params
from hearsay.scoring.champion import Manifest
from hearsay.training.release.card import render


def card(**fields):
    return render(
        Manifest(**{"name": "stories", "version": "1", "folder": "f", "run": "r", "encoder": "e"} | fields),
        params.load(),
    )


def test_the_card_gives_intervals_and_says_which_verdicts_are_never_given():
    metrics = {
        "veracity_macro_f1": 0.41,
        "veracity_macro_f1_low": 0.35,
        "veracity_macro_f1_high": 0.47,
        "veracity_macro_f1_shuffled": 0.37,
        "check_first": 0.36,
        "check_first_chance": 0.15,
        "check_first_by_replies": 0.14,
        "lone_veracity_macro_f1": 0.3,
        "verdict_count_not_rumour": 1200,
        "verdict_right_not_rumour": 0.874,
    }
    text = card(metrics=metrics)
    assert "| Veracity, macro-F1 | 0.410 (0.350 to 0.470) | 0.370: its answers shuffled within each event |" in text
    assert "| 0.360 | 0.150: threads in a random order |" in text
    assert "| Veracity, macro-F1 | 0.300 |" in text.partition("lone posts")[2]
    assert "| `not_rumour` | 87% right of 1,200 | never given |" in text
    assert "Stance" not in text


def test_a_model_of_the_sample_says_so():
    assert "fictional sample" in card(synthetic=True)
    assert "fictional sample" not in card()


def test_an_events_name_stays_text():
    assert "`a <img src=x> b`" in card(trained_on={"events": ["a`\n<img src=x>`b"]})


def test_the_card_of_a_users_model_says_nothing_of_data_that_it_did_not_train_on():
    text = card(trained_on={"events": ["flood", "fire"], "threads": 40, "posts": 90})
    assert not re.search(r"PHEME|CrisisLex|RumourEval|nine|configurations|model-labelled", text)
    assert "PHEME" in card(trained_on={"events": ["flood", "ferguson"]})
    assert "model-labelled" in card(trained_on={"events": ["flood", "model-written"]})
