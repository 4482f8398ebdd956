"""The public data sets, from their publishers or from a folder of their files, as posts tables in data/."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder
from hearsay.posts.table import conform
from hearsay.sources import read
from hearsay.sources.cleaning import clean
from hearsay.sources.datasets import streams
from hearsay.sources.datasets.conversations import read_conversations, tar_members
from hearsay.sources.datasets.downloads import Progress, download
from hearsay.sources.ledger import Ledger, ReadOptions
from hearsay.sources.merging import in_order, merge
from hearsay.sources.streams import opened
from hearsay.sources.writing import write_posts

PHEME = "PHEME_veracity.tar.bz2"
RUMOUREVAL = ("semeval2017-task8-dataset.tar.bz2", "rumoureval2017-test.tar.bz2", "subtaska.json", "subtaskb.json")
CRISES = (
    "2012_Colorado_wildfires",
    "2012_Costa_Rica_earthquake",
    "2012_Guatemala_earthquake",
    "2012_Italy_earthquakes",
    "2012_Philipinnes_floods",
    "2012_Typhoon_Pablo",
    "2012_Venezuela_refinery",
    "2013_Brazil_nightclub_fire",
    "2013_Lac_Megantic_train_crash",
    "2013_Russia_meteor",
    "2013_Spain_train_crash",
    "2013_Typhoon_Yolanda",
    "2013_West_Texas_explosion",
)
LABELLED = tuple(f"{crisis}-tweets_labeled.csv" for crisis in CRISES)
STREAMS = tuple(f"{crisis}-tweetids_entire_period.csv" for crisis in CRISES)
BOSTON, OKLAHOMA = (f"2013_{event}-ontopic_offtopic.csv" for event in ("Boston_Bombings", "Oklahoma_Tornado"))
IDRISI = "idrisi-en.tar.gz"

_BRANCH_LSTM = "https://raw.githubusercontent.com/kochkinaelena/branchLSTM/5a5ba5923b024dd2c3a8a2047de0c866f06a0f6a"
_CRISISLEX = "https://raw.githubusercontent.com/sajao/CrisisLex/d67cddd51131dbb28842209014f67cffe359ff42/data"
ADDRESSES = {
    PHEME: "https://ndownloader.figshare.com/files/11767817",
    RUMOUREVAL[0]: f"https://s3-eu-west-1.amazonaws.com/downloads.gate.ac.uk/pheme/{RUMOUREVAL[0]}",
    RUMOUREVAL[1]: f"http://alt.qcri.org/semeval2017/task8/data/uploads/{RUMOUREVAL[1]}",
    **{name: f"{_BRANCH_LSTM}/{name}" for name in RUMOUREVAL[2:]},
    **{name: f"{_CRISISLEX}/CrisisLexT26/{name.partition('-')[0]}/{name}" for name in LABELLED + STREAMS},
    **{name: f"{_CRISISLEX}/CrisisLexT6/{name.partition('-')[0]}/{name}" for name in (BOSTON, OKLAHOMA)},
    IDRISI: "https://codeload.github.com/rsuwaileh/IDRISI/tar.gz/3dfd62d867b23b7143999ffb29fe137d6ca5989b",
}


class DataSet(NamedTuple):
    """`holds` is what the publishers' files hold. Copies are packed in several ways, so no checksum would do."""

    files: tuple[str, ...]
    build: Callable[[list[Path]], pl.DataFrame]
    holds: dict[str, int]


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
        raise InputError(f"{source_dir} is not a folder. Pass --from the folder that holds {PHEME}.")
    fetched = Fetched({}, {}, {})
    for name, data_set in DATA_SETS.items():
        target = folder.data / f"{name}.jsonl"
        _check_ours(target)
        try:
            paths = [_obtain(file, folder, source_dir, progress) for file in data_set.files]
            if progress:
                progress(f"Reading {name}", 0, None)
            posts = _build(name, data_set, paths, downloaded=source_dir is None)
        except (HearsayError, _AbsentError) as error:
            (fetched.absent if isinstance(error, _AbsentError) else fetched.failed)[name] = str(error)
            continue
        write_posts(posts.select(column.name for column in posts if column.count()), target)
        fetched.written[name] = data_set.holds
    return fetched


def _obtain(file: str, folder: Folder, source_dir: Path | None, progress: Progress | None) -> Path:
    if source_dir is None:
        path = folder.cache / "downloads" / file
        if not path.exists():
            download(ADDRESSES[file], path, progress)
        return path
    for depth in range(5):  # deep enough for a clone of CrisisLex
        if found := sorted(source_dir.glob("*/" * depth + file)):
            return found[0]
    raise _AbsentError(f"{source_dir} has no {file}. Get it from {ADDRESSES[file]}")


def _build(name: str, data_set: DataSet, paths: list[Path], downloaded: bool) -> pl.DataFrame:
    try:
        posts = data_set.build(paths)
        for what, expected in data_set.holds.items():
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


def _rumoureval(paths: Iterable[Path]) -> pl.DataFrame:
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


_COUNTS = {
    "posts": pl.len(),
    "real posts": (pl.col("event") != streams.WRITTEN).sum(),
    "threads": pl.col("rumour").count(),
    "rumours": pl.col("rumour").sum(),
    "stances": pl.col("stance").count(),
    **{veracity: (pl.col("veracity") == veracity).sum() for veracity in ("true", "false", "unverified")},
}
DATA_SETS = {
    # Table 2 of Kochkina et al. Its 105,354 tweets count 772 sources twice.
    "pheme": DataSet(
        (PHEME, RUMOUREVAL[0]),
        _pheme,
        {
            "posts": 104_582,
            "threads": 6425,
            "rumours": 2402,
            "true": 1067,
            "false": 638,
            "unverified": 697,
            "stances": 4519,
        },
    ),
    "rumoureval": DataSet(RUMOUREVAL, _rumoureval, {"posts": 5568, "threads": 325, "stances": 5568}),
    "crisislex": DataSet(LABELLED, _tables, {"posts": 14_152}),
    "crisislex-times": DataSet(STREAMS, _tables, {"posts": 97_958}),
    "crisislex-boston": DataSet((BOSTON,), _tables, {"posts": 10_012}),
    "streams": DataSet((IDRISI, OKLAHOMA, *LABELLED), streams.build, {"real posts": 36_136}),
}
