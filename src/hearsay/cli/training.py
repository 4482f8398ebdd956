"""`run` and `train`."""

from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import launching, options


def run(
    context: typer.Context,
    files: options.MoreFiles = None,
    sample: options.Sample = False,
    labels: options.Labels = None,
    model: options.Model = None,
    protocol: options.Protocol = None,
    seed: options.Seed = None,
    scheduler: options.Scheduler = None,
    changes: options.Settings = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """The whole flow: ingest, validate, train, promote if better, analyse and report."""
    from hearsay.training.readiness import check_run

    how = options.how_to_read(columns, encoding, timezone, day_first)
    settings = launching.given_settings(changes, model=model, protocol=protocol, seed=seed, scheduler=scheduler)
    folder, files, settings = launching.flow_inputs(
        options.working_folder(context, directory), files, sample, settings, check_run
    )
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.run import run as flow

        result = flow(files, folder.root, labels, dict(how), settings)
    figures.show(result, as_json, figures.experiment, figures.release)
    figures.point_to_pages(folder)


def train(
    context: typer.Context,
    files: options.MoreFiles = None,
    sample: options.Sample = False,
    labels: options.Labels = None,
    model: options.Model = None,
    protocol: options.Protocol = None,
    seed: options.Seed = None,
    scheduler: options.Scheduler = None,
    changes: options.Settings = None,
    metrics: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write the figures here, for DVC.")
    ] = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """One experiment, tracked in MLflow and not promoted."""
    from hearsay.training.readiness import check_train

    how = options.how_to_read(columns, encoding, timezone, day_first)
    settings = launching.given_settings(changes, model=model, protocol=protocol, seed=seed, scheduler=scheduler)
    folder, files, settings = launching.flow_inputs(
        options.working_folder(context, directory), files, sample, settings, check_train
    )
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.train import train as flow

        result = flow(files, folder.root, labels, dict(how), settings)
    if metrics:
        figures.write_for_dvc(result, metrics)
    figures.show(result, as_json, figures.experiment)
    figures.point_to_pages(folder)
