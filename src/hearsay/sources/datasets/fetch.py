"""The public data sets, from their publishers or from a folder of their files, as posts tables in data/."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder
from hearsay.posts.table import VERACITIES, conform
from hearsay.sources import read
from hearsay.sources.cleaning import clean
from hearsay.sources.datasets import streams
from hearsay.sources.datasets.conversations import read_conversations, tar_members
from hearsay.sources.datasets.crisislex import CRISISLEX
from hearsay.sources.datasets.downloads import Progress, download
from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger, ReadOptions
from hearsay.sources.merging import in_order, merge
from hearsay.sources.streams import opened
from hearsay.sources.writing import write_posts

DATA_SETS = declared("datasets/data_sets.yaml")
_COUNTS = {
    "posts": pl.len(),
    "real posts": (pl.col("event") != streams.WRITTEN).sum(),
    "threads": pl.col("rumour").count(),
    "rumours": pl.col("rumour").sum(),
    "stances": pl.col("stance").count(),
    **{veracity: (pl.col("veracity") == veracity).sum() for veracity in VERACITIES},
}


class Fetched(NamedTuple):
    """Each data set's counts, or else why it was not written."""

    written: dict[str, dict[str, int]]
    failed: dict[str, str]
    absent: dict[str, str]  # from the folder that the user named


class _AbsentError(Exception):
    pass


def fetch(folder: Folder, source_dir: Path | None = None, progress: Progress | None = None) -> Fetched:
    """Write every data set that can be had, so that one dead address does not cost the others."""
    if source_dir is not None and not source_dir.is_dir():
        raise InputError(f"{source_dir} is not a folder. Pass --from the folder that holds the publishers' files.")
    fetched = Fetched({}, {}, {})
    for name, data_set in DATA_SETS.items():
        target = folder.data / f"{name}.jsonl"
        _check_ours(target)
        try:
            files = {f.format(crisis=c): at for f, at in data_set["files"].items() for c in CRISISLEX["crises"]}
            paths = [_obtain(file, address, folder, source_dir, progress) for file, address in files.items()]
            if progress:
                progress(f"Reading {name}", 0, None)
            posts = _build(name, paths, downloaded=source_dir is None)
        except (HearsayError, _AbsentError) as error:
            (fetched.absent if isinstance(error, _AbsentError) else fetched.failed)[name] = str(error)
            continue
        write_posts(posts.select(column.name for column in posts if column.count()), target)
        fetched.written[name] = data_set["holds"]
    return fetched


def _obtain(file: str, address: str, folder: Folder, source_dir: Path | None, progress: Progress | None) -> Path:
    address = address.format(file=file, event=file.partition("-")[0])
    if source_dir is None:
        path = folder.cache / "downloads" / file
        if not path.exists():
            download(address, path, progress)
        return path
    for depth in range(5):  # deep enough for a clone of CrisisLex
        if found := sorted(source_dir.glob("*/" * depth + file)):
            return found[0]
    raise _AbsentError(f"{source_dir} has no {file}. Get it from {address}")


def _build(name: str, paths: list[Path], downloaded: bool) -> pl.DataFrame:
    try:
        posts = {"pheme": _pheme, "rumoureval": _rumoureval, "streams": streams.build}.get(name, _tables)(paths)
        for what, expected in DATA_SETS[name]["holds"].items():
            if (found := posts.select(_COUNTS[what]).item()) != expected:
                raise InputError(f"The files for {name} hold {found:,} {what}, not {expected:,}. Get them again.")
    except InputError:
        for path in paths if downloaded else ():
            path.unlink()
        raise
    return posts


def _check_ours(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            start = file.read(100)
        if not (start.startswith(b'{"id":"') and b'","time":"' in start):
            raise InputError(f"{path} was not written by hearsay. Move it, or choose another folder with -C.")


def _rumoureval(paths: list[Path]) -> pl.DataFrame:
    """The test keys are published apart from their archive."""
    ledger = Ledger(ReadOptions())

    def members(path: Path) -> Iterable[tuple[str, bytes]]:
        ledger.file = str(path)
        with opened(path, ledger) as stream:
            yield from [(path.name, stream.read())] if path.suffix == ".json" else tar_members(stream, ledger)

    batches = clean(read_conversations(chain.from_iterable(map(members, paths)), ledger), ledger)
    return conform(in_order(merge(list(batches), ledger)))


def _pheme(paths: list[Path]) -> pl.DataFrame:
    """Its `stance` is RumourEval's. Those of the test set are left out, so that it stays unseen."""
    stances = read(paths[1]).posts.select("id", "stance")
    return streams.with_labels(read(paths[0]).posts.update(stances, on="id"))


def _tables(paths: list[Path]) -> pl.DataFrame:
    """Their addresses only repeat their ids."""
    return read(paths).posts.drop("url")
