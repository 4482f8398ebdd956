"""`lookup`, and `evidence add`, `list`, `remove` and `update`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hearsay.cli import options
from hearsay.errors import HearsayError, InputError

if TYPE_CHECKING:
    from hearsay.evidence.updating import Outcome
    from hearsay.folder import Folder

evidence = typer.Typer(
    help="Keep the fact-checks and statements in the working folder's evidence/.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


def lookup(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="A claim, or a post that makes one.")],
    event: Annotated[str | None, typer.Option(help="Also use the evidence that is for this event alone.")] = None,
    files: options.Evidence = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    as_json: options.Json = False,
    directory: options.Directory = None,
) -> None:
    """Say whether a claim has been checked."""
    from hearsay import api
    from hearsay.cli.output import print_json
    from hearsay.report.terminal import show_lookup

    root = options.working_folder(context, directory).root
    how = options.how_to_read(None, encoding, timezone, day_first)
    (print_json if as_json else show_lookup)(api.lookup(text, event=event, evidence=files, folder=root, **how))


@evidence.command()
def add(
    context: typer.Context,
    origins: Annotated[
        list[str] | None, typer.Argument(metavar="FILE|URL...", help="Files, or feeds' addresses.")
    ] = None,
    search: Annotated[str | None, typer.Option(help="Save a search of Google's Fact Check Tools API.")] = None,
    site: Annotated[str | None, typer.Option(help="Search one publisher's site, such as fullfact.org.")] = None,
    language: Annotated[str | None, typer.Option(help="Search in one language, such as es.")] = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    directory: options.Directory = None,
) -> None:
    """Copy a file in, or fetch an address and remember it for `update`."""
    from hearsay import params
    from hearsay.evidence import updating

    origins = [*(origins or []), *([updating.search_address(search, language, site)] if search or site else [])]
    if not origins:
        raise InputError("Name a file or an address to add, or give --search.")
    folder = options.working_folder(context, directory)
    how = options.read_options(None, encoding, timezone, day_first)
    for origin in origins:
        _say_outcome(updating.add(folder, origin, params.load(folder.root).evidence, how))
    _index(folder)


@evidence.command("list")
def list_files(context: typer.Context, as_json: options.Json = False, directory: options.Directory = None) -> None:
    """Show what is kept, and where it came from."""
    from hearsay.cli.output import print_json
    from hearsay.evidence.updating import contents
    from hearsay.report.terminal import show_evidence

    (print_json if as_json else show_evidence)({"files": contents(options.working_folder(context, directory))})


@evidence.command()
def remove(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="A name from `list`, or what was added.")],
    directory: options.Directory = None,
) -> None:
    """Delete a file from evidence/, and stop following its feed."""
    from hearsay.cli.output import say
    from hearsay.evidence import store

    for name in names:
        say(f"Removed {store.remove(options.working_folder(context, directory), name)}")


@evidence.command()
def update(context: typer.Context, directory: options.Directory = None) -> None:
    """Fetch the feeds and saved searches again."""
    from hearsay import params
    from hearsay.cli.output import say
    from hearsay.evidence import updating

    folder = options.working_folder(context, directory)
    outcomes = [_say_outcome(outcome) for outcome in updating.update(folder, params.load(folder.root).evidence)]
    if not outcomes:
        say("There is no feed or search to update. Add one with `hearsay evidence add`.")
    _index(folder)
    if failed := sum(outcome.error is not None for outcome in outcomes):
        raise HearsayError(f"{failed} of {len(outcomes)} could not be updated. What they had is kept.")


def _say_outcome(outcome: "Outcome") -> "Outcome":
    from hearsay.cli.output import say

    for line in outcome.lines():
        say(line)
    return outcome


def _index(folder: "Folder") -> None:
    from hearsay import params
    from hearsay.evidence.library import index_folder

    index_folder(folder, params.load(folder.root))
