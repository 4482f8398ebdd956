"""`analyse`, `moments` and `verify`."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hearsay.cli import launching, options

if TYPE_CHECKING:
    from hearsay.result import Result


def analyse(
    context: typer.Context,
    files: options.Files,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="DIR", file_okay=False, help="Where to write; by default runs/reports/NAME."
        ),
    ] = None,
    window: options.Window = None,
    detector: options.Detector = None,
    ranker: options.Ranker = None,
    top: options.Top = None,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    scheduler: options.Scheduler = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Write a report of what happened and what to check first."""
    from hearsay.cli.output import progress_bar, say

    folder = options.working_folder(context, directory)
    how = options.how_to_read(columns, encoding, timezone, day_first, since=since, until=until, match=match)
    chosen: dict[str, Any] = {"window": window, "detector": detector, "ranker": ranker, "top": top}
    output = output or folder.runs / "reports" / ("input" if str(files[0]) == "-" else files[0].resolve().stem)
    if scheduler is None:
        from hearsay import api, report

        with progress_bar():
            found = api.analysis_of(files, folder.root, how, evidence, trust, **chosen)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, which clears the drafts away
        result, written = found.result, report.write(found, output)
    else:
        import msgspec

        settings = {f"moments.{name}": value for name, value in chosen.items()} | {"experiment.scheduler": scheduler}
        with launching.flows_recorded(folder):
            from hearsay.flows.analyse import analyse as flow

            written = flow(
                files, folder.root, output, dict(how), settings, [path.resolve() for path in evidence or []], trust
            )
        result = msgspec.json.decode(written[1].read_bytes())
    _show(result, as_json, folder.root, timezone)
    say("\n".join(["", *(f"Wrote {path}" for path in written)]))


def moments(
    context: typer.Context,
    files: options.Files,
    window: options.Window = None,
    detector: options.Detector = None,
    ranker: options.Ranker = None,
    top: options.Top = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Find the moments when something happened, and summarise them."""
    from hearsay import api

    root = options.working_folder(context, directory).root
    how = options.how_to_read(columns, encoding, timezone, day_first, since=since, until=until, match=match)
    result = api.moments(files, window=window, detector=detector, ranker=ranker, top=top, folder=root, **how)
    _show(result, as_json, root, timezone)


def verify(
    context: typer.Context,
    files: options.Files,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Score every thread, and rank the stories to check first."""
    from hearsay import api
    from hearsay.cli.output import progress_bar

    root = options.working_folder(context, directory).root
    how = options.how_to_read(columns, encoding, timezone, day_first, since=since, until=until, match=match)
    with progress_bar():
        result = api.verify(files, evidence=evidence, trust=trust, folder=root, **how)
    _show(result, as_json, root, timezone)


def _show(result: "Result", as_json: bool, root: Path, timezone: str | None) -> None:
    from hearsay import params
    from hearsay.cli.output import print_json
    from hearsay.report.terminal import show
    from hearsay.zones import zone_named

    if as_json:
        print_json(result)
    else:
        show(result, zone_named(timezone or params.load(root).display.timezone))
