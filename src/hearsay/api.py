"""The Python functions, which the commands call too. Each imports only what it uses."""

import os
import warnings
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import polars as pl

from hearsay import params as settings
from hearsay import sources
from hearsay.folder import Folder
from hearsay.result import Lookup, Result
from hearsay.timeline.batch import detect
from hearsay.timeline.moments import check_choices
from hearsay.zones import zone_named

if TYPE_CHECKING:
    import pandas as pd

    from hearsay.analysis import Analysis
    from hearsay.encoders.encoder import Encoder
    from hearsay.evidence.checker import Checker

AnyPath: TypeAlias = str | os.PathLike[str]
Accounts: TypeAlias = str | Sequence[str]
Input: TypeAlias = "AnyPath | Sequence[AnyPath] | Sequence[Mapping[str, Any]] | pl.DataFrame | pd.DataFrame"


class HowToRead(TypedDict, total=False):
    columns: Mapping[str, str]
    encoding: str
    timezone: str
    day_first: bool
    since: str | datetime
    until: str | datetime
    match: str


def read(source: Input, **how: Unpack[HowToRead]) -> pl.DataFrame:
    """The posts table of files, a data frame or a list of dicts. Rows that cannot be used raise a warning."""
    posts, tally = sources.read(source, sources.ReadOptions(**how))
    if tally["rejected"]:
        examples = "; ".join(problem["reason"] for problem in tally["problems"][:3])
        warnings.warn(f"{tally['rejected']:,} of {tally['read']:,} rows were rejected: {examples}", stacklevel=2)
    return posts


def moments(
    source: Input,
    *,
    window: str | None = None,
    detector: str | None = None,
    ranker: str | None = None,
    top: int | None = None,
    folder: AnyPath = ".",
    **how: Unpack[HowToRead],
) -> Result:
    """When something happened, and what was being said. An option left out comes from `folder`'s params.yaml."""
    params = _params(folder, how, window=window, detector=detector, ranker=ranker, top=top)
    with sources.read_in_order(source, sources.ReadOptions(**how)) as ordered:
        return {"input": ordered.tally, **detect(ordered.pieces, ordered.times, params).result()}


def verify(
    source: Input,
    *,
    evidence: "Input | None" = None,
    trust: Accounts | None = None,
    folder: AnyPath = ".",
    **how: Unpack[HowToRead],
) -> Result:
    """Every thread and story, scored by `folder`'s champion or else the shipped one.

    `evidence` is files or rows, beside the folder's own. The posts of the accounts in `trust` count as statements.
    """
    from hearsay.analysis import verify_posts
    from hearsay.scoring.champion import load_champion

    params = _params(folder, how)
    posts, tally = sources.read(source, sources.ReadOptions(**how))
    champion = load_champion(Folder(_path(folder)), params)
    checker = _checker(folder, params, champion.encoder, evidence, trust, how)
    return checker.check({"input": tally, **verify_posts(posts, champion, params)}, posts)


def lookup(
    text: str,
    *,
    event: str | None = None,
    evidence: "Input | None" = None,
    folder: AnyPath = ".",
    **how: Unpack[HowToRead],
) -> Lookup:
    """Has this claim been checked? It is looked for in `folder`'s evidence, and in the files or rows of `evidence`."""
    from hearsay.encoders.encoder import Encoder

    params = _params(folder, how)
    return _checker(folder, params, Encoder(params.encoder), evidence, None, how).lookup(text, event)


def analyse(
    source: Input,
    *,
    output: AnyPath | None = None,
    evidence: "Input | None" = None,
    trust: Accounts | None = None,
    window: str | None = None,
    detector: str | None = None,
    ranker: str | None = None,
    top: int | None = None,
    folder: AnyPath = ".",
    **how: Unpack[HowToRead],
) -> Result:
    """The moments and the stories together. With `output`, the report is written into that folder too."""
    from hearsay import report

    found = analysis_of(source, folder, how, evidence, trust, window=window, detector=detector, ranker=ranker, top=top)
    if output is not None:
        report.write(found, _path(output))
    return found.result


def analysis_of(
    source: Input,
    folder: AnyPath,
    how: HowToRead,
    evidence: "Input | None" = None,
    trust: Accounts | None = None,
    **options: str | int | None,
) -> "Analysis":
    from hearsay.analysis import analyse_posts
    from hearsay.scoring.champion import load_champion

    params = _params(folder, how, **options)
    posts, tally = sources.read(source, sources.ReadOptions(**how))
    champion = load_champion(Folder(_path(folder)), params)
    checker = _checker(folder, params, champion.encoder, evidence, trust, how)
    found = analyse_posts(posts, tally, champion, params)
    return found._replace(result=checker.check(found.result, posts))


def _checker(
    folder: AnyPath, params: settings.Params, encoder: "Encoder", evidence: Any, trust: Accounts | None, how: HowToRead
) -> "Checker":
    from hearsay.evidence.checker import Checker

    if hasattr(evidence, "columns"):
        evidence = evidence.to_dicts() if isinstance(evidence, pl.DataFrame) else evidence.to_dict("records")
    given = [evidence] if isinstance(evidence, str | os.PathLike | Mapping) else list(evidence or [])
    files = [_path(item) for item in given if isinstance(item, str | os.PathLike)]
    rows = [item for item in given if not isinstance(item, str | os.PathLike)]
    options = sources.ReadOptions(**how)
    checker = Checker.open(Folder(_path(folder)), params, encoder, files, options).including_rows(rows, options)
    return checker.trusting([trust] if isinstance(trust, str) else trust or [])


def _params(folder: AnyPath, how: HowToRead, **options: str | int | None) -> settings.Params:
    zone_named(how.get("timezone"))  # so that a mistyped option is not called a setting
    chosen = {f"moments.{name}": value for name, value in options.items()}
    params = settings.load(_path(folder), chosen | {"display.timezone": how.get("timezone")})
    check_choices(params)
    return params


def _path(path: AnyPath) -> Path:
    """No shell has expanded a `~` for the caller."""
    return Path(path).expanduser()
