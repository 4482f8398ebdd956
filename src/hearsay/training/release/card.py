"""The model card, in Markdown, from a champion's held-out figures."""

from hearsay.evaluation.splits import LATER, PHEME_9
from hearsay.params import Params
from hearsay.scoring.champion import Manifest
from hearsay.scoring.verdicts import VERDICTS
from hearsay.sources.datasets.streams import WRITTEN
from hearsay.training.markdown import TITLES, Figures, beside_baselines, by_event, figure, plain, table

CALIBRATION = {"rumour": "`rumour`", "veracity": "the likeliest veracity"}

HELD_OUT = {
    "events": "Each event with labelled threads was scored by the same recipe trained without it.",
    LATER: "Each event's later stories were scored by the same recipe trained up to the time that they began. "
    "So the figures say nothing of another event.",
    "rumoureval": "The figures are on the data set's own test split, by the same recipe trained without it.",
}

CREDIT = """PHEME's threads were labelled by journalists (Kochkina, Liakata and Zubiaga 2018, CC BY). Its stance labels
are those of RumourEval 2017 (Derczynski et al. 2017)."""

STREAMS = """It also learned from single posts of CrisisLex (Olteanu et al. 2014) and IDRISI (Suwaileh, Elsayed and
Imran, CC BY), and from fictional ones. Those are model-labelled, and none of the figures below is measured on them."""

USE = """## Use

It ranks the claims in a stream of posts for a person to check. It judges how a claim is told and received, and knows
nothing of the world, so neither a score nor a verdict of its own is a fact-check. Do not use it to remove posts or to
judge people. Its figures hold for posts like those that it was trained on, and in their languages."""

DESIGNED_ON_PHEME = """hearsay's models were designed with PHEME's events in view, so expect somewhat less on a new
event than these score."""


def render(manifest: Manifest, params: Params) -> str:
    figures, data = manifest.metrics, manifest.trained_on
    events = data.get("events", [])
    has_pheme, start = any(event in PHEME_9 for event in events), data.get("started_from")
    sections = [
        f"# Model card: {manifest.title}",
        f"Trained on {data.get('threads', 0):,} threads ({data.get('posts', 0):,} posts)"
        + (f", starting from {start}. Between them the two have seen" if start else " of")
        + f" these events: {', '.join(map(plain, events))}.\n"
        f"Encoder `{manifest.encoder}`, seed {params.experiment.seed}, data `{data.get('data')}`, "
        f"MLflow run `{manifest.run}`.",
        "**Its training data include the fictional sample, so these figures say nothing of real posts.**"
        * manifest.synthetic,
        CREDIT * has_pheme,
        STREAMS * (WRITTEN in events),
        USE,
        "## On posts that it had not seen",
        HELD_OUT.get(data.get("protocol", ""), HELD_OUT["events"]),
        "The intervals come from resampling stories.",
        DESIGNED_ON_PHEME * (has_pheme and not start),
        beside_baselines(figures),
        by_event(figures),
        _calibration(figures),
        _lone(figures),
        "## Verdicts",
        table(
            ("Verdict", "Whole threads", "Lone posts"),
            ((f"`{name}`", verdict(figures, name), verdict(figures, name, "lone_")) for name in VERDICTS),
        ),
        _coverage(figures),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def verdict(figures: Figures, name: str, prefix: str = "") -> str:
    if not (count := figures.get(f"{prefix}verdict_count_{name}")):
        return "never given"
    return f"{figures[f'{prefix}verdict_right_{name}']:.0%} right of {count:,.0f}"


def _calibration(figures: Figures) -> str:
    errors = {of: figure(figures, f"{name}_calibration_error") for name, of in CALIBRATION.items()}
    said = [f"{error} for {of}" for of, error in errors.items() if error]
    return f"The expected calibration error is {' and '.join(said)}." if said else ""


def _lone(figures: Figures) -> str:
    lone = {name.removeprefix("lone_"): value for name, value in figures.items() if name.startswith("lone_")}
    if not lone.keys() & TITLES.keys():
        return ""
    return f"## On lone posts\n\nThe same first posts, with no replies and no author data.\n\n{beside_baselines(lone)}"


def _coverage(figures: Figures) -> str:
    if (rumours := figures.get("verdict_share_of_rumours")) is None:
        return ""
    said = [f"`not_rumour` goes to {figures.get('verdict_share_of_non_rumours', 0):.0%} of the non-rumours."]
    if rumours:
        spread = f"{figures['verdict_stories']:.0f} stories in {figures['verdict_events']:.0f} events"
        said.append(f"Another verdict goes to {rumours:.0%} of the rumours, from {spread}.")
    return "\n".join([*said, "A thread with no verdict is `undecided`."])
