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
        "lone_veracity_macro_f1": 0.3,
        "verdict_count_not_rumour": 1200,
        "verdict_right_not_rumour": 0.874,
    }
    text = card(metrics=metrics)
    assert "| Veracity, macro-F1 | 0.410 (0.350 to 0.470) | 0.300 |" in text
    assert "| `not_rumour` | 87% right of 1,200 | never given |" in text
    assert "Stance" not in text


def test_a_model_of_the_sample_says_so():
    assert "fictional sample" in card(synthetic=True)
    assert "fictional sample" not in card()


def test_an_events_name_stays_text():
    assert "`a <img src=x> b`" in card(trained_on={"events": ["a`\n<img src=x>`b"]})
