"""Tables of our figures beside a paper's."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Self

import msgspec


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
        lines = [["", *columns], ["---"] * (len(columns) + 1)]
        for name, cells in self.rows.items():
            lines.append([name, *(cells.get(column, Cell(None)).written(self.decimals) for column in columns)])
        return "\n".join([f"### {self.title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""])
