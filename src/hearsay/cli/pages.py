"""`ui` and `deploy`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from hearsay.cli import options

if TYPE_CHECKING:
    from hearsay.folder import Folder

MlflowPort = Annotated[int, typer.Option(min=1, max=65535, help="Where MLflow's page listens, on loopback.")]
PrefectPort = Annotated[int, typer.Option(min=1, max=65535, help="Where Prefect's page listens, on loopback.")]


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
    name: Annotated[str, typer.Option(help="The deployments become run/NAME, train/NAME, and so on.")] = "hearsay",
    cron: Annotated[str | None, typer.Option(help="When to start `run`, in UTC, such as '0 3 * * *'.")] = None,
    evidence_cron: Annotated[str | None, typer.Option(help="When to update the evidence's feeds.")] = None,
    monitor_cron: Annotated[str | None, typer.Option(help="When to start `monitor`, such as '0 * * * *'.")] = None,
    mlflow_port: MlflowPort = 5000,
    prefect_port: PrefectPort = 4200,
    directory: options.Directory = None,
) -> None:
    """Offer the flows as Prefect deployments, and carry out their runs here until Ctrl-C."""
    from hearsay.cli.output import say

    folder = options.working_folder(context, directory)
    with _pages(folder, mlflow_port, prefect_port):
        from hearsay.flows.servers.deployments import serve_deployments

        say(f"Start a run from Prefect's page, or with: {_first_command(folder, name, prefect_port)}")
        serve_deployments(folder, name, {"run": cron, "update-evidence": evidence_cron, "monitor": monitor_cron})


def _first_command(folder: "Folder", name: str, prefect_port: int) -> str:
    """One that works as it is printed, where the folder has posts to train on."""
    import shlex
    import sysconfig

    from hearsay import InputError, params
    from hearsay.flows.servers.engine import shared_url
    from hearsay.training.datasets import stored_files

    words = [f"{sysconfig.get_path('scripts')}/prefect", "deployment", "run", f"train/{name}"]
    try:
        stored_files(folder, [], params.load(folder.root).experiment)
    except InputError:
        words += ["-p", 'files=["YOUR-POSTS.csv"]']
    return ("" if shared_url() else f"PREFECT_API_URL=http://127.0.0.1:{prefect_port}/api ") + shlex.join(words)


@contextmanager
def _pages(folder: "Folder", mlflow_port: int, prefect_port: int) -> Iterator[None]:
    import signal

    from hearsay.cli.output import say
    from hearsay.flows.servers.pages import open_pages

    for stop in (signal.SIGTERM, signal.SIGHUP):  # so that the servers are stopped too
        signal.signal(stop, signal.default_int_handler)
    try:
        with open_pages(folder, mlflow_port, prefect_port) as pages:
            say("\n".join([*(f"{name}: {url}" for name, url in pages.items()), "Ctrl-C stops."]))
            yield
    except KeyboardInterrupt:
        say("Stopped.")
