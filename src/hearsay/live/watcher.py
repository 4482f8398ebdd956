"""`hearsay watch`: lines in, moments out, and a state file from which a killed process goes on."""

import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from hearsay.durations import spell
from hearsay.errors import InputError
from hearsay.live.state import FORMAT, History, Saved, from_rows, to_rows
from hearsay.live.state_file import StateFile
from hearsay.live.stream import Stream
from hearsay.params import Params
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import KEY
from hearsay.result import InputTally, Moment
from hearsay.sources import Batch, ReadOptions, without_duplicates
from hearsay.sources.following.files import Cursor, GrowingFile
from hearsay.sources.following.pipes import PATIENCE, Pipe
from hearsay.sources.following.rows import CONVERT
from hearsay.sources.limits import MEGABYTE
from hearsay.sources.streams import STANDARD_INPUT

if TYPE_CHECKING:
    from hearsay.evidence.checker import Checker
    from hearsay.scoring.champion import Champion

PIECE_BYTES = 4 * MEGABYTE
BYTES_PER_POST = 1_000  # with --verify, a piece is kept well within the history
SAVING_SHARE = 0.2  # of the time, at most
LISTED_PROBLEMS = 20
SECONDS_BETWEEN_WARNINGS = 60


class Watcher:
    """A moment is printed before the state that includes it is saved, so it may be printed twice but is never lost."""

    def __init__(
        self,
        params: Params,
        options: ReadOptions,
        emit: Callable[[object], None],
        say: Callable[[str], None],
        state_file: StateFile | None = None,
        champion: "Champion | None" = None,
        checker: "Checker | None" = None,
    ) -> None:
        self._options, self._emit, self._say, self._state_file = options, emit, say, state_file
        saved = state_file.load() if state_file else None
        self._resumed = saved is not None
        self._stream = Stream(params, saved and saved.stream)
        self._cursor = saved.cursor if saved else Cursor()
        self._history = saved.history if saved else History()
        self._stories, self._piece_bytes = None, PIECE_BYTES
        if champion:
            from hearsay.evidence.checker import Checker
            from hearsay.live.story_lines import StoryLines

            checker = checker or Checker.open(None, params, champion.encoder)
            self._stories, self._history = StoryLines(champion, params, self._history, checker), History()
            self._piece_bytes = min(PIECE_BYTES // 8, params.live.history * BYTES_PER_POST // 20)
        self._tally: Counter[str] = Counter()
        self._notes: set[str] = set()
        self._stopped, self._unsaved = False, True
        self._next_save = self._next_warning = 0.0
        self._late_told = self._early_told = self._closed_told = 0

    def stop(self) -> None:
        """Safe to call from a signal handler: the piece in hand is finished first."""
        self._stopped = True

    def watch(self, path: Path) -> None:
        """A pipe is read to its end, and a file until `stop`."""
        columns = self._options.columns
        if path == STANDARD_INPUT:
            self._follow(Pipe(sys.stdin.fileno(), columns))
        elif path.is_fifo() or path.is_char_device():
            with path.open("rb", buffering=0) as pipe:
                self._follow(Pipe(pipe.fileno(), columns))
        else:
            with closing(GrowingFile(path, self._cursor, columns, self._say)) as file:
                self._follow(file)
        self._end()

    def _follow(self, source: Pipe | GrowingFile) -> None:
        self._save()  # a state that cannot be written is found out before any post is taken
        while not (self._stopped or (isinstance(source, Pipe) and source.ended)):
            if piece := source.read(self._piece_bytes):
                self._take(piece.read(self._options))
            else:
                self._print(self._stream.tick(time.time()), at_once=bool(self._stories and self._stories.withdrawn))
            if isinstance(source, GrowingFile):
                self._unsaved |= self._cursor != (cursor := source.cursor)
                self._cursor = cursor
                time.sleep(0 if piece else PATIENCE)
            self._warn_of_dates()
            if time.monotonic() >= self._next_save:
                self._save()

    def _take(self, batch: Batch) -> None:
        self._count(batch.tally)
        posts = self._stream.revise(batch.posts, batch.revisions)
        deleted = len(batch.posts.filter(context=False)) - len(posts.filter(context=False))
        self._tally.update(kept=-deleted, rejected=deleted)
        if self._stories:
            self._stories.add(posts, batch.revisions)
        elif self._history.posts:
            self._revise_history(posts.drop_nulls("updated"), batch.revisions)
        self._print(self._stream.push(posts, time.time()))
        self._unsaved = True

    def _revise_history(self, versions: pl.DataFrame, revisions: Revisions) -> None:
        """An earlier run with --verify left it, and a later one may take it up, with its edits and deletions."""
        if revisions or len(versions):
            held = revisions.apply(from_rows(self._history.posts, self._history.columns))
            edits = versions.join(held, KEY, "semi", nulls_equal=True)
            posts = without_duplicates(pl.concat([held, edits])) if len(edits) else held
            self._history = History(posts.columns, to_rows(posts), self._history.stories)

    def _end(self) -> None:
        """The open windows are printed as they stand. In the state they stay open, since more posts may follow."""
        if not (self._tally["usable"] or self._resumed or self._stopped):
            raise InputError(f"The input has no posts, each with a time. {CONVERT}")
        self._save()
        if not (self._stopped and self._state_file):
            stream = self._stream.state() if self._stories and self._state_file else None
            self._print(self._stream.finish(), at_once=True)
            if stream:  # the ids that have just been printed must last
                self._save(stream)
        tally, late, repeated = self._tally, self._stream.late, self._stream.duplicates
        self._say(
            f"Read {tally['read']:,}: {tally['kept'] - repeated - late:,} kept, "
            f"{tally['duplicates'] + repeated:,} duplicates, {late:,} late, {tally['rejected']:,} rejected."
        )

    def _print(self, moments: list[Moment], at_once: bool = False) -> None:
        """Stories that have changed follow when a window has closed, or `at_once`."""
        for moment in moments:
            self._emit(self._stories.with_stories(moment) if self._stories else moment)
        if self._stream.closed > self._closed_told or at_once:
            self._closed_told, self._unsaved = self._stream.closed, True
            for line in self._stories.changes() if self._stories else []:
                self._emit(line)

    def _count(self, tally: InputTally) -> None:
        self._tally.update({name: count for name, count in tally.items() if isinstance(count, int)})
        self._tally["usable"] += tally["kept"]
        for problem in tally["problems"]:
            if problem["line"] is not None and self._tally["listed"] < LISTED_PROBLEMS:
                self._tally["listed"] += 1
                self._say(f"Line {problem['line']:,}: {problem['reason']}")
        if self._tally["listed"] == LISTED_PROBLEMS and not (self._tally["usable"] or self._resumed):
            raise InputError(f"None of the first lines is a post with a time. {CONVERT}")
        for note in sorted(set(tally.get("notes", [])) - self._notes):
            self._notes.add(note)
            self._say(note)

    def _warn_of_dates(self) -> None:
        late, early = self._stream.late, self._stream.early
        if (late, early) == (self._late_told, self._early_told) or time.monotonic() < self._next_warning:
            return
        if late > self._late_told:
            self._say(
                f"Posts too late for their window so far: {late:,}. Windows wait {spell(self._stream.lateness)}, or "
                "what --lateness says. For a file that is not in order of time, use `hearsay moments`."
            )
        if early > self._early_told:
            self._say(
                f"Posts dated after this machine's clock so far: {early:,}. They wait for it. If their times name no "
                "zone, give it with --timezone."
            )
        self._late_told, self._early_told = late, early
        self._next_warning = time.monotonic() + SECONDS_BETWEEN_WARNINGS

    def _save(self, stream: dict[str, object] | None = None) -> None:
        if self._state_file and self._unsaved:
            start = time.monotonic()
            history = self._stories.history() if self._stories else self._history
            self._state_file.save(Saved(FORMAT, stream or self._stream.state(), self._cursor, history))
            self._unsaved, self._next_save = False, start + (time.monotonic() - start) / SAVING_SHARE
