"""Names and where they are: the bundled gazetteer, with a user's own in front of it."""

import math
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from hearsay.places import arrays
from hearsay.places.memo import Memo
from hearsay.places.names import key_of, keys_of, words_of
from hearsay.result import PlaceKind

EARTH_KM = 6371
KEY_BYTES = 28  # of a key that are kept
STEPS = 200  # to a degree, in the stored coordinates
KINDS: tuple[PlaceKind, ...] = ("town", "county", "region", "country", "area")
NAME, ALIAS, CODE, SHORT = range(4)  # how an entry has a key: "Munich", "München", "TX", or "Frankfurt" alone
NEAR_KM = 30  # from a town, for coordinates to be named after it
_PREFIX = 8  # bytes
_PRIME = 4_000_037

Point = tuple[float, float, float]  # in kilometres from the earth's centre


class Entry(NamedTuple):
    name: str
    region: str | None
    country: str | None
    lat: float
    lon: float
    kind: PlaceKind
    point: Point
    people: float = 10_000
    radius: float = 0  # in kilometres
    known_as: int = NAME


def point_at(lat: float, lon: float) -> Point:
    north, east = math.radians(lat), math.radians(lon)
    across = EARTH_KM * math.cos(north)
    return across * math.cos(east), across * math.sin(east), EARTH_KM * math.sin(north)


class Gazetteer:
    """`own` is a user's names, each with its latitude and longitude. They hide the bundled entries of those names."""

    def __init__(self, own: Iterable[tuple[str, float, float]] = ()) -> None:
        self._stored = _bundled()
        self.own: dict[str, list[tuple[str, float, float]]] = {}
        self.openers = set(self._stored["openers"].tolist())
        """The first words of the names that are looked for even in lower case."""
        for row in own:
            self.openers.update(words_of(row[0])[:1])
            for key in keys_of(row[0]):
                self.own.setdefault(key, []).append(row)
        self._own_prefixes = {key.encode()[:_PREFIX] for key in self.own}
        self._sieve, self._frequencies, self._found = _sieve(), _frequencies(), Memo(self._entries, 20_000)

    def entries(self, key: str) -> tuple[Entry, ...]:
        may_have = self._sieve[int.from_bytes(key.encode()[:KEY_BYTES], "little") % _PRIME] & 1
        return self._found[key] if may_have or key in self.own else ()

    def may_begin(self, key: str) -> bool:
        """False if no longer name starts so."""
        prefix = key.encode()[:_PREFIX]
        is_listed = len(prefix) < _PREFIX or self._sieve[int.from_bytes(prefix, "little") % _PRIME] > 1
        return is_listed or prefix in self._own_prefixes

    def _entries(self, key: str) -> tuple[Entry, ...]:
        if key in self.own:
            return tuple(self.at(lat, lon)._replace(name=name, kind="own") for name, lat, lon in self.own[key])
        stored, wanted = self._stored, key.encode()[:KEY_BYTES]
        keys = stored["key"]
        rows = range(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))
        found = [self._entry(stored["entry"].item(row), stored["known_as"].item(row)) for row in rows]
        # "Oklahoma" is the state, though some languages call its capital so, and "Washington" is no county.
        # Nor is "Newtown" Cambridge, which once had that name, in a country that has a Newtown.
        named = [entry for entry in found if entry.known_as == NAME]
        states = {entry.country for entry in named if entry.kind in ("region", "country")}
        towns = {entry.country for entry in named if entry.kind == "town"}
        kept = []
        for entry in found:
            is_local_alias = entry.known_as == ALIAS and entry.kind in ("town", "county")
            if is_local_alias and entry.country in states:
                continue
            if entry.known_as == ALIAS and key_of(entry.name).startswith(key):
                kept.append(entry._replace(known_as=SHORT))
            elif not (is_local_alias and entry.country in towns):
                kept.append(entry)
        return tuple(kept)

    def frequency(self, word: str) -> tuple[int, int]:
        """How common the key of a word is over many languages, from 0 to 7: in lower case, and with a capital."""
        return divmod(self._frequencies.get(word.encode(), 0), 8)

    def at(self, lat: float, lon: float) -> Entry:
        """These coordinates, with the name, region and country of the nearest town if one is near."""
        rows, lats, lons = self._towns
        band = slice(*lats.searchsorted([lat - NEAR_KM / 111, lat + NEAR_KM / 111]))
        away = np.hypot(lats[band] - lat, ((lons[band] - lon + 180) % 360 - 180) * math.cos(math.radians(lat))) * 111
        here = Entry(f"{lat:.2f}, {lon:.2f}", None, None, lat, lon, "coordinates", point_at(lat, lon))
        if not len(away) or away.min() > NEAR_KM:
            return here
        town = self._entry(rows[band][away.argmin()], NAME)
        return here._replace(name=town.name, region=town.region, country=town.country)

    @cached_property
    def _towns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From south to north."""
        rows = np.flatnonzero(self._stored["kind"] == KINDS.index("town"))
        rows = rows[self._stored["lat"][rows].argsort(kind="stable")]
        return rows, self._stored["lat"][rows] / STEPS, self._stored["lon"][rows] / STEPS - 180

    def _entry(self, row: int, known_as: int) -> Entry:
        stored = self._stored
        lat, lon = stored["lat"].item(row) / STEPS, round(stored["lon"].item(row) / STEPS - 180, 3)
        country, _, region = stored["parents"].item(stored["parent"].item(row)).decode().partition(" ")
        name, kind = stored["name"].item(row).decode(errors="ignore"), KINDS[stored["kind"].item(row)]
        people, radius = 2 ** (stored["people"].item(row) / 2), stored["radius"].item(row)
        return Entry(
            name, region or None, country or None, lat, lon, kind, point_at(lat, lon), people, radius, known_as
        )


@cache
def _bundled() -> arrays.Arrays:
    return arrays.load("gazetteer")


@cache
def _frequencies() -> dict[bytes, int]:
    stored = arrays.load("words")
    return dict(zip(stored["word"].tolist(), stored["frequency"].tolist(), strict=True))


@cache
def _sieve() -> bytes:
    """Most words name no place, and this says so without a search.

    It is indexed by some bytes, read as one number, modulo a prime. A key sets bit 0, and its prefix bit 1.
    """
    fours = _bundled()["key"].view("<u4").reshape(-1, KEY_BYTES // 4).T
    sieve, numbers = np.zeros(_PRIME, np.uint8), np.zeros(fours.shape[1], np.int64)
    for place, four in enumerate(fours):
        numbers += four * np.int64(pow(2, 32 * place, _PRIME))
        if 4 * (place + 1) == _PREFIX:
            sieve[numbers % _PRIME] = 2
    sieve[numbers % _PRIME] |= 1
    return sieve.tobytes()
