"""The study as Markdown."""

from statistics import fmean

from hearsay.training.markdown import TITLES, table

Variants = dict[str, dict[str, float]]

HEADING = "## Study"
STREAMS = "streams"
# Each measure on raw streams, and the simple rule whose figure is logged under its name and "_baseline".
OF_STREAMS = {
    "suspect_at_top": ("Top 20 stories that hold a suspect post", "the widest reach first"),
    "noise_at_top": ("Top 20 stories whose posts mostly claim nothing", "the widest reach first"),
    "suspect_auc": ("AUC of `priority` for suspect posts", "reach"),
    "checkable_auc": ("AUC of `priority` for posts that claim anything", "reach"),
    "deny_f1": ("F1 of `deny` on first posts", "a word such as 'fake' or 'denied'"),
    "claims_b_cubed": ("Stories against labelled claims, B-cubed F1", "each thread its own story"),
}


def render(results: dict[str, Variants]) -> str:
    protocols = {name: variants for name, variants in results.items() if name != STREAMS}
    # RumourEval's 28 test threads are all rumours of one event: too few to rank, group or clear.
    shown = {name: ("veracity_macro_f1", "stance_macro_f1") if name == "rumoureval" else TITLES for name in protocols}
    seeds = (
        [title, *(_over_seeds(protocols[protocol], name) * (name in shown[protocol]) for protocol in protocols)]
        for name, title in TITLES.items()
    )
    changed = {name: figures for name, figures in results["pheme-9"].items() if name == "seed 0" or "seed" not in name}
    streams = results[STREAMS]
    of_streams = (
        [
            title,
            _over_seeds(streams, name),
            _one(streams["no shared layer"], name),
            f"{_one(streams['seed 0'], f'{name}_baseline')}: {rule}",
        ]
        for name, (title, rule) in OF_STREAMS.items()
    )
    sections = [
        f"{HEADING}\n\nWritten by `hearsay study`.",
        f"### The mean of {sum('seed' in name for name in streams)} seeds, and their range",
        table(("Measure", *protocols), seeds),
        "### Without the shared layer, and with less to go on (PHEME-9)",
        "In the early column the openings of later stories stay in view, so a live stream would show somewhat less.",
        table(
            ("Measure", *changed),
            ([title, *(_one(each, name) for each in changed.values())] for name, title in TITLES.items()),
        ),
        "### Raw streams",
        "Each event is scored whole, by a model that trained on none of it. The labels are model-labelled.",
        table(("Measure", "Seeds", "No shared layer", "Strongest simple baseline"), of_streams),
    ]
    return "\n\n".join(sections) + "\n"


def _one(figures: dict[str, float], name: str) -> str:
    return f"{figures[name]:.3f}" if name in figures else ""


def _over_seeds(variants: Variants, name: str) -> str:
    values = [figures[name] for variant, figures in variants.items() if variant.startswith("seed") and name in figures]
    return f"{fmean(values):.3f} ({min(values):.3f} to {max(values):.3f})" if values else ""
