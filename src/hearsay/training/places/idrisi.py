"""IDRISI's English posts, with the places that people marked in them."""

import re
import tarfile
from pathlib import Path

import msgspec

from hearsay.sources.datasets.streams import IDRISI_EVENTS


class Box(msgspec.Struct):
    boundingbox: tuple[float, float, float, float]  # south, north, west, east


class Marked(msgspec.Struct):
    text: str
    type: str | None = None
    osm_json: Box | None = None


class Labelled(msgspec.Struct):
    text: str
    location_mentions: list[Marked]


NAMES, BOXES = "LMR/data/EN/gold-random-json", "LMD/data/EN"


def read(archive: Path, part: str) -> dict[str, list[Labelled]]:
    """By event."""
    events: dict[str, list[Labelled]] = {event: [] for event in IDRISI_EVENTS}
    wanted = re.compile(rf"{part}/({'|'.join(events)})/(?:train|dev)\.jsonl$")
    with tarfile.open(archive, "r|*") as members:
        for member in members:
            if (named := wanted.search(member.name)) and (file := members.extractfile(member)):
                events[named[1]] += msgspec.json.Decoder(Labelled, strict=False).decode_lines(file.read())
    return events
