"""`convert` and `fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import options
from hearsay.errors import HearsayError, InputError

LISTED_FILES = 20


def convert(
    files: options.Files,
    output: Annotated[Path, typer.Option("-o", "--output", dir_okay=False, help="A .jsonl, .parquet or .csv file.")],
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    since: options.Since = None,
    until: options.Until = None,
    match: options.Match = None,
    as_json: options.Json = False,
) -> None:
    """Write any input as the posts table, and show how it was read."""
    from hearsay.cli.output import print_json, say
    from hearsay.report import terminal
    from hearsay.sources import ReadOptions, read, write_posts
    from hearsay.sources.tables.columns import listed
    from hearsay.sources.writing import check_suffix

    check_suffix(output)
    if output.exists() and any(file.exists() and file.samefile(output) for file in files):
        raise InputError(
            f"{output} is also an input, and converting it would lose its other fields. Choose a new name."
        )
    how = options.how_to_read(columns, encoding, timezone, day_first, since=since, until=until, match=match)
    reading = read(files, ReadOptions(**how))
    write_posts(reading.posts, output)
    if as_json:
        print_json(
            {"input": reading.tally, "formats": reading.formats, "ignored": reading.ignored, "output": str(output)}
        )
        return
    for file, formats in list(reading.formats.items())[:LISTED_FILES]:
        say(f"{file}: {'; '.join(formats)}")
        if file in reading.ignored:
            say(f"  Ignored: {listed(reading.ignored[file])}")
    terminal.show({"input": reading.tally})
    embedded = reading.posts["context"].sum()
    say(f"Wrote {output}." + (f" Context posts, which came only inside others: {embedded:,}." if embedded else ""))


def fetch(
    context: typer.Context,
    source_dir: Annotated[
        Path | None, typer.Option("--from", metavar="DIR", help="Take the publishers' files from this folder.")
    ] = None,
    directory: options.Directory = None,
    as_json: options.Json = False,
) -> None:
    """Download PHEME, RumourEval 2017 and CrisisLex, and write them to data/."""
    from rich.console import Console
    from rich.progress import Progress

    from hearsay.cli.output import print_json, say
    from hearsay.sources.datasets import fetch as data_sets

    folder = options.working_folder(context, directory)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def show(doing: str, done: int, total: int | None) -> None:
            bar.update(task, description=doing, completed=done, total=total)

        fetched = data_sets.fetch(folder, source_dir, show)
    for name, counts in fetched.written.items():
        say(f"Wrote {folder.data / name}.jsonl: " + ", ".join(f"{count:,} {what}" for what, count in counts.items()))
    reasons = [f"{name} was not written. {why}" for name, why in (fetched.failed | fetched.absent).items()]
    if fetched.failed or not fetched.written:
        raise (HearsayError if source_dir is None else InputError)("\n".join(reasons))
    for reason in reasons:
        say(reason)
    if as_json:
        print_json({"data": str(folder.data), "written": fetched.written})
