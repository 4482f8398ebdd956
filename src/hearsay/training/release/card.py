"""The model card, in Markdown, from a champion's held-out figures."""

from hearsay.evaluation.splits import PHEME_9
from hearsay.params import Params
from hearsay.scoring.champion import Manifest
from hearsay.scoring.verdicts import VERDICTS
from hearsay.training.markdown import Figures, figure, table

MEASURES = {
    "veracity_macro_f1": "Veracity, macro-F1",
    "veracity_macro_f1_shuffled": "... if its answers were shuffled within each event",
    "veracity_macro_f1_within_events": "... as the mean of the events that have all three classes",
    "detection_macro_f1": "Rumour detection, macro-F1",
    "stance_macro_f1": "Stance, macro-F1",
    "check_first": "Top 20 stories that are new, and false or unverified",
    "check_first_by_rumour": "... if they were ranked by `rumour` alone",
    "stories_b_cubed": "Stories, B-cubed F1",
    "rumour_calibration_error": "Calibration error of `rumour`",
    "veracity_calibration_error": "Calibration error of the likeliest veracity",
}

CREDIT = """PHEME's threads were labelled by journalists (Kochkina, Liakata and Zubiaga 2018, CC BY). Its stance labels
are those of RumourEval 2017 (Derczynski et al. 2017)."""

USE = """## Use

It ranks the claims in a stream of posts for a person to check. It judges how a claim is told and received, and knows
nothing of the world, so neither a score nor a verdict is a fact-check. Do not use it to remove posts or to judge
people. It reads English only. Its figures hold for posts like those that it was trained on."""

DESIGN = """## How it was designed

Each fold chooses, from its training events alone: how stories are grouped; the detection head's inputs, penalty and
smoothing; the weight of each of 40 designs of the veracity head; the calibration; the formula for priority; and the
thresholds of verdicts. The choices are in `verifier.json`, and among the metrics of each fold's MLflow run.

**What a fold can choose from was written with PHEME in view.** 502 other configurations were tried, each logged as an
MLflow run, and all nine events took part in comparing them. They shaped which signals exist, the constants of pooling
and the lists of candidates, so expect somewhat less on a new event. The discounts for chatter and off-topic posts were
set with CrisisLex in view. Threads scored alone get no verdict because theirs proved right only 57% to 64% of the time.
RumourEval's test set played no part, though 20 of its 28 threads are in PHEME."""


def render(manifest: Manifest, params: Params) -> str:
    figures, data = manifest.metrics, manifest.trained_on
    events = ", ".join(map(_plain, data.get("events", [])))
    sections = [
        f"# Model card: {manifest.title}",
        f"Trained on {data.get('threads', 0):,} threads ({data.get('posts', 0):,} posts) of these events: {events}.\n"
        f"Encoder `{manifest.encoder}`, seed {params.experiment.seed}, data `{data.get('data')}`, "
        f"MLflow run `{manifest.run}`.",
        "**Its training data include the fictional sample, so these figures say nothing of real posts.**"
        * manifest.synthetic,
        CREDIT * any(event in PHEME_9 for event in data.get("events", [])),
        USE,
        "## On events that it had not seen",
        "Each event was scored by the same recipe trained without it. In brackets are 95% intervals from resampling\n"
        "stories. *Lone* posts are the same first posts with no replies and no author data.",
        table(
            ("Measure", "Whole threads", "Lone posts"),
            (
                (title, figure(figures, name), figure(figures, f"lone_{name}"))
                for name, title in MEASURES.items()
                if name in figures
            ),
        ),
        _by_event(figures),
        "## Verdicts",
        table(
            ("Verdict", "Whole threads", "Lone posts"),
            ((f"`{name}`", verdict(figures, name), verdict(figures, name, "lone_")) for name in VERDICTS),
        ),
        _coverage(figures),
        DESIGN * (manifest.name == "stories"),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def verdict(figures: Figures, name: str, prefix: str = "") -> str:
    if not (count := figures.get(f"{prefix}verdict_count_{name}")):
        return "never given"
    return f"{figures[f'{prefix}verdict_right_{name}']:.0%} right of {count:,.0f}"


def _by_event(figures: Figures) -> str:
    names = ("veracity_macro_f1", "detection_macro_f1", "stance_macro_f1")
    events = sorted({name.partition("/")[2] for name in figures} - {""})
    rows = [(event, *(figure(figures, name, f"/{event}") for name in names)) for event in events]
    return table(("Macro-F1 by event", "Veracity", "Detection", "Stance"), rows) if rows else ""


def _coverage(figures: Figures) -> str:
    if (rumours := figures.get("verdict_share_of_rumours")) is None:
        return ""
    said = [f"`not_rumour` goes to {figures.get('verdict_share_of_non_rumours', 0):.0%} of the non-rumours."]
    if rumours:
        spread = f"{figures['verdict_stories']:.0f} stories in {figures['verdict_events']:.0f} events"
        said.append(f"Another verdict goes to {rumours:.0%} of the rumours, from {spread}.")
    return "\n".join([*said, "A thread with no verdict is `undecided`."])


def _plain(name: str) -> str:
    """An event's name is the user's text, so it goes where Markdown reads no markup."""
    return f"`{' '.join(name.replace('`', ' ').split())}`"
