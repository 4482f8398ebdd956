"""How often the model was right on events that it had not seen, with replies and without."""

from typing import NamedTuple

from hearsay.report.wording import VERDICTS
from hearsay.result import Thread
from hearsay.scoring.champion import Manifest

# The prefixes of the manifest's figures for whole threads, and for first posts alone with no author data.
CONDITIONS = ("", "lone_")
# All are in the model card. Accuracy would flatter: calling every reply a comment is right two times in three.
# Veracity is taken within events, since across them it mostly measures how the events differ.
QUESTIONS = {
    "check_first": ("Of its top twenty stories, the share that were different false or unverified rumours", "{:.0%}"),
    "detection_macro_f1": ("Telling a rumour from other posts; a guess scores 0.50", "{:.2f}"),
    "veracity_macro_f1_within_events": (
        "Telling one event's true, false and unverified rumours apart; a guess scores 0.33",
        "{:.2f}",
    ),
}
UNMEASURED = "not measured"


class TrackRecord(NamedTuple):
    """Each row has a question and its answers with and without replies."""

    with_replies: int
    lone: int
    rows: list[tuple[str, ...]]
    never_given: list[str]


def track_record(manifest: Manifest, threads: list[Thread]) -> TrackRecord:
    figures = manifest.metrics
    tested = [verdict for verdict in VERDICTS if f"verdict_count_{verdict}" in figures]
    given = [verdict for verdict in tested if any(figures.get(f"{c}verdict_count_{verdict}") for c in CONDITIONS)]
    rows = [
        (f"“{VERDICTS[verdict]}” was right", *(_verdict(figures, condition, verdict) for condition in CONDITIONS))
        for verdict in given
    ]
    rows += [
        (question, *(form.format(figures[c + name]) if c + name in figures else UNMEASURED for c in CONDITIONS))
        for name, (question, form) in QUESTIONS.items()
        if name in figures
    ]
    answered = [len(thread["stance"]) > 1 for thread in threads if thread["veracity"]]
    never_given = [f"“{VERDICTS[verdict]}”" for verdict in tested if verdict not in given]
    return TrackRecord(answered.count(True), answered.count(False), rows, never_given)


def _verdict(figures: dict[str, float], condition: str, verdict: str) -> str:
    given = figures.get(f"{condition}verdict_count_{verdict}")
    if given is None:
        return UNMEASURED
    return f"{figures[f'{condition}verdict_right_{verdict}']:.0%} of {given:,.0f} times" if given else "never given"
