import numpy as np
import pytest

from hearsay.params.verifier import Verdicts
from hearsay.scoring.verdicts import NEVER, UNDECIDED
from hearsay.training.verifier.calibration import allow_verdicts, calibrate
from hearsay.training.verifier.labels import UNKNOWN, Labels

RULE = Verdicts(precision=0.8, stories=15, events=3)


def world(seed, veracity_signal, size=6000, events=6):
    """Labels drawn from known chances, and logits that are shrunk and shifted, as a penalised network's are."""
    random = np.random.default_rng(seed)
    rumour_logits, veracity_logits = random.normal(0, 2, size), random.normal(0, 1, (size, 3))
    rumour = random.logistic(size=size) < rumour_logits
    veracity = (veracity_signal * veracity_logits + random.gumbel(size=(size, 3))).argmax(1)
    rows = np.arange(size)
    labels = Labels(rows, rows % events, rows, rows % events, rumour, np.where(rumour, veracity, UNKNOWN))
    return 0.3 * rumour_logits + 0.1, 0.2 * veracity_logits, labels


def learnt(rumour_logits, veracity_logits, labels):
    curves = calibrate(rumour_logits, veracity_logits, labels)
    return allow_verdicts(curves, curves.chances(rumour_logits, veracity_logits), labels, RULE)


def test_chances_come_true_as_often_as_they_say():
    calibration = learnt(*world(0, 1))
    rumour_logits, veracity_logits, labels = world(1, 1)
    chances = calibration.chances(rumour_logits, veracity_logits)
    before, after = (
        np.abs(np.bincount((rumour * 10).astype(int), rumour - labels.rumour)).sum() / len(rumour)
        for rumour in (1 / (1 + np.exp(-rumour_logits)), chances[:, 0])
    )
    assert after < 0.05 < before
    veracity = chances[labels.rumour, 1:]
    right = veracity.argmax(1) == labels.veracity[labels.rumour]
    assert veracity.max(1).mean() == pytest.approx(right.mean(), abs=0.04)
    assert (chances[:, 1:].argmax(1) == veracity_logits.argmax(1)).all()


def test_each_verdict_holds_on_fresh_threads():
    calibration = learnt(*world(0, 2))
    rumour_logits, veracity_logits, labels = world(1, 2)
    verdicts = calibration.verdicts(calibration.chances(rumour_logits, veracity_logits))
    counted = (verdicts != UNDECIDED) & (labels.rumour | (verdicts != 1))
    for verdict in range(4):
        assert (labels.veracity[counted & (verdicts == verdict)] == verdict - 1).mean() > 0.77


def test_a_verdict_that_cannot_reach_the_precision_is_never_given():
    not_rumour, *others = learnt(*world(0, 0.1)).thresholds
    assert not_rumour < 1
    assert others == [NEVER] * 3


def test_too_few_events_or_stories_earn_no_verdict():
    assert set(learnt(*world(0, 2, events=2)).thresholds) == {NEVER}
    rumour_logits, veracity_logits, labels = world(0, 2)
    few = labels._replace(story=labels.story % 12)
    assert set(learnt(rumour_logits, veracity_logits, few).thresholds) == {NEVER}
