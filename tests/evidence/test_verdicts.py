import pytest

from hearsay.evidence.entries import Entry
from hearsay.evidence.verdicts import SHOWN_CHECKS, Match, rule


def said(relation, publisher, hour=None, chance=0.9, differs=False, **more):
    time = hour and f"2026-03-02T{hour:02}:00:00Z"
    return Match(Entry(text=f"{relation} {hour}", publisher=publisher, time=time, **more), chance, relation, differs)


@pytest.mark.parametrize(
    ("matches", "verdict", "basis", "shown"),
    [
        ([said("related", "Police")], None, None, 1),
        ([said("refutes", "Police"), said("related", "Echo")], "likely_false", "statement", 2),
        ([said("refutes", "Police", 6), said("confirms", "Echo", 7)], "undecided", None, 2),
        ([said("refutes", "Police", 6), said("confirms", "police ", 7)], "likely_true", "statement", 1),
        ([said("refutes", "Police", 6), said("related", "Police", 7)], "likely_false", "statement", 2),
        ([said("refutes", "Police"), said("confirms", "Police", 7)], "undecided", None, 2),
        ([said("refutes", None, 6), said("confirms", None, 7)], "undecided", None, 2),
        ([said("confirms", "Police", 6), said("related", "Police", 7, differs=True)], None, None, 1),
        ([said("confirms", "Police", 8), said("refutes", "Night shift", 7, by_desk=True)], "likely_false", "desk", 2),
        (
            [said("refutes", "Night", 6, by_desk=True), said("confirms", "Day", 7, by_desk=True)],
            "likely_true",
            "desk",
            1,
        ),
    ],
)
def test_sources_must_agree_and_a_later_word_replaces_an_earlier(matches, verdict, basis, shown):
    ruling = rule(matches)
    assert (ruling.verdict, ruling.basis, len(ruling.checks)) == (verdict, basis, shown)


def test_a_lone_dissent_is_shown_however_many_agree():
    ruling = rule([said("confirms", "Echo", chance=0.7), *(said("refutes", str(n)) for n in range(2 * SHOWN_CHECKS))])
    assert [check["relation"] for check in ruling.checks] == ["refutes"] * SHOWN_CHECKS + ["confirms"]


def test_the_correction_is_the_first_refutation():
    assert rule([said("refutes", "Police", 9), said("refutes", "Echo", 7, chance=0.8)]).since.hour == 7
