"""The sample's wording, as written in the YAML files beside this module."""

from datetime import datetime
from pathlib import Path

import msgspec
import yaml

HERE = Path(__file__).parent


class Story(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One claim. It is a rumour if it has a veracity."""

    name: str
    kind: str
    minute: int  # after the event's onset
    size: int  # 1 to 5: how much attention it gets
    sources: list[str]
    veracity: str | None = None
    ruling: str | None = None  # what the event's authority says in the end
    support: list[str] = []
    deny: list[str] = []
    query: list[str] = []
    comment: list[str] = []


class Event(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    event: str
    onset: datetime
    tag: str
    town: str
    places: list[str]
    newsrooms: list[str]
    authority: str
    stories: list[Story]
    chatter: list[str]
    foreign: list[dict[str, str]]


def events() -> list[Event]:
    files = sorted((HERE / "events").glob("*.yaml"))
    return [msgspec.yaml.decode(file.read_bytes(), type=Event) for file in files]


def phrases() -> dict[str, list[str]]:
    return msgspec.yaml.decode((HERE / "phrases.yaml").read_bytes(), type=dict[str, list[str]])


def evidence() -> list[dict[str, str]]:
    return yaml.load((HERE / "evidence.yaml").read_bytes(), yaml.CBaseLoader)  # every value stays text
