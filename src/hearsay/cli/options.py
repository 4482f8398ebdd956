"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from hearsay.errors import InputError

if TYPE_CHECKING:
    from hearsay.api import HowToRead
    from hearsay.folder import Folder
    from hearsay.sources import ReadOptions

Files = Annotated[list[Path], typer.Argument(help="Files or folders of posts, or - for standard input.")]
Directory = Annotated[
    Path | None,
    typer.Option(
        "-C", metavar="DIR", file_okay=False, help="The working folder, with params.yaml, data/, models/ and runs/."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]

Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="NAME=HEADER", help="Name a column, as in text=Message.")
]
Encoding = Annotated[str | None, typer.Option(help="The files' encoding, if not UTF-8, such as utf-16 or cp1252.")]
Timezone = Annotated[str | None, typer.Option(help="The zone of times that name none and of those shown, if not UTC.")]
DayFirst = Annotated[
    bool | None, typer.Option("--day-first/--month-first", show_default=False, help="How to read 03/04/2026.")
]
Since = Annotated[str | None, typer.Option(metavar="TIME", help="Leave out earlier posts, as in '2026-03-14 09:30'.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Leave out the posts from this time on.")]
Match = Annotated[
    str | None,
    typer.Option(metavar="WORDS", help="Keep the posts with all these words, and reactions to them. A comma is 'or'."),
]

Evidence = Annotated[
    list[Path] | None,
    typer.Option("--evidence", metavar="FILE", help="Fact-checks or statements, beside those in evidence/."),
]
Trust = Annotated[
    list[str] | None, typer.Option(metavar="ACCOUNT", help="A handle or an id whose posts count as statements.")
]

Host = Annotated[str, typer.Option(help="The address to listen on. Beyond loopback, set HEARSAY_TOKEN.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]

Window = Annotated[str | None, typer.Option(help="The length of a window, such as 30s, 5m or 6h.")]
Detector = Annotated[str | None, typer.Option(help="adaptive (the default), han, hsieh, zubiaga or every.")]
Ranker = Annotated[str | None, typer.Option(help="salient (the default) or textrank.")]
Top = Annotated[int | None, typer.Option(help="Lines in a summary.")]

MoreFiles = Annotated[list[Path] | None, typer.Argument(help="Posts to use beside the fetched data set in data/.")]
Model = Annotated[str | None, typer.Option(help="stories (the default), or one of the paper's, such as mtl3.")]
Protocol = Annotated[str | None, typer.Option(help="events (leave one out), later, pheme-5, pheme-9 or rumoureval.")]
Seed = Annotated[int | None, typer.Option(help="The seed of training.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to fan out on.")]
Labels = Annotated[
    Path | None, typer.Option(metavar="CSV", exists=True, dir_okay=False, help="A report's stories.csv, filled in.")
]
Sample = Annotated[bool, typer.Option("--sample", help="Use the bundled fictional posts, working in runs/sample.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", "-S", metavar="NAME=VALUE", help="Change a setting of params.yaml.")
]


def working_folder(context: typer.Context, directory: Path | None) -> "Folder":
    """`-C` may come before or after the command's name. Other paths stay relative to the current folder."""
    from hearsay.folder import Folder

    return Folder((directory or context.obj).resolve())


def how_to_read(
    columns: list[str] | None, encoding: str | None, timezone: str | None, day_first: bool | None, **chosen: str | None
) -> "HowToRead":
    """The reading options that were given, as the Python functions take them."""
    named = {}
    for pair in columns or []:
        name, equals, header = pair.partition("=")
        if not equals:
            raise InputError(f"--column {pair} names no header. Write it as NAME=HEADER, as in text=Message.")
        named[name.strip()] = header
    given = {"columns": named, "encoding": encoding, "timezone": timezone, "day_first": day_first, **chosen}
    return cast("HowToRead", {name: value for name, value in given.items() if value is not None})


def read_options(
    columns: list[str] | None, encoding: str | None, timezone: str | None, day_first: bool | None
) -> "ReadOptions":
    from hearsay.sources import ReadOptions

    return ReadOptions(**how_to_read(columns, encoding, timezone, day_first))
