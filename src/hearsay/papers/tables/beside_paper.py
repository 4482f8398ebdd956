"""Tables of our figures beside a paper's."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Self

import msgspec

from hearsay.folder import Folder, write_atomically
from hearsay.training.markdown import table

DATA = {"han": ("pheme", "crisislex", "crisislex-times"), "kochkina": ("pheme", "rumoureval")}  # by paper


class Cell(msgspec.Struct, frozen=True, omit_defaults=True):
    """`spread` is the standard deviation between seeds."""

    ours: float | None
    paper: float | None = None
    spread: float | None = None

    @classmethod
    def over_seeds(cls, figures: Sequence[float], paper: float | None = None) -> Self:
        return cls(fmean(figures), paper, stdev(figures) if len(figures) > 1 else None)

    def written(self, decimals: int) -> str:
        ours, paper, spread = (
            None if figure is None else f"{figure:,.{decimals}f}" for figure in (self.ours, self.paper, self.spread)
        )
        return (ours or "-") + (f" ± {spread}" if spread else "") + (f" ({paper})" if paper not in (None, ours) else "")


class Table(msgspec.Struct, frozen=True):
    title: str
    rows: Mapping[str, Mapping[str, Cell]]
    decimals: int

    def markdown(self) -> str:
        """The paper's figure follows in brackets where it differs."""
        columns = list(dict.fromkeys(column for cells in self.rows.values() for column in cells))
        rows = (
            [name, *(cells.get(column, Cell(None)).written(self.decimals) for column in columns)]
            for name, cells in self.rows.items()
        )
        return f"### {self.title}\n\n{table(['', *columns], rows)}\n"


def save_report(folder: Folder, paper: str, run: str, files: Mapping[str, bytes]) -> str:
    """Write a run's tables and figures under runs/reports, and say where."""
    directory = folder.runs / "reports" / f"{paper}-{run[:8]}"
    for name, content in files.items():
        write_atomically(directory / name, content)
    return str(directory)
