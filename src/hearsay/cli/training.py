"""`run`, `train`, `evaluate`, `compare`, `promote`, `ui` and `deploy`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hearsay.cli import options
from hearsay.errors import InputError

if TYPE_CHECKING:
    from hearsay.folder import Folder
    from hearsay.params import Params

MoreFiles = Annotated[list[Path] | None, typer.Argument(help="Posts to use beside the fetched data set in data/.")]
Model = Annotated[str | None, typer.Option(help="stories (the default), or one of the paper's, such as mtl3.")]
Protocol = Annotated[str | None, typer.Option(help="events (leave one out), pheme-5, pheme-9 or rumoureval.")]
Seed = Annotated[int | None, typer.Option(help="The seed of training.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to fan out on.")]
Labels = Annotated[
    Path | None, typer.Option(metavar="CSV", exists=True, dir_okay=False, help="A report's stories.csv, filled in.")
]
Sample = Annotated[bool, typer.Option("--sample", help="Use the bundled fictional posts, working in runs/sample.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", "-S", metavar="NAME=VALUE", help="Change a setting of params.yaml.")
]
Run = Annotated[str, typer.Argument(help="An MLflow run: its id, the start of its id, or its name.")]
MlflowPort = Annotated[int, typer.Option(min=1, max=65535, help="Where MLflow's page listens, on loopback.")]
PrefectPort = Annotated[int, typer.Option(min=1, max=65535, help="Where Prefect's page listens, on loopback.")]


def run(
    context: typer.Context,
    files: MoreFiles = None,
    sample: Sample = False,
    labels: Labels = None,
    model: Model = None,
    protocol: Protocol = None,
    seed: Seed = None,
    scheduler: Scheduler = None,
    changes: Settings = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """The whole flow: ingest, validate, train, promote if better, analyse and report."""
    from hearsay.training.readiness import check_run

    settings = given_settings(changes, model=model, protocol=protocol, seed=seed, scheduler=scheduler)
    folder, files, settings = flow_inputs(
        options.working_folder(context, directory), files, sample, settings, check_run
    )
    with flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.run import run as flow

        how = options.how_to_read(columns, encoding, timezone, day_first)
        result = flow(files, folder.root, labels, dict(how), settings)
    figures.show(result, as_json, figures.experiment, figures.release)
    figures.point_to_pages(folder)


def train(
    context: typer.Context,
    files: MoreFiles = None,
    sample: Sample = False,
    labels: Labels = None,
    model: Model = None,
    protocol: Protocol = None,
    seed: Seed = None,
    scheduler: Scheduler = None,
    changes: Settings = None,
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

    settings = given_settings(changes, model=model, protocol=protocol, seed=seed, scheduler=scheduler)
    folder, files, settings = flow_inputs(
        options.working_folder(context, directory), files, sample, settings, check_train
    )
    with flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.train import train as flow

        how = options.how_to_read(columns, encoding, timezone, day_first)
        result = flow(files, folder.root, labels, dict(how), settings)
    if metrics:
        figures.write_for_dvc(result, metrics)
    figures.show(result, as_json, figures.experiment)
    figures.point_to_pages(folder)


def evaluate(
    context: typer.Context,
    files: options.Files,
    labels: Labels = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Score the champion on labelled posts, without training."""
    from hearsay import params
    from hearsay.cli import figures
    from hearsay.training.datasets import read_labelled
    from hearsay.training.review import evaluate_champion

    folder = options.working_folder(context, directory)
    posts, tally = read_labelled(files, options.how_to_read(columns, encoding, timezone, day_first), labels)
    result = {"input": tally, **evaluate_champion(folder, posts, params.load(folder.root))}
    figures.show(result, as_json, figures.experiment, figures.overlap)


def compare(
    context: typer.Context, first: Run, second: Run, as_json: options.Json = False, directory: options.Directory = None
) -> None:
    """Whether the second run is really better than the first, and what differs between them."""
    from hearsay.cli import figures
    from hearsay.training.review import compare_runs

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
    from hearsay.training.promotion import promote_by_hand

    folder = options.working_folder(context, directory)
    figures.show(promote_by_hand(folder, run, reason, params.load(folder.root)), as_json, figures.promotion)


def ui(
    context: typer.Context,
    mlflow_port: MlflowPort = 5000,
    prefect_port: PrefectPort = 4200,
    directory: options.Directory = None,
) -> None:
    """Serve MLflow's and Prefect's pages for this folder's runs, until Ctrl-C."""
    import signal

    with _pages(options.working_folder(context, directory), mlflow_port, prefect_port):
        signal.pause()


def deploy(
    context: typer.Context,
    name: Annotated[
        str, typer.Option(help="The deployments become run/NAME, train/NAME and analyse/NAME.")
    ] = "hearsay",
    cron: Annotated[str | None, typer.Option(help="When to start `run`, in UTC, such as '0 3 * * *'.")] = None,
    mlflow_port: MlflowPort = 5000,
    prefect_port: PrefectPort = 4200,
    directory: options.Directory = None,
) -> None:
    """Offer the flows as Prefect deployments, and carry out their runs here until Ctrl-C."""
    from hearsay.cli.output import say

    folder = options.working_folder(context, directory)
    with _pages(folder, mlflow_port, prefect_port):
        from hearsay.flows.deployments import serve_deployments
        from hearsay.flows.engine import shared_url

        server = "" if shared_url() else f"PREFECT_API_URL=http://127.0.0.1:{prefect_port}/api "
        say(f"Start a run from Prefect's page, or with: {server}prefect deployment run train/{name}")
        serve_deployments(folder, name, cron)


@contextmanager
def flows_recorded(folder: "Folder") -> Iterator[None]:
    """Import and call a flow in this block. Its progress goes to standard error, and its record to Prefect."""
    import logging
    import os

    from hearsay.cli.output import say
    from hearsay.flows.engine import prefect_api

    class Progress(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(record.getMessage())

    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")  # or TensorFlow reports the lack of a GPU as an error
    logging.raiseExceptions = False  # or Prefect reports each line of log that a server which is down did not take
    with prefect_api(folder):
        from hearsay.flows.tasks import log

        log.addHandler(progress := Progress())
        try:
            yield
        finally:
            log.removeHandler(progress)


@contextmanager
def _pages(folder: "Folder", mlflow_port: int, prefect_port: int) -> Iterator[None]:
    import signal

    from hearsay.cli.output import say
    from hearsay.flows.pages import open_pages

    for stop in (signal.SIGTERM, signal.SIGHUP):  # so that the servers are stopped too
        signal.signal(stop, signal.default_int_handler)
    try:
        with open_pages(folder, mlflow_port, prefect_port) as pages:
            say("\n".join([*(f"{name}: {url}" for name, url in pages.items()), "Ctrl-C stops."]))
            yield
    except KeyboardInterrupt:
        say("Stopped.")


def given_settings(changes: list[str] | None, **experiment: object) -> dict[str, Any]:
    import yaml

    settings = {}
    for change in changes or []:
        name, _, value = change.partition("=")
        with suppress(yaml.YAMLError):
            settings[name] = yaml.safe_load(value)
        if settings.get(name) is None:
            raise InputError(f"--set {change} gives no value. Write NAME=VALUE, or for null, edit params.yaml.")
    return settings | {f"experiment.{name}": value for name, value in experiment.items() if value is not None}


def flow_inputs(
    folder: "Folder",
    files: list[Path] | None,
    sample: bool,
    settings: dict[str, Any],
    check: Callable[["Params"], None],
) -> tuple["Folder", list[Path], dict[str, Any]]:
    """A flow's working folder, files and settings. What is plainly wrong is refused before Prefect starts."""
    import msgspec

    from hearsay import params, readers
    from hearsay.folder import Folder
    from hearsay.sample import posts
    from hearsay.training.datasets import training_files

    if sample:
        if files:
            raise InputError("--sample takes no files. Give one or the other.")
        outer, folder = params.load(folder.root), Folder(folder.runs / "sample")
        if not (folder.root / "params.yaml").exists():
            settings = msgspec.to_builtins(outer) | settings
        readers.write_posts(posts(), folder.root / "sample.jsonl")
        files = [folder.root / "sample.jsonl"]
    loaded = params.load(folder.root, settings)
    check(loaded)
    training_files(folder, files or [], loaded.experiment.protocol)
    return folder, files or [], settings
