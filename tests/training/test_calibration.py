import numpy as np
import pytest

from hearsay import params
from hearsay.scoring.verdicts import NEVER, VERDICTS
from hearsay.training.verifier.calibration import calibrate
from hearsay.training.verifier.labels import UNKNOWN, Labels

RULE = params.load().verifier.verdicts
SIZE = 6000
NOT_SUSPECT, CROWDED = np.zeros(SIZE), np.full(SIZE, 100)


def world(seed, veracity_signal, events=6):
    """Labels drawn from known chances, and logits that are shrunk and shifted, as a penalised network's are."""
    random = np.random.default_rng(seed)
    rumour_logits, veracity_logits = random.normal(0, 3, SIZE), random.normal(0, 1, (SIZE, 3))
    rumour = random.logistic(size=SIZE) < rumour_logits
    veracity = (veracity_signal * veracity_logits + random.gumbel(size=(SIZE, 3))).argmax(1)
    rows, none = np.arange(SIZE), np.full(SIZE, UNKNOWN)
    labels = Labels(
        rows, rows % events, none, rows, rows >= 0, none, none, 1 * rumour, np.where(rumour, veracity, UNKNOWN)
    )
    return 0.3 * rumour_logits + 0.1, 0.2 * veracity_logits, labels


def learnt(rumour_logits, veracity_logits, labels):
    return calibrate(rumour_logits, veracity_logits, NOT_SUSPECT, labels, RULE)


def test_chances_come_true_as_often_as_they_say():
    calibration = learnt(*world(0, 1))
    rumour_logits, veracity_logits, labels = world(1, 1)
    chances = calibration.chances(rumour_logits, veracity_logits)
    before, after = (
        np.abs(np.bincount((rumour * 10).astype(int), rumour - labels.rumour)).sum() / SIZE
        for rumour in (1 / (1 + np.exp(-rumour_logits)), chances[:, 0])
    )
    assert after < 0.05 < before
    veracity = chances[labels.rumour == 1, 1:]
    right = veracity.argmax(1) == labels.veracity[labels.rumour == 1]
    assert veracity.max(1).mean() == pytest.approx(right.mean(), abs=0.04)
    assert (chances[:, 1:].argmax(1) == veracity_logits.argmax(1)).all()


def test_each_verdict_holds_on_fresh_threads_and_few_false_rumours_are_cleared():
    calibration = learnt(*world(0, 8))
    rumour_logits, veracity_logits, labels = world(1, 8)
    verdicts = calibration.verdicts(
        calibration.chances(rumour_logits, veracity_logits), NOT_SUSPECT, CROWDED
    ).to_numpy()
    for place, verdict in enumerate(VERDICTS):
        counted = (verdicts == verdict) & ((labels.rumour == 1) | (verdict != "likely_true"))
        assert (labels.veracity[counted] == place - 1).mean() > 0.87
    assert (verdicts[labels.veracity == 1] == "not_rumour").mean() < 0.04


def test_a_suspect_post_or_a_thread_by_itself_is_never_cleared():
    calibration = learnt(*world(0, 3))
    chances = calibration.chances(np.full(3, -9), np.zeros((3, 3)))
    verdicts = calibration.verdicts(chances, np.array([0, 0.8, 0]), np.array([100, 100, 1]))
    assert verdicts.to_list() == ["not_rumour", "undecided", "undecided"]


def test_a_verdict_that_cannot_reach_the_precision_is_never_given():
    not_rumour, *others = learnt(*world(0, 0.1)).thresholds
    assert not_rumour < 1
    assert others == [NEVER] * 3


def test_a_verdict_that_fails_in_one_event_is_never_given():
    rumour_logits, veracity_logits, labels = world(0, 0.1, events=50)
    hoaxes = (labels.event == 0) & (rumour_logits < 0)
    labels.rumour[hoaxes], labels.veracity[hoaxes], rumour_logits[hoaxes] = 1, 2, -4
    assert learnt(rumour_logits, veracity_logits, labels).thresholds[0] == NEVER


def test_too_few_events_or_stories_earn_no_verdict():
    assert set(learnt(*world(0, 2, events=2)).thresholds) == {NEVER}
    rumour_logits, veracity_logits, labels = world(0, 2)
    few = labels._replace(story=labels.story % 12)
    assert set(learnt(rumour_logits, veracity_logits, few).thresholds) == {NEVER}
