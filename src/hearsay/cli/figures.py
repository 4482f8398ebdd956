"""Experiments, comparisons and promotions as lines for people."""

import json
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hearsay.cli.output import CONTROL_CHARACTERS, print_json, say
from hearsay.evaluation.comparison import better
from hearsay.evaluation.outcomes import CLASSES
from hearsay.folder import Folder, write_atomically
from hearsay.training.markdown import baseline, events_in, figure, pooled

Part = Callable[[Any], Iterator[str]]


def show(result: Any, as_json: bool, *parts: Part) -> None:
    if as_json:
        print_json(result)
    else:
        print(CONTROL_CHARACTERS.sub("\ufffd", "\n".join(line for part in parts for line in part(result))))


def experiment(result: dict[str, Any]) -> Iterator[str]:
    metrics, tasks = result["metrics"], [task for task in CLASSES if f"{task}_macro_f1" in result["metrics"]]
    yield f"\n{result['name']}: MLflow run {result['run']}"
    if result["synthetic"]:
        yield "These figures are synthetic: they come from fictional posts, and say nothing about real ones."
    rows = [["", "macro-F1 (95% interval)", "accuracy (95% interval)", "strongest simple baseline's macro-F1"]]
    for task in tasks:
        figures = (figure(metrics, f"{task}_{name}") for name in ("macro_f1", "accuracy"))
        rows.append([task, *figures, baseline(metrics, f"{task}_macro_f1")])
    yield from _table(rows)
    events = events_in(metrics)
    by_event = [[event, *(_figure(metrics.get(f"{task}_macro_f1/{event}")) for task in tasks)] for event in events]
    yield from _table([["macro-F1 by event", *tasks], *by_event])


def release(result: dict[str, Any]) -> Iterator[str]:
    yield from promotion(result["promotion"])
    yield "\nDone. The report says which stories to check first, and when something happened. Open it in a browser:"
    yield f"  {_near(result['report'])}"
    yield f"The same result as JSON: {_near(result['analysis'])}"


def promotion(outcome: dict[str, Any]) -> Iterator[str]:
    if outcome["promoted"]:
        yield f"\nPromoted: this folder now uses the model {outcome['champion']}."
    else:
        yield f"\nThe model in use stays: {outcome['champion']}. A new one replaces it only if it is clearly better."
    yield f"Reason: {outcome['reason']}."


def overlap(result: dict[str, Any]) -> Iterator[str]:
    seen, tally = result["trained_on"], result["input"]
    yield f"\nRead {tally['read']:,} posts, and rejected {tally['rejected']:,}."
    if seen["events"]:
        yield (
            f"The champion trained on {seen['threads']:,} of these threads, and on the events "
            f"{', '.join(seen['events'])}. So these figures flatter it. Its card has held-out ones."
        )
    else:
        yield "The champion trained on none of these threads or events."


def comparison(result: dict[str, Any]) -> Iterator[str]:
    for side in ("first", "second"):
        yield f"{side + ':':<8}{result[side]['name']}, run {result[side]['run']}"
    yield from (f"Note: {note}" for note in result["notes"])
    rows = [["", "scored", "first", "second", "difference", "paired 95% interval", ""]]
    for name, found in result["measures"].items():
        winner = better(name, found["low"], found["high"])
        finding = f"{winner} is better" if winner else "could be chance"
        figures = [_figure(found["first"]), _figure(found["second"]), f"{found['difference']:+.3f}"]
        rows.append([name, f"{found['scored']:,}", *figures, f"{found['low']:+.3f} to {found['high']:+.3f}", finding])
    yield from _table(rows) if result["measures"] else ["The runs have no scored post in common."]

    shown = {name: found["by_event"] for name, found in result["measures"].items() if name.endswith("macro_f1")}
    if events := sorted({event for by_event in shown.values() for event in by_event}):
        by_event = [[event, *(_figure(figures.get(event), "+") for figures in shown.values())] for event in events]
        yield from _table([["difference by event", *shown], *by_event])
    for about, differing in result["differences"].items():
        changes = [[name, *("-" if value is None else value for value in pair)] for name, pair in differing.items()]
        yield from _table([[about, "first", "second"], *changes]) if changes else [f"\nNo difference in {about}."]


def monitoring(result: dict[str, Any]) -> Iterator[str]:
    metrics = result["metrics"]
    yield f"\n{result['name']}: MLflow run {result['run']}"
    rows = [
        [name, f"{value:,}" if isinstance(value, int) else _figure(value), _figure(metrics.get(f"{name}_in_training"))]
        for name, value in metrics.items()
        if not name.endswith("_in_training")
    ]
    yield from _table([["", "now", "in training"], *rows])


def point_to_pages(folder: Folder) -> None:
    """After `make run` the command is not on the path."""
    program = "hearsay" if shutil.which("hearsay") else _near(Path(sysconfig.get_path("scripts"), "hearsay"))
    directory = [] if folder.root == Path.cwd() else ["-C", _near(folder.root)]
    sys.stdout.flush()
    say(f"To see the runs in MLflow and Prefect: {shlex.join([program, 'ui', *directory])}")


def write_for_dvc(result: dict[str, Any], path: Path) -> None:
    """The pooled figures, rounded, so that `dvc metrics diff` is short. MLflow has the rest."""
    rounded = {name: round(value, 4) for name, value in pooled(result["metrics"]).items()}
    marked = {"synthetic": rounded} if result["synthetic"] else rounded
    write_atomically(path, json.dumps(marked, indent=2, sort_keys=True).encode() + b"\n")


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _figure(value: float | None, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}.3f}"


def _near(path: str | Path) -> str:
    return min(str(path), os.path.relpath(path), key=len)
