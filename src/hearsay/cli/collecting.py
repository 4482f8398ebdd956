"""`collect`."""

import signal
import time
from pathlib import Path
from typing import Annotated

import typer

from hearsay.cli import options
from hearsay.errors import HearsayError, InputError

PROGRESS_SECONDS = 60


def collect(
    sources: Annotated[
        list[str],
        typer.Argument(help="bluesky:WORDS, mastodon:SERVER/tags/TAG, a feed's address, a file, or replay:FILE."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", dir_okay=False, help="The .jsonl file to add to.")],
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    timezone: options.Timezone = None,
    day_first: options.DayFirst = None,
) -> None:
    """Collect posts into a file until stopped. Run again, it goes on where it was."""
    from hearsay.cli.output import say
    from hearsay.sources.collectors import Collection
    from hearsay.sources.collectors.appending import appending

    if output.suffix.lower() not in (".jsonl", ".ndjson"):
        raise InputError(f"{output} cannot be added to as posts come. End its name in .jsonl.")
    collection = Collection(sources, options.read_options(columns, encoding, timezone, day_first), say)
    for kind, _, path in (health.name.partition(":") for health in collection.health()):
        if kind in ("file", "replay") and output.exists() and output.samefile(path):
            raise InputError(f"{output} is also a source, so it would grow for ever. Choose a new name.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    written, last_progress = 0, time.monotonic()
    with appending(output) as file:
        say(f"{'Going on with' if file.cursors else 'Collecting into'} {output}. Press Ctrl-C to stop.")
        try:
            collection.start(file.cursors, file.held())
            while not collection.ended:
                if taken := collection.take(0.25):
                    file.append(*taken)
                    written += taken[1].tally["kept"]
                if time.monotonic() - last_progress >= PROGRESS_SECONDS:
                    last_progress = time.monotonic()
                    say("\n".join(f"{one.name}: {one.state}, posts: {one.posts:,}" for one in collection.health()))
        except KeyboardInterrupt:
            file.finish()
        finally:
            collection.stop()
    say(f"Posts added to {output}: {written:,}.")
    if failed := [health.name for health in collection.health() if health.state == "failed"]:
        raise HearsayError(f"Nothing could be collected from {', '.join(failed)}. The cause is given above.")
