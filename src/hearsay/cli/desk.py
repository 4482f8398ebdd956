"""`hearsay desk`."""

from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import options
from hearsay.errors import InputError


def desk(
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="A file that grows, replay:FILE, or any source of `hearsay collect`. Or `backup [FILE]`, to copy the "
            "store while a desk runs on it.",
        ),
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Replay the bundled fictional posts, working in runs/sample-desk.")
    ] = False,
    host: options.Host = "127.0.0.1",
    port: options.Port = 3100,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    directory: options.Directory = None,
) -> None:
    """Work a live event in a browser: stories, decisions, alerts and the situation report."""
    from datetime import UTC, datetime

    from hearsay import params as settings
    from hearsay.cli.output import say
    from hearsay.desk.store.database import FILE, back_up
    from hearsay.folder import Folder

    folder, sources = options.working_folder(context, directory), sources or []
    params = settings.load(folder.root, {"display.timezone": timezone})
    if sample:
        folder = Folder(folder.runs / "sample-desk")
    if sources[:1] == ["backup"]:
        if len(sources) > 2:
            raise InputError("Name one file for the backup.")
        copy = Path(sources[1]) if sources[1:] else Path()
        copy = copy / f"desk-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite" if copy.is_dir() else copy
        back_up(folder.root / FILE, copy)
        return say(f"Copied the store to {copy}.")

    from hearsay.desk.launch import launch, sample_source

    if sample and sources:
        raise InputError("--sample replays the fictional posts alone. Leave out the other sources.")
    how = options.read_options(columns, encoding, timezone, day_first)
    launch(
        folder,
        params,
        [sample_source(folder)] if sample else sources,
        how,
        evidence or [],
        trust or [],
        host,
        port,
        say,
    )
