"""How often the model was right on events that it had not seen, with replies and without."""

from typing import NamedTuple

import polars as pl

from hearsay.report.wording import VERDICTS
from hearsay.verifier.champion import Manifest

# The prefixes of the manifest's figures for whole threads, and for first posts alone with no author data.
CONDITIONS = ("", "lone_")
QUESTIONS = {
    "check_first": "Of its top twenty stories, the share that were different false or unverified rumours",
    "detection_accuracy": "Told a rumour from other posts",
    "veracity_accuracy": "Its leaning on a rumour (true, false or unverified) was right; a guess gets 33%",
}


class TrackRecord(NamedTuple):
    """Each row has a question and its answers with and without replies."""

    with_replies: int
    lone: int
    rows: list[tuple[str, ...]]


def track_record(manifest: Manifest, threaded: pl.DataFrame) -> TrackRecord:
    figures = manifest.metrics
    rows = [
        (f"“{label}” was right", *(_verdict(figures, condition, verdict) for condition in CONDITIONS))
        for verdict, label in VERDICTS.items()
        if f"verdict_count_{verdict}" in figures
    ]
    rows += [
        (question, *(_share(figures.get(condition + name)) for condition in CONDITIONS))
        for name, question in QUESTIONS.items()
        if name in figures
    ]
    sizes = threaded.group_by("event", "thread").len()["len"]
    return TrackRecord(int((sizes > 1).sum()), int((sizes == 1).sum()), rows)


def _verdict(figures: dict[str, float], condition: str, verdict: str) -> str:
    given = figures.get(f"{condition}verdict_count_{verdict}")
    if given is None:
        return _share(None)
    return f"{_share(figures[f'{condition}verdict_right_{verdict}'])} of {given:,.0f} times" if given else "never given"


def _share(share: float | None) -> str:
    return "not measured" if share is None else f"{share:.0%}"
