"""Labels, flags and counts from the text that people and programs put in a cell."""

from collections.abc import Iterable, Mapping

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import INFORMATIVENESS, KINDS, SPLITS, STANCES, WORTHS
from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger, quoted

# How R, pandas, Python, SQL and Excel write a missing value.
BLANKS = ["", "NA", "<NA>", "NaN", "nan", "None", "null", "NULL", "\\N", "#N/A"]

_TRUTH = {word: truth for truth in ("true", "false") for word in declared("values/words.yaml")[truth].split()}
_LABEL_WORDS = {
    "stance": {stance: stance for stance in STANCES},
    "rumour": _TRUTH,
    "veracity": _TRUTH | {"unverified": "unverified"},
}
# Other tools use these names for other things, so a word that is not ours is no error.
_DATA_SET_WORDS = {
    "split": SPLITS,
    "informativeness": INFORMATIVENESS,
    "kind": KINDS,
    "model_stance": STANCES,
    "worth": WORTHS,
}

_SIZE = pl.first().str.len_bytes()
_UNTIDY = (pl.first().str.strip_chars().str.len_bytes() != _SIZE).any() | pl.first().filter(_SIZE < 5).is_in(
    BLANKS
).any()


def as_text(cells: pl.Series, *, joined: bool = False) -> pl.Series:
    """A typed column as a CSV would have it. A nested one is blank, unless its texts are to be `joined`."""
    if cells.dtype == pl.Datetime:
        return cells.dt.strftime("%+" if cells.dtype.time_zone else "%FT%T%.f")  # type: ignore[attr-defined]
    if cells.dtype == pl.List(pl.String) and joined:
        return cells.list.join(" ")
    if cells.dtype == pl.Binary:
        return pl.Series(cells.name, [None if v is None else v.decode(errors="replace") for v in cells], pl.String)
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
        return pl.Series(cells.name, dtype=pl.String).extend_constant(None, len(cells))
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String, strict=False)


def blank_to_null(cell: pl.Expr) -> pl.Expr:
    stripped = cell.str.strip_chars()
    return pl.when(~stripped.is_in(BLANKS)).then(stripped)


def tidy(rows: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """Strip these columns and make their blanks null. Most tables need neither, which one search shows."""
    names = [name for name in names if name in rows.columns and rows[name].dtype == pl.String]
    if names and pl.concat([rows[name] for name in names]).to_frame().select(_UNTIDY).item():
        return rows.with_columns(blank_to_null(pl.col(name)) for name in names)
    return rows


def flag(name: str) -> pl.Expr:
    """True, false, or null for anything else."""
    return _word(name, _TRUTH) == "true"


def count(name: str) -> pl.Expr:
    """A whole number, with or without separators between its thousands."""
    digits = pl.col(name).str.replace(r"[.,]00?$", "")
    grouped = digits.str.contains(r"^\d+$|^\d{1,3}([,.'’\s]\d{2,3})*[,.'’\s]\d{3}$")
    scientific = pl.when(digits.str.contains(r"^[\d.]+[eE]")).then(digits.cast(pl.Float64, strict=False).round())
    whole = pl.when(grouped).then(digits.str.replace_all(r"\D", "").cast(pl.Int64, strict=False))
    return pl.coalesce(whole, scientific.cast(pl.Int64, strict=False))


def read_labels(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Labels in their one spelling. A mistyped label would be trained on or lost unseen, so it stops the reading."""
    for name, words in _LABEL_WORDS.items():
        if name in rows.columns:
            labels = rows.select(_word(name, words)).to_series()
            if labels.null_count() > rows[name].null_count():
                line, word = rows.filter(labels.is_null(), pl.col(name).is_not_null()).select("line", name).row(0)
                allowed = ", ".join(dict.fromkeys(words.values()))
                raise InputError(
                    f"{ledger.where(line)}: {name} {quoted(word)} is not a label. Write {allowed}, or leave it blank."
                )
            rows = rows.with_columns(labels == "true" if name == "rumour" else labels)
    for name, known in _DATA_SET_WORDS.items():
        if name in rows.columns:
            rows = rows.with_columns(_word(name, {word: word for word in known}))
    return _imply_rumours(rows, ledger) if "veracity" in rows.columns else rows


def _imply_rumours(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    judged, rumour = pl.col("veracity").is_not_null(), pl.coalesce("^rumour$", pl.lit(None, pl.Boolean))
    if len(clashes := rows.filter(judged, ~rumour)):
        raise InputError(
            f"{ledger.where(clashes['line'][0])}: rumour is false, but only a rumour has a veracity. "
            "Clear one of the two."
        )
    return rows.with_columns(rumour=pl.when(judged).then(True).otherwise(rumour))


def _word(name: str, words: Mapping[str, str]) -> pl.Expr:
    return pl.col(name).str.to_lowercase().replace_strict(words, default=None, return_dtype=pl.String)
