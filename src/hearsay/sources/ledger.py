"""The options of one reading, and its account of every row."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.revisions import Revisions
from hearsay.result import InputTally, Problem

LISTED_PROBLEMS = 50
QUOTED_CHARACTERS = 80


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps a column of the posts table to its header in the input. `timezone` is for times that name none.

    `since` is the first time that is kept, and `until` the first that is not.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    timezone: str | None = None
    day_first: bool | None = None
    since: str | datetime | None = None
    until: str | datetime | None = None
    match: str | None = None


class NotPostsError(InputError):
    """A file holds something else. In a folder, it is passed over."""


class EmptyError(NotPostsError):
    """A file holds no rows. Among other files, it is passed over."""


@dataclass
class Ledger:
    """A *fault* is a row that should have been a post. A *notice* never was one: a like, say, or a blank line."""

    options: ReadOptions
    live: bool = False  # the input is a piece of a stream, which no one bad line may stop
    file: str | None = None
    usable: int = 0
    faults: int = 0
    duplicates: int = 0
    removed: Counter[str] = field(default_factory=Counter)  # usable posts that were left out, by the reason
    first_fault: str | None = None  # of the file being read
    problems: list[Problem] = field(default_factory=list)
    notices: Counter[tuple[str | None, str]] = field(default_factory=Counter)
    notes: set[str] = field(default_factory=set)
    revisions: Revisions = field(default_factory=Revisions)
    corrections: dict[str, str | None] = field(default_factory=dict)  # the latest text of each edited post
    formats: dict[str, dict[str, None]] = field(default_factory=dict)
    ignored: dict[str, dict[str, None]] = field(default_factory=dict)  # each file's unread columns
    settled: dict[object, dict[str, list[str]]] = field(default_factory=dict)  # so that a file's batches agree
    owner: str | None = None  # of the archive being read, whose posts name no author

    def where(self, line: int | None = None) -> str:
        if line is None:
            return self.file or "The input"
        return f"{self.file}, line {line}" if self.file else f"Row {line}"

    def recognise(self, description: str, ignored: Iterable[str] = ()) -> None:
        self.formats.setdefault(self.file or "input", {})[description] = None
        self.ignored.setdefault(self.file or "input", {}).update(dict.fromkeys(ignored))

    def report(self, line: int | None, reason: str) -> None:
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append({"file": self.file, "line": line, "reason": reason})

    def fault(self, line: int, reason: str) -> None:
        self.faults += 1
        self.first_fault = self.first_fault or f"line {line}: {reason}"
        self.report(line, reason)

    def fault_rows(self, rows: pl.DataFrame, reason: pl.Expr) -> None:
        posts = rows.filter(~pl.col("context")) if "context" in rows.columns else rows
        listed = posts.head(LISTED_PROBLEMS).select("line", reason).rows()
        for line, why in listed:
            self.fault(line, why)
        self.faults += len(posts) - len(listed)

    def notice(self, what: str, count: int = 1) -> None:
        if count:
            self.notices[self.file, what] += count

    def tally(self) -> InputTally:
        counts = [*self.notices.items(), *(((None, why), count) for why, count in (+self.removed).items())]
        totals: list[Problem] = [{"file": file, "line": None, "reason": f"{what}: {n:,}"} for (file, what), n in counts]
        unread = self.faults + self.notices.total()
        tally: InputTally = {
            "read": self.usable + unread,
            "kept": self.usable - self.duplicates - self.removed.total(),
            "duplicates": self.duplicates,
            "rejected": unread + self.removed.total(),
            "problems": self.problems + totals[:LISTED_PROBLEMS],
        }
        if self.notes:
            tally["notes"] = sorted(self.notes)
        return tally


def counted(posts: pl.DataFrame) -> int:
    """Context posts are in no count."""
    return len(posts) - (int(posts["context"].sum()) if "context" in posts.columns else 0)


def quoted(value: str) -> str:
    """A value from the input, short enough for a message."""
    return repr(value if len(value) <= QUOTED_CHARACTERS else value[:QUOTED_CHARACTERS] + "…")
