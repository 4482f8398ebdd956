"""PHEME and RumourEval: a folder of tweets for each thread, on disk or in an archive.

PHEME:      <event>-all-rnr-threads/{rumours,non-rumours}/<thread>/{source-tweets,reactions}/<id>.json
RumourEval: rumoureval-data/<event>/<thread>/{source-tweet,replies}/<id>.json, with the labels in traindev/
"""

import os
import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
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

Member = tuple[str, bytes]

SOURCES = ("source-tweets", "source-tweet")
TEST_EVENT = "rumoureval-test"  # that archive does not say which event a thread is about

_TWEET = re.compile(
    r"(?:([^/]+?)(?:-all-rnr-threads)?/)?(?:(rumours|non-rumours)/)?(\d+)/(source-tweets?|reactions|replies)/\d+\.json$"
)
_ANNOTATION = re.compile(r"(\d+)/annotation\.json$")
_KEY = re.compile(r"(?:^|/)(?:rumoureval-)?subtask([AaBb])(?:-(train|dev))?\.json$")
_WANTED = re.compile(r"(?:^|/)(?:\d+|annotation|[\w-]*subtask[\w-]+)\.json$")


def file_members(files: Iterable[Path | zipfile.Path]) -> Iterator[Member]:
    for file in (file for file in files if _WANTED.search(file.name)):
        yield file.at if isinstance(file, zipfile.Path) else os.path.abspath(file), file.read_bytes()  # noqa: PTH100


def tar_members(stream: IO[bytes], ledger: Ledger) -> Iterator[Member]:
    """Nothing is unpacked, so a member's name is never used as a path."""
    try:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while member := archive.next():
                wanted = _WANTED.search(member.name) and member.size <= limits.FREE_EXPANSION_BYTES
                if wanted and member.isfile() and (file := archive.extractfile(member)):
                    yield member.name, file.read()
    except tarfile.TarError as error:
        raise InputError(f"{ledger.where()} is damaged ({error}). Copy or download it again.") from error


def read_conversations(members: Iterable[Member], ledger: Ledger) -> Iterator[pl.DataFrame]:
    shape, tweets = shapes()["Twitter v1.1"], []
    places: list[tuple[int, str | None, str, str | None, bool]] = []
    stances: dict[str, str] = {}
    threads: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # their labels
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
                said = msgspec.convert(parse(content), dict[str, Any])
                false, true = (str(said.get(key)) == "1" for key in ("misinformation", "true"))
                threads[found[1]]["veracity"] = "false" if false else "true" if true else "unverified"
                threads[found[1]]["story"] = None if said.get("category") is None else str(said["category"])
            elif found := _KEY.search(name):
                labels = msgspec.json.decode(content, type=dict[str, str])
                stances |= labels if found[1] in "Aa" else {}
                for thread, veracity in labels.items() if found[1] in "Bb" else ():
                    threads[thread] = {"veracity": veracity} | threads[thread] | {"split": found[2] or "test"}
        except (ValueError, RecursionError):
            ledger.fault(number, f"{name} is not the JSON that belongs there")
    if not tweets:
        raise NotPostsError(f"{ledger.where()} is an archive with no PHEME or RumourEval threads. Unpack it first.")
    ledger.recognise("PHEME" if any(group for *_, group, _ in places) else "RumourEval")
    known = pl.DataFrame(
        [
            {"line": line, "event": event, "thread": thread, "split": threads[thread].get("split")}
            | ({"rumour": "false"} if is_source and group == "non-rumours" else {})
            | ({"rumour": "true", **threads[thread]} if is_source and group != "non-rumours" else {})
            for line, event, thread, group, is_source in places
        ],
        {"line": pl.Int64} | dict.fromkeys(("event", "thread", "rumour", "veracity", "story", "split"), pl.String),
    )
    # A post belongs to its folder's thread, whatever else it answers, quotes or repeats.
    rows = shape.rows(Found(tweets), {"line": known["line"]}).head(len(tweets))
    rows = rows.drop("quote_of", "repost_of", "private", "versions", strict=False).with_columns(known)
    if {"id", "parent_id"} <= {*rows.columns}:
        rows = rows.with_columns(parent_id=pl.when(pl.col("id") != pl.col("thread")).then("parent_id"))
    stance = pl.coalesce("^id$", pl.lit("")).replace_strict(stances, default=None, return_dtype=pl.String)
    yield sift(rows.with_columns(stance=stance), shape, ledger)
