"""Figures and tables as text, for cards, run notes and the terminal."""

from collections.abc import Iterable, Mapping, Sequence

Figures = Mapping[str, float]


def figure(figures: Figures, name: str, event: str = "") -> str:
    """With its 95% interval where it has one, and blank if it was not measured."""
    if (value := figures.get(name + event)) is None:
        return ""
    low, high = (figures.get(f"{name}_{end}{event}") for end in ("low", "high"))
    return f"{value:.3f}" if low is None else f"{value:.3f} ({low:.3f} to {high:.3f})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
