"""`hearsay watch`: lines in, moments out, and a state file from which a killed process goes on."""

import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from hearsay.durations import spell
from hearsay.errors import InputError
from hearsay.folder import FORMAT, remove_drafts, write_atomically
from hearsay.live.lines import CONVERT, GrowingFile, Lines, Pipe, Place
from hearsay.live.state import History, restore
from hearsay.live.stream import Stream
from hearsay.params import Params
from hearsay.result import Moment
from hearsay.sources import Reading, ReadOptions, read_lines
from hearsay.sources.limits import MEGABYTE
from hearsay.sources.streams import STANDARD_INPUT

if TYPE_CHECKING:
    from hearsay.scoring.champion import Champion

PIECE_BYTES = 4 * MEGABYTE
BYTES_PER_POST = 1_000  # with --verify, a piece is kept well within the history
SAVING_SHARE = 0.2  # of the time, at most
LISTED_PROBLEMS = 20
SECONDS_BETWEEN_WARNINGS = 60


class Saved(Struct, forbid_unknown_fields=True):
    format: int
    stream: dict[str, Any]
    place: Place
    history: History


class Watcher:
    """A moment is printed before the state that includes it is saved, so it may be printed twice but is never lost."""

    def __init__(
        self,
        params: Params,
        options: ReadOptions,
        emit: Callable[[object], None],
        say: Callable[[str], None],
        state_file: Path | None = None,
        champion: "Champion | None" = None,
    ) -> None:
        self._options, self._emit, self._say, self._state_file = options, emit, say, state_file
        saved = _load(state_file) if state_file and state_file.exists() else None
        self._resumed = saved is not None
        self._stream = Stream(params, saved and saved.stream)
        self._place = saved.place if saved else Place()
        self._history = saved.history if saved else History()
        self._stories, self._piece_bytes = None, PIECE_BYTES
        if champion:
            from hearsay.live.stories import Stories

            self._stories = Stories(champion, params, self._history)
            self._piece_bytes = min(PIECE_BYTES // 8, params.live.history * BYTES_PER_POST // 20)
        self._tally: Counter[str] = Counter()
        self._notes: set[str] = set()
        self._stopped, self._unsaved = False, True
        self._next_save = self._next_warning = 0.0
        self._late_told = self._closed_told = 0

    def stop(self) -> None:
        """Safe to call from a signal handler: the piece in hand is finished first."""
        self._stopped = True

    def watch(self, path: Path) -> None:
        """A pipe is read to its end, and a file until `stop`."""
        if path == STANDARD_INPUT:
            self._follow(Pipe(sys.stdin.fileno()))
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb", buffering=0) as pipe:
                self._follow(Pipe(pipe.fileno()))
        elif path.is_file():
            while not self._stopped:
                with path.open("rb", buffering=0) as file:
                    self._follow(GrowingFile(path, file, self._place))
                if not self._stopped:
                    self._place = Place()
        else:
            raise InputError(f"{path} is not a file. Name the file that the collector writes, or - for standard input.")
        self._end()

    def _follow(self, source: Pipe | GrowingFile) -> None:
        lines = Lines(source, self._options.columns, source.start if isinstance(source, GrowingFile) else Place())
        self._save()  # a state that cannot be written is found out before any post is taken
        while not self._stopped and (piece := lines.read(self._piece_bytes)) is not None:
            if piece:
                reading = read_lines(piece, self._options, lines.header)
                self._count(reading, lines.line - piece.count(b"\n") - bool(lines.header))
                if self._stories:
                    self._stories.add(reading.posts, reading.deleted)
                self._print(self._stream.push(reading.posts, time.time(), reading.deleted))
                if isinstance(source, GrowingFile):
                    self._place = Place(lines.offset, source.opening(lines.offset), lines.line, lines.header)
                self._unsaved = True
            else:
                self._print(self._stream.tick(time.time()))
            self._warn_of_late_posts()
            if time.monotonic() >= self._next_save:
                self._save()

    def _end(self) -> None:
        """The open windows are printed as they stand. In the state they stay open, since more posts may follow."""
        if not (self._tally["kept"] or self._resumed or self._stopped):
            raise InputError(f"The input has no posts, each with a time. {CONVERT}")
        self._save()
        if not (self._stopped and self._state_file):
            self._print(self._stream.finish(), last=True)
        tally, late, repeated = self._tally, self._stream.late, self._stream.duplicates
        self._say(
            f"Read {tally['read']:,}: {tally['kept'] - repeated - late:,} kept, "
            f"{tally['duplicates'] + repeated:,} duplicates, {late:,} late, {tally['rejected']:,} rejected."
        )

    def _print(self, moments: list[Moment], last: bool = False) -> None:
        for moment in moments:
            self._emit(self._stories.tell(moment) if self._stories else moment)
        if self._stream.closed > self._closed_told or last:
            self._closed_told, self._unsaved = self._stream.closed, True
            for update in self._stories.updates() if self._stories else []:
                self._emit(update)

    def _count(self, reading: Reading, lines_before: int) -> None:
        tally = reading.tally
        self._tally.update({name: count for name, count in tally.items() if isinstance(count, int)})
        for problem in tally["problems"]:
            if problem["line"] is not None and self._tally["listed"] < LISTED_PROBLEMS:
                self._tally["listed"] += 1
                self._say(f"Line {lines_before + problem['line']:,}: {problem['reason']}")
        if self._tally["listed"] == LISTED_PROBLEMS and not (self._tally["kept"] or self._resumed):
            raise InputError(f"None of the first lines is a post with a time. {CONVERT}")
        for note in sorted(set(tally.get("notes", [])) - self._notes):
            self._notes.add(note)
            self._say(note)

    def _warn_of_late_posts(self) -> None:
        late = self._stream.late
        if late > self._late_told and time.monotonic() >= self._next_warning:
            self._late_told, self._next_warning = late, time.monotonic() + SECONDS_BETWEEN_WARNINGS
            wait = spell(self._stream.lateness)
            self._say(
                f"Posts too late for their window so far: {late:,}. Windows wait {wait}, or what --lateness says. "
                "For a file that is not in order of time, use `hearsay moments`."
            )

    def _save(self) -> None:
        if self._state_file and self._unsaved:
            start = time.monotonic()
            history = self._stories.history() if self._stories else self._history
            saved = Saved(FORMAT, self._stream.state(), self._place, history)
            write_atomically(self._state_file, msgspec.json.encode(saved))
            self._unsaved, self._next_save = False, start + (time.monotonic() - start) / SAVING_SHARE


def _load(path: Path) -> Saved | None:
    """An empty file, as `mktemp` leaves one, is no state yet."""
    remove_drafts(path)
    if not (content := path.read_bytes()):
        return None
    try:
        stored = msgspec.json.decode(content)
    except (ValueError, RecursionError):
        stored = None
    return restore(stored, Saved, str(path))
