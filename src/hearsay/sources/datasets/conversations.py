"""PHEME and RumourEval: a folder of tweets for each thread, on disk or in an archive.

PHEME:      <event>-all-rnr-threads/{rumours,non-rumours}/<thread>/{source-tweets,reactions}/<id>.json
RumourEval: rumoureval-data/<event>/<thread>/{source-tweet,replies}/<id>.json, with the labels in traindev/
"""

import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

import msgspec
import polars as pl

from hearsay.errors import InputError
from hearsay.sources import limits
from hearsay.sources.formats.objects import parse
from hearsay.sources.ledger import Ledger, NotPostsError
from hearsay.sources.platforms.paths import Found
from hearsay.sources.platforms.shapes import fields, shapes
from hearsay.sources.platforms.sifting import sift
from hearsay.sources.streams import check_members

Member = tuple[str, bytes]

SOURCES = ("source-tweets", "source-tweet")
TEST_EVENT = "rumoureval-test"  # that archive does not say which event a thread is about

_TWEET = re.compile(
    r"(?:([^/]+?)(?:-all-rnr-threads)?/)?(?:(rumours|non-rumours)/)?(\d+)/(source-tweets?|reactions|replies)/\d+\.json$"
)
_ANNOTATION = re.compile(r"(\d+)/annotation\.json$")
_KEY = re.compile(r"(?:^|/)(?:rumoureval-)?subtask([AaBb])(?:-(train|dev))?\.json$")
_WANTED = re.compile(r"(?:^|/)(?:\d+|annotation|[\w-]*subtask[\w-]+)\.json$")


def folder_members(folder: Path, files: Iterable[Path]) -> Iterator[Member]:
    root = folder.resolve()
    for file in files:
        if _WANTED.search(file.name):
            yield (root / file.relative_to(folder)).as_posix(), file.read_bytes()


def tar_members(stream: IO[bytes], ledger: Ledger) -> Iterator[Member]:
    """Nothing is unpacked, so a member's name is never used as a path."""
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while member := archive.next():
                if _is_wanted(member.name, member.size) and member.isfile() and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    except tarfile.TarError as error:
        raise InputError(f"{ledger.where()} is damaged ({error}). Copy or download it again.") from error


def zip_members(archive: zipfile.ZipFile, ledger: Ledger) -> Iterator[Member]:
    members = [member for member in archive.infolist() if _is_wanted(member.filename, member.file_size)]
    check_members(members, ledger)
    return ((member.filename, archive.read(member)) for member in members)


def _is_wanted(name: str, size: int) -> bool:
    return bool(_WANTED.search(name)) and size <= limits.FREE_EXPANSION_BYTES


def read_conversations(members: Iterable[Member], ledger: Ledger) -> Iterator[pl.DataFrame]:
    shape, tweets = shapes()["Twitter v1.1"], []
    places: list[tuple[int, str | None, str, str | None, bool]] = []
    annotations: dict[str, Mapping[str, Any]] = {}
    stances: dict[str, str] = {}
    keys: dict[str, tuple[str, str]] = {}
    for number, (name, content) in enumerate(members, 1):
        try:
            if found := _TWEET.search("/".join(name.split("/")[-5:])):
                event, group, thread, role = found.groups()
                try:
                    tweets.append(msgspec.json.decode(content, type=fields(shape)))
                except msgspec.DecodeError:
                    tweets.append(msgspec.convert(parse(content), fields(shape)))
                event = TEST_EVENT if event == "semeval2017-task8-test-data" else event
                places.append((number, event, thread, group, role in SOURCES))
            elif found := _ANNOTATION.search(name):
                annotations[found[1]] = msgspec.convert(parse(content), dict[str, Any])
            elif found := _KEY.search(name):
                labels = msgspec.json.decode(content, type=dict[str, str])
                if found[1] in "Aa":
                    stances |= labels
                else:
                    keys |= {thread: (veracity, found[2] or "test") for thread, veracity in labels.items()}
        except (ValueError, RecursionError):
            ledger.fault(number, f"{name} is not the JSON that belongs there")
    if not tweets:
        raise NotPostsError(f"{ledger.where()} is an archive with no PHEME or RumourEval threads. Unpack it first.")
    ledger.recognise("PHEME" if any(group for *_, group, _ in places) else "RumourEval")
    known = pl.DataFrame(
        [(*place[:3], *_labels(*place[2:], annotations, keys)) for place in places],
        {"line": pl.Int64} | dict.fromkeys(("event", "thread", "rumour", "veracity", "story", "split"), pl.String),
        orient="row",
    )
    # A post belongs to its folder's thread, whatever else it answers, quotes or repeats.
    rows = shape.rows(Found(tweets), {"line": known["line"]}).head(len(tweets))
    rows = rows.drop("quote_of", "repost_of", "private", "versions", strict=False).with_columns(known)
    if {"id", "parent_id"} <= {*rows.columns}:
        rows = rows.with_columns(parent_id=pl.when(pl.col("id") != pl.col("thread")).then("parent_id"))
    rows = rows.with_columns(
        stance=pl.coalesce("^id$", pl.lit("")).replace_strict(stances, default=None, return_dtype=pl.String)
    )
    yield sift(rows, shape, ledger)


def _labels(
    thread: str,
    group: str | None,
    is_source: bool,
    annotations: Mapping[str, Mapping[str, Any]],
    keys: Mapping[str, tuple[str, str]],
) -> tuple[str | None, str | None, str | None, str | None]:
    """Rumour, veracity, story and split."""
    veracity, split = keys.get(thread, (None, None))
    if not is_source:
        return None, None, None, split
    if group == "non-rumours":
        return "false", None, None, split
    if (annotation := annotations.get(thread)) is None:
        return "true", veracity, None, split
    false, true = (str(annotation.get(key)) == "1" for key in ("misinformation", "true"))
    story = annotation.get("category")
    return "true", "false" if false else "true" if true else "unverified", None if story is None else str(story), split
