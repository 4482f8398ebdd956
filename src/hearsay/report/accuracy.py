"""How often the model was right on events that it had not seen, if this input is of the kind that it was tested on."""

from typing import NamedTuple

import polars as pl

from hearsay.report.wording import VERDICTS
from hearsay.scoring.champion import Manifest

# Each figure's question, and what a guess scores. Accuracy would flatter: calling every reply a comment is right two
# times in three. Veracity is taken within events, since across them it mostly measures how the events differ.
QUESTIONS = {
    "detection_macro_f1": ("Telling a rumour from other posts", 1 / 2),
    "veracity_macro_f1_within_events": ("Telling one event's true, false and unverified rumours apart", 1 / 3),
    "stance_macro_f1": ("The stance of a reply", 1 / 4),
}
CONVERSATION = 2  # posts to a thread, on average
_ENGLISH = r"(?i)\b(the|of|and|to|for|that|with|are|from|this|you|at|on)\b"
_ENGLISH_SHARE = 0.4  # of posts with such a word. English streams have twice that


class TrackRecord(NamedTuple):
    """`rows` has a question, the model's figure and a guess's. It is empty unless the two kinds are the same."""

    tested_on: str | None
    given: str
    rows: list[tuple[str, str, str]]


def track_record(manifest: Manifest, threaded: pl.DataFrame) -> TrackRecord:
    figures, trained_on = manifest.metrics, manifest.trained_on
    firsts = threaded.filter(depth=0)["text"].fill_null("")
    is_english = firsts.str.contains(_ENGLISH).sum() >= _ENGLISH_SHARE * len(firsts)
    given = _kind(len(threaded), len(firsts)) + (" in English" if is_english else ", mostly not in English")
    if not (figures and trained_on.get("threads") and trained_on.get("posts")):
        return TrackRecord(None, given, [])
    tested_on = _kind(trained_on["posts"], trained_on["threads"]) + " in English"
    rows = [
        (question, f"{figures[name]:.2f}", f"{max(guess, figures.get(f'{name}_shuffled', 0)):.2f}")
        for name, (question, guess) in QUESTIONS.items()
        if name in figures
    ]
    rows += [
        (f"“{label}” was right", f"{figures[f'verdict_right_{verdict}']:.0%} of {times:,.0f} times", "")
        for verdict, label in VERDICTS.items()
        if (times := figures.get(f"verdict_count_{verdict}"))
    ]
    return TrackRecord(tested_on, given, rows if tested_on == given else [])


def _kind(posts: int, threads: int) -> str:
    return "conversations" if posts >= CONVERSATION * max(threads, 1) else "lone posts"
