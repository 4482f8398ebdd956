"""What has become of the settings of earlier formats. A name is dotted, and that of a section covers all in it."""

import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

FORMAT = 2

# Settings that no longer exist.
REMOVED: list[str] = [
    "verifier.network.steps",
    "verifier.network.without",
    "detectors.adaptive.moving",
    "detectors.adaptive.small_rise",
    "detectors.adaptive.small_surprise",
    "detectors.adaptive.fresh_posts",
]

# Defaults of format 1 that have been replaced. A copy of that file still holds them, though nobody chose them.
OLD_DEFAULTS: dict[str, Any] = {
    "detectors.adaptive.rise": 2.4,
    "promotion.measure": "veracity_macro_f1",
    "promotion.guards": ["detection_macro_f1", "stance_macro_f1"],
    "analysis.threads": 5000,
    "analysis.posts": 50000,
    "verifier.grouping.wording": 0.7,
    "verifier.grouping.neighbours": 10,
    "verifier.grouping.threshold": 0.26,
    "verifier.grouping.hours": 2,
    "verifier.grouping.caution": 1.8,
    "verifier.network.hidden": 8,
    "verifier.network.learning_rate": 0.05,
    "verifier.network.penalties.stance": 8,
    "verifier.network.penalties.veracity": 100,
    "verifier.verdicts.precision": 0.8,
    "paper.sizes.lstm_units": 200,
    "paper.sizes.dense_units": 400,
    "paper.patience": 2,
}


def without_removed(settings: Mapping[str, Any], source: str) -> dict[str, Any]:
    """`settings` has dotted names."""
    removed = [name for name in settings if any(f"{name}.".startswith(f"{gone}.") for gone in REMOVED)]
    if removed:
        _note(f"Note: these settings no longer exist and are ignored. Delete them from {source}: {', '.join(removed)}.")
    return {name: value for name, value in settings.items() if name not in removed}


def without_old_defaults(settings: Mapping[str, Any], source: str) -> dict[str, Any]:
    """`settings` has dotted names, and is of format 1."""
    old = [name for name, value in settings.items() if name in OLD_DEFAULTS and value == OLD_DEFAULTS[name]]
    if old:
        _note(
            f"Note: {source} holds defaults that have been replaced, so the new ones are used: {', '.join(old)}. "
            f"Delete them, or write `hearsay: {FORMAT}` in the file to keep them."
        )
    return {name: value for name, value in settings.items() if name not in old}


@cache
def _note(message: str) -> None:
    """Once, though a command loads its settings several times."""
    logging.getLogger("hearsay.params").warning(message)
