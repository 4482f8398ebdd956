"""Tables 1, 2 and 5 of Kochkina et al., which describe the data sets. Each takes threaded tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import stats

from hearsay.papers.kochkina.word_vectors import paper_words
from hearsay.papers.levels import forest_of
from hearsay.papers.tables import paper_values as paper
from hearsay.papers.tables.beside_paper import Cell, Table
from hearsay.posts.table import STANCES, VERACITIES

COUNTS = {
    "threads": (pl.col("depth") == 0).sum(),
    "branches": pl.col("is_leaf").sum(),
    "posts": pl.len(),
    "rumours": pl.col("rumour").sum(),
    "non-rumours": (~pl.col("rumour")).sum(),
    **{name: (pl.col("veracity") == name).sum() for name in VERACITIES},
    **{name: (pl.col("stance") == name).sum() for name in STANCES},
}
LABEL_COLUMNS = {"S": "stance", "V": "veracity", "D": "rumour"}


def table_1(rumoureval: pl.DataFrame) -> Table:
    split = pl.col("split").first().over("event", "thread")
    return _counted("Table 1. RumourEval 2017", rumoureval, split, paper.TABLE_1_COLUMNS, paper.TABLE_1)


def table_2(pheme: pl.DataFrame) -> Table:
    return _counted("Table 2. PHEME", pheme, pl.col("event"), paper.TABLE_2_COLUMNS, paper.TABLE_2)


def table_5(pheme: pl.DataFrame, rumoureval: pl.DataFrame) -> Table:
    """The paper's figures come out only with the stance labels of RumourEval's test, which nothing trains on."""
    pheme = pheme.drop("stance").join(rumoureval.select("id", "stance"), on="id", how="left", maintain_order="left")
    rows = {}
    for event, printed in paper.TABLE_5.items():
        ours = {
            f"{name} {task}": figure
            for task, column in LABEL_COLUMNS.items()
            for name, figure in _properties(pheme.filter(event=event), column).items()
        }
        rows[event] = _beside(ours, paper.TABLE_5_COLUMNS, printed)
    return Table("Table 5. Properties of the labels: stance (S), veracity (V) and detection (D)", rows, decimals=2)


def _counted(
    title: str, threaded: pl.DataFrame, part: pl.Expr, columns: Sequence[str], printed: Mapping[str, Sequence[int]]
) -> Table:
    threaded, rows = threaded.with_columns(is_leaf=forest_of(threaded).is_leaf), {}
    for name, figures in printed.items():
        posts = threaded if name == "total" else threaded.filter(part == name)
        rows[name] = _beside(posts.select(**COUNTS).row(0, named=True), columns, figures)
    return Table(title, rows, decimals=0)


def _properties(posts: pl.DataFrame, column: str) -> dict[str, float]:
    """Kurtosis depends on how the classes are numbered. The paper's comes out in alphabetical order."""
    labels = posts[column].drop_nulls().cast(pl.String)
    if labels.is_empty():
        return {}
    classes = sorted({"stance": STANCES, "veracity": VERACITIES}.get(column, ("false", "true")))
    numbers = np.array([classes.index(label) for label in labels])
    label = pl.col(column) if column == "stance" else pl.col(column).first().over("thread")
    words = posts.filter(label.is_not_null()).select(paper_words(pl.col("text")).explode().drop_nulls()).to_series()
    return {
        # With one class there is no kurtosis. The paper prints -3, as SciPy then did.
        "kurtosis": float(stats.kurtosis(numbers)) if labels.n_unique() > 1 else -3,
        "entropy": float(stats.entropy(np.bincount(numbers))),
        "TTR": words.n_unique() / max(1, len(words)),
    }


def _beside(ours: Mapping[str, float], columns: Sequence[str], printed: Sequence[float | None]) -> dict[str, Cell]:
    return {column: Cell(ours.get(column), figure) for column, figure in zip(columns, printed, strict=True)}
