"""Files as sources: one that grows, and a finished export that is replayed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any

import msgspec

from hearsay.errors import InputError
from hearsay.sources import Batch, read, read_objects
from hearsay.sources.collectors.selecting import batch_of
from hearsay.sources.collectors.source import Run, Source, Spelling
from hearsay.sources.following.files import Cursor, GrowingFile
from hearsay.sources.limits import MEGABYTE

LOOK_SECONDS = 0.5
REPLAY_SPEED = 60
REPLAY_POSTS = 2_000  # in one batch
LONGEST_SILENCE = 3  # seconds of a replay


def growing(spelling: Spelling) -> Source:
    if spelling.options:
        raise InputError(f"A file that grows has no options. To replay it, write replay:{spelling.subject}.")
    path = _existing(spelling.subject)
    if not path.is_file():
        raise InputError(f"{path} is not a file, so it cannot be followed. To replay it, write replay:{path}.")
    return Source(spelling.name(str(path)), partial(_follow, path))


def replay(spelling: Spelling) -> Source:
    spelling.allow("speed")
    speed = spelling.options.get("speed", str(REPLAY_SPEED)).removesuffix("x")
    if not re.fullmatch(r"\d{1,12}(\.\d+)?", speed) or not float(speed):
        raise InputError(f"speed={speed} is not a speed. Write speed=60 to replay an hour in a minute.")
    path = _existing(spelling.subject)
    return Source(spelling.name(str(path)), partial(_replay, path, float(speed)))


def _existing(name: str) -> Path:
    path = Path(name).expanduser().absolute()
    if not name or not path.exists():
        raise InputError(
            f"There is no file {name.partition('?')[0]!r}. Name a file, a feed's address, bluesky:WORDS, "
            "mastodon:SERVER/tags/TAG or replay:FILE."
        )
    return path


def _follow(path: Path, cursor: Any, run: Run) -> Iterator[Batch]:
    with closing(GrowingFile(path, msgspec.convert(cursor or {}, Cursor), run.options.columns, run.say)) as file:
        for looks in count():
            if (piece := file.read(MEGABYTE)) or not looks:  # an empty first batch shows that the source is live
                batch = _telling_faults(piece.read(run.options), run) if piece else read_objects([])
                yield replace(batch, cursor=msgspec.json.decode(msgspec.json.encode(file.cursor)))
            else:
                run.wait(LOOK_SECONDS)


def _telling_faults(batch: Batch, run: Run) -> Batch:
    if faults := [problem for problem in batch.tally["problems"] if problem["line"] is not None]:
        others = ", like others after it" if len(faults) > 1 else ""
        run.say(f"Line {faults[0]['line']:,} was left out{others}: {faults[0]['reason']}.")
    return batch


def _replay(path: Path, speed: float, cursor: Any, run: Run) -> Iterator[Batch]:
    """The posts keep their times. The cursor is the number that have been given."""
    posts = _telling_faults(read(path, run.options), run).posts.sort("time", "id", "event")
    times, given = posts["time"].dt.epoch("s"), cursor or 0
    clock, looked = float("-inf"), monotonic()
    while given < len(posts):
        clock, looked = clock + (monotonic() - looked) * speed, monotonic()
        if times[given] - clock > LONGEST_SILENCE * speed:
            clock = times[given]
        if due := min(bisect_right(times, clock, given) - given, REPLAY_POSTS):
            given += due
            yield batch_of(posts.slice(given - due, due), given)
        if due < REPLAY_POSTS and given < len(posts):
            run.wait(LOOK_SECONDS)
