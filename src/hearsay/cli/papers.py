"""`tune` and `reproduce`."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from hearsay.cli import launching, options


def tune(
    context: typer.Context,
    files: options.MoreFiles = None,
    sample: options.Sample = False,
    model: Annotated[str, typer.Option(help="branchlstm, mtl2-stance, mtl2-detection or mtl3.")] = "mtl3",
    protocol: options.Protocol = None,
    event: Annotated[str | None, typer.Option(help="The event that scores the trials, if not charliehebdo.")] = None,
    trials: Annotated[int | None, typer.Option(min=1, help="How many to try, if not the paper's 30.")] = None,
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
    """Search for a network's sizes as Kochkina et al. do. After a kill, run it again to resume."""
    from hearsay.papers.kochkina.trials import check_tune

    how = options.how_to_read(columns, encoding, timezone, day_first)
    settings = launching.given_settings(changes, model=model, protocol=protocol, seed=seed, scheduler=scheduler)
    settings.setdefault("reproduction.trials", trials)
    folder = options.working_folder(context, directory)
    folder, files, settings = launching.flow_inputs(folder, files, sample, settings, check_tune)
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.tune import tune as flow

        result = flow(files, folder.root, event, dict(how), settings)
    figures.show(result, as_json, figures.experiment, _best_trial)
    figures.point_to_pages(folder)


def reproduce(
    context: typer.Context,
    paper: Annotated[
        str | None, typer.Option(help="han (moments and summaries) or kochkina (verification). By default both.")
    ] = None,
    protocols: Annotated[
        list[str] | None, typer.Option("--protocol", help="Only this of rumoureval, pheme-5 and pheme-9. Repeatable.")
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", help="Only this of Kochkina's models. Repeatable.")
    ] = None,
    seeds: Annotated[int | None, typer.Option(min=1, help="Seeds for each model, if not 3.")] = None,
    scheduler: options.Scheduler = None,
    changes: options.Settings = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """The papers' tables, beside the figures that they print. After a kill, run it again to resume."""
    from hearsay import params
    from hearsay.papers.tables import reproduction

    folder = options.working_folder(context, directory)
    settings = launching.given_settings(changes, scheduler=scheduler)
    settings.setdefault("reproduction.seeds", seeds)
    # Mistakes are refused before Prefect starts.
    params.load(folder.root, settings)
    reproduction.chosen(protocols or [], models or [])
    reproduction.check_reproduce(folder, paper)
    with launching.flows_recorded(folder):
        from hearsay.cli import figures
        from hearsay.flows.reproduce import reproduce as flow

        result = flow(folder.root, paper, protocols, models, settings)
    figures.show(result, as_json, _tables)
    figures.point_to_pages(folder)


def _best_trial(result: dict[str, Any]) -> Iterator[str]:
    from hearsay.training.markdown import figure

    best, others = result["best"], result["metrics_without_tuning_event"]
    if "veracity_macro_f1" in others:
        yield (
            f"\nThe sizes were chosen on {result['tuned_on']}. "
            f"Without that event, veracity's macro-F1 is {figure(others, 'veracity_macro_f1')}."
        )
    yield f"\nThe best of {len(result['trials'])} trials is number {best['number']}, at {best['objective']:.4f}."
    yield "To keep its sizes, write them in params.yaml:\n"
    yield "paper:\n  sizes: {" + ", ".join(f"{name}: {value}" for name, value in best["sizes"].items()) + "}"


def _tables(result: dict[str, Any]) -> Iterator[str]:
    yield from (part["markdown"] for part in result.values())
    if "verification" in result:
        yield f"Kochkina's tables and figure are in {result['verification']['folder']}"
