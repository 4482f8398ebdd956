"""The rows that the benchmarks report, and those rows as Markdown."""

from importlib import import_module
from typing import NamedTuple

Cells = dict[str, str]  # by heading


class Row(NamedTuple):
    """`ours` and `peer` are seconds for the same work, measured in the same run."""

    job: str
    ours: float
    peer: float
    note: str = ""

    def cells(self) -> Cells:
        return {
            "Job": self.job,
            "hearsay": duration(self.ours),
            "Peer": duration(self.peer),
            "Peer / hearsay": f"{_rounded(self.peer / self.ours)}x",
            "Notes": self.note,
        }


class Interfaces(NamedTuple):
    """Seconds for the same work through each interface, or None where it lacks one. The first is the reference."""

    job: str
    seconds: dict[str, float | None]

    def cells(self) -> Cells:
        (first, reference), *others = self.seconds.items()
        assert reference
        beside = {name: f"{duration(x)} ({_rounded(x / reference, 2)}x)" if x else "" for name, x in others}
        return {"Job": self.job, first: duration(reference), **beside}


def run_job(name: str, quick: bool) -> list[Cells]:
    return [row.cells() for row in import_module(f"benchmarks.{name}").measure(quick)]


def markdown(title: str, rows: list[Cells]) -> str:
    if not rows:
        return ""
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n".replace("  ", " ") for line in lines) + "\n"


def duration(seconds: float) -> str:
    return f"{_rounded(1000 * seconds)} ms" if seconds < 0.1 else f"{_rounded(seconds)} s"


def _rounded(number: float, digits: int = 3) -> str:
    return f"{float(f'{number:.{digits}g}'):,g}"
