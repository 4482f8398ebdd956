"""`evaluate`, `monitor`, `compare` and `promote`."""

from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import launching, options

Run = Annotated[str, typer.Argument(help="An MLflow run: the start of its id, or any part of its name.")]


def evaluate(
    context: typer.Context,
    files: options.Files,
    labels: options.Labels = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Score the champion on labelled posts, without training."""
    from hearsay import params, sources
    from hearsay.cli import figures
    from hearsay.sources.labels import apply_labels
    from hearsay.training.tracking.review import evaluate_champion

    folder = options.working_folder(context, directory)
    posts, tally = sources.read(files, options.read_options(columns, encoding, timezone, day_first))
    posts = apply_labels(posts, labels) if labels else posts
    result = {"input": tally, **evaluate_champion(folder, posts, params.load(folder.root))}
    figures.show(result, as_json, figures.experiment, figures.overlap)


def monitor(
    context: typer.Context,
    files: Annotated[list[Path] | None, typer.Argument(help="Posts to measure, in place of the desk's.")] = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Log how far the posts have drifted from the training data, and how the desk judged the first stories."""
    folder = options.working_folder(context, directory)
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.monitor import monitor as flow

        result = flow(files, folder.root, dict(options.how_to_read(columns, encoding, timezone, day_first)))
    figures.show(result, as_json, figures.monitoring)


def compare(
    context: typer.Context, first: Run, second: Run, as_json: options.Json = False, directory: options.Directory = None
) -> None:
    """Whether the second run is really better than the first, and what differs between them."""
    from hearsay.cli import figures
    from hearsay.training.tracking.review import compare_runs

    figures.show(compare_runs(options.working_folder(context, directory), first, second), as_json, figures.comparison)


def promote(
    context: typer.Context,
    run: Run,
    reason: Annotated[str, typer.Option(help="Why, for the record.")] = "",
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Make a run's model the champion, whatever the rule says, or roll back to an earlier one."""
    from hearsay import params
    from hearsay.cli import figures
    from hearsay.training.release.promotion import promote_by_hand

    folder = options.working_folder(context, directory)
    figures.show(promote_by_hand(folder, run, reason, params.load(folder.root)), as_json, figures.promotion)
