"""Figures and tables as text, for cards, run notes and the terminal."""

import re
from collections.abc import Iterable, Mapping, Sequence

from hearsay.evaluation.outcomes import CLASSES

Figures = Mapping[str, float]

MAIN_FIGURES = ("detection_macro_f1", "check_first", "wrongly_cleared", "stance_macro_f1", "veracity_macro_f1")
TITLES = {
    "detection_macro_f1": "Rumour detection, macro-F1",
    "check_first": "Top 20 stories that are new, and false or unverified",
    "wrongly_cleared": "False rumours called `not_rumour`",
    "stance_macro_f1": "Stance, macro-F1",
    "veracity_macro_f1": "Veracity, macro-F1",
    "stories_b_cubed": "Stories, B-cubed F1",
}
# A figure's baselines are logged under its name and one of these endings.
BASELINES = {
    "shuffled": "its answers shuffled within each event",
    "by_replies": "the largest threads first",
    "chance": "threads in a random order",
    "alone": "each thread its own story",
    "together": "each event one story",
}


def pooled(figures: Figures) -> dict[str, float]:
    """Without the figures of single events, which are named FIGURE/EVENT."""
    return {name: value for name, value in figures.items() if "/" not in name}


def events_in(figures: Figures) -> list[str]:
    return sorted({name.partition("/")[2] for name in figures} - {""})


def figure(figures: Figures, name: str, event: str = "") -> str:
    """With its 95% interval where it has one, and blank if it was not measured."""
    if (value := figures.get(name + event)) is None:
        return ""
    low, high = (figures.get(f"{name}_{end}{event}") for end in ("low", "high"))
    return f"{value:.3f}" if low is None else f"{value:.3f} ({low:.3f} to {high:.3f})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def beside_baselines(figures: Figures) -> str:
    """The main figures, each with the simple rule that came closest to it or beat it."""
    rows = [(TITLES[name], figure(figures, name), baseline(figures, name)) for name in TITLES if name in figures]
    return table(("Measure", "Figure (95% interval)", "Strongest simple baseline"), rows)


def by_event(figures: Figures) -> str:
    names = {task: name for task in CLASSES if (name := f"{task}_macro_f1") in figures}
    events = events_in(figures)
    rows = [(plain(event), *(figure(figures, name, f"/{event}") for name in names.values())) for event in events]
    return table(("Macro-F1 by event", *names), rows) if rows else ""


def plain(text: str) -> str:
    """A user's text, such as an event's name, where Markdown reads no markup."""
    return f"`{' '.join(re.sub('[`|]', ' ', text).split())}`"


def baseline(figures: Figures, name: str) -> str:
    measured = [(figures[key], rule) for ending, rule in BASELINES.items() if (key := f"{name}_{ending}") in figures]
    return "{:.3f}: {}".format(*max(measured)) if measured else ""
