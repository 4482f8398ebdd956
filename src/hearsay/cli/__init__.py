"""The command line. A command imports what it needs when it runs, so that the others start fast."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import options
from hearsay.cli.evidence import evidence
from hearsay.errors import HearsayError

# Each module's commands, in the order of `--help`.
COMMANDS = {
    "analysing": ["analyse", "moments", "verify"],
    "evidence": ["lookup"],
    "desk": ["desk"],
    "watching": ["watch"],
    "collecting": ["collect"],
    "reading": ["convert", "fetch"],
    "serving": ["serve"],
    "training": ["run", "train"],
    "reviewing": ["evaluate", "monitor", "compare", "promote"],
    "pages": ["ui", "deploy"],
    "papers": ["tune", "reproduce"],
    "study": ["study"],
}

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("hearsay", version("hearsay"))
        raise typer.Exit


@app.callback()
def hearsay(
    context: typer.Context,
    directory: options.Directory = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the moments that matter in a stream of posts, and which rumours to check first."""
    context.obj = directory or Path()


for _module, _names in COMMANDS.items():
    for _name in _names:
        app.command()(getattr(import_module(f"hearsay.cli.{_module}"), _name))
app.add_typer(evidence, name="evidence")


def main() -> None:
    # The collector would spend a second walking the objects of MLflow and Prefect, as they load and at exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="hearsay")
    except (HearsayError, OSError) as error:
        from hearsay.cli.output import say

        say(f"hearsay: {error}")
        (os._exit if getattr(error, "abrupt", False) else sys.exit)(getattr(error, "exit_status", 1))
