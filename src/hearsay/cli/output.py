"""Results go to standard output, and everything else to standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(result: object) -> None:
    """One line of JSON."""
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
    sys.stdout.buffer.flush()


def say(message: str) -> None:
    """A message may quote a user's file, so it cannot be allowed to drive the terminal."""
    print(CONTROL_CHARACTERS.sub("\ufffd", message), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows a terminal how far the encoder has come, which is most of a long wait."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from hearsay.encoders.encoder import PROGRESS

    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading the posts", total=None)

        def advance(done: int, total: int) -> None:
            bar.update(
                task, description="Encoding texts" if done < total else "Finding stories", completed=done, total=total
            )

        token = PROGRESS.set(advance)
        try:
            yield
        finally:
            PROGRESS.reset(token)
