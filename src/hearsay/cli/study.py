"""`study`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from hearsay.cli import launching, options


def study(
    context: typer.Context,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to train with.")] = 5,
    scheduler: options.Scheduler = None,
    changes: options.Settings = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """The default model over seeds, with less to go on, and on raw streams. Run it again to resume."""
    from hearsay import params
    from hearsay.training.study.results import check_study

    folder = options.working_folder(context, directory)
    settings = launching.given_settings(changes, scheduler=scheduler)
    # Mistakes are refused before Prefect starts.
    params.load(folder.root, settings)
    check_study(folder)
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.study import study as flow

        result = flow(folder.root, seeds, settings)
    figures.show(result, as_json, _tables)
    figures.point_to_pages(folder)


def _tables(result: dict[str, Any]) -> Iterator[str]:
    yield result["markdown"]
    if result["card"]:
        yield f"These tables are now in {result['card']}"
