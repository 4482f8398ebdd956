"""`watch`."""

from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import options


def watch(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A growing file of JSON lines or CSV, or - for standard input.")] = Path(
        "-"
    ),
    window: options.Window = None,
    detector: options.Detector = None,
    ranker: options.Ranker = None,
    top: options.Top = None,
    lateness: Annotated[str | None, typer.Option(help="How long a window waits for late posts, if not 1m.")] = None,
    state: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Keep the state here, and resume from it.")
    ] = None,
    verify: Annotated[bool, typer.Option("--verify", help="Add the stories and their priorities.")] = False,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
    _: Annotated[bool, typer.Option("--json", hidden=True)] = True,  # as the other commands take it
    directory: options.Directory = None,
) -> None:
    """Follow a stream, and print each moment as a line of JSON when its window closes."""
    import signal
    from contextlib import nullcontext

    from hearsay import params as settings
    from hearsay.cli.output import print_json, say
    from hearsay.live.state_file import locked
    from hearsay.live.watcher import Watcher

    folder = options.working_folder(context, directory)
    chosen = {"moments.window": window, "moments.detector": detector, "moments.ranker": ranker, "moments.top": top}
    params = settings.load(folder.root, {**chosen, "live.lateness": lateness})
    how = options.read_options(columns, encoding, timezone, day_first)
    champion = checker = None
    if verify or evidence or trust:
        from hearsay.evidence.checker import Checker
        from hearsay.scoring.champion import load_champion

        champion = load_champion(folder, params)
        checker = Checker.open(folder, params, champion.encoder, evidence or [], how).trusting(trust or [])
        for problem in checker.problems():
            say(problem)
    with locked(state) if state else nullcontext() as state_file:
        watcher = Watcher(params, how, print_json, say, state_file, champion, checker)
        for ending in signal.SIGINT, signal.SIGTERM:
            signal.signal(ending, lambda *_: watcher.stop())
        watcher.watch(file)
