"""Where stories are: a count for each place, and a map of them on the bundled outlines."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hearsay.places import arrays
from hearsay.places.gazetteer import STEPS, point_at
from hearsay.places.listing import LARGE, identity, place_key
from hearsay.result import Place

WIDTH, HEIGHT = 720, 420
PINS = 80
REACHES = (30, 100, 300, 1_000, 3_000, 20_000)  # kilometres. A map takes the first that holds
HELD_SHARE = 0.75  # this share of the stories at its pins
LEAST_KM, LEAST_KM_FOR_REGIONS = 50, 1_500  # from top to bottom
WITH_REGIONS_KM = 3_000
LETTER, LINE = 7.2, 14  # the room that a label takes


class Spot(NamedTuple):
    key: str
    place: Place
    stories: int


class Pin(NamedTuple):
    spot: Spot
    x: float
    y: float
    radius: float
    label: str | None  # which end of its name touches it, if there is room for that


class Map(NamedTuple):
    land: str  # SVG paths
    regions: str
    pins: list[Pin]
    scale_km: int
    scale_width: float


def place_name(place: Place) -> str:
    if not place["text"]:
        return f"Posted near {place['name']}"
    return ", ".join(filter(None, dict.fromkeys((place["name"], place.get("region"))))) or place["text"]


def tally(places_of_stories: Iterable[Sequence[Place]]) -> list[Spot]:
    """The most named first."""
    first: dict[str, Place] = {}
    counts = Counter[str]()
    for places in places_of_stories:
        own = {identity(place): place for place in places}
        counts.update(own.keys())
        for key, place in own.items():
            first.setdefault(key, place)
    return [Spot(place_key(first[key]), first[key], count) for key, count in counts.most_common()]


def draw(spots: Sequence[Spot]) -> Map | None:
    """A state or a country has no one point, so it gets a pin only where nothing smaller has one."""
    located = [spot for spot in spots if spot.place["lat"] is not None]
    small = [spot for spot in located if spot.place["kind"] not in LARGE]
    if not (pinned := (small or located)[: 5 * PINS]):
        return None
    held = _main_area([spot for spot in pinned if spot.place["text"]] or pinned)
    lons, lats = _degrees(held).T
    lons = _around(lons, lons[0])
    middle = (lons.min() + lons.max()) / 2, (lats.min() + lats.max()) / 2
    squeeze = max(0.3, math.cos(math.radians(middle[1]))) if np.ptp(lons) < 90 else 0.85
    least = (LEAST_KM if small else LEAST_KM_FOR_REGIONS) / 111
    tall = max(1.3 * np.ptp(lats), 1.3 * np.ptp(lons) * squeeze * HEIGHT / WIDTH, least)
    scale = np.array([squeeze, -1]) * HEIGHT / tall  # pixels to a degree

    where = _degrees(pinned)
    where[:, 0] = _around(where[:, 0], middle[0])
    at = ((where - middle) * scale + (WIDTH / 2, HEIGHT / 2)).round(1).tolist()
    seen = [(spot, x, y) for spot, (x, y) in zip(pinned, at, strict=True) if 0 < x < WIDTH and 0 < y < HEIGHT]
    km = max(step * 10**power for power in range(5) for step in (1, 2, 5) if step * 10**power < 111 * tall / 3)
    regions = _outline(False, middle, scale) if 111 * tall < WITH_REGIONS_KM else ""
    return Map(_outline(True, middle, scale), regions, _pins(seen[:PINS]), km, round(km / 111 / tall * HEIGHT, 1))


def _degrees(spots: Sequence[Spot]) -> NDArray[np.float64]:
    return np.array([(spot.place["lon"], spot.place["lat"]) for spot in spots], float)


def _around(lons: NDArray[np.float64], middle: float) -> NDArray[np.float64]:
    return (lons - middle + 180) % 360 - 180 + middle


def _main_area(spots: list[Spot]) -> list[Spot]:
    """One post about Paris must not shrink Oklahoma to a dot, nor one much-named town crowd out its neighbours."""
    points = np.array([point_at(lat, lon) for lon, lat in _degrees(spots)])
    apart, weights = np.linalg.norm(points[:, None] - points, axis=2), np.array([spot.stories for spot in spots])
    reach = next(km for km in REACHES if ((apart < km) @ weights).max() >= HELD_SHARE * weights.sum())
    centre = ((apart < reach) @ weights).argmax()
    return [
        spot
        for spot, km in zip(spots, apart[centre], strict=True)
        if km < max(reach, 3 * LEAST_KM * (spot.stories > 1))
    ]


def _pins(seen: list[tuple[Spot, float, float]]) -> list[Pin]:
    most = max([20, *(spot.stories for spot, _, _ in seen)])
    pins = [Pin(spot, x, y, round(4 + 12 * math.sqrt(spot.stories / most), 1), None) for spot, x, y in seen]
    taken: list[tuple[float, float, float]] = []  # the left, right and middle of each label
    for number, (spot, x, y, radius, _) in enumerate(pins):
        width = LETTER * len((spot.place["name"] or "")[:30])
        for left in (x + radius + 3, x - radius - 3 - width):
            is_free = all(left > end or left + width < start or abs(y - other) > LINE for start, end, other in taken)
            is_clear = not any(
                left < pin.x < left + width and abs(y - pin.y) < LINE * 0.7 for pin in pins[: number + 10]
            )
            if spot.place["text"] and is_free and (is_clear or not number) and 0 < left < WIDTH - width:
                taken.append((left, left + width, y))
                pins[number] = pins[number]._replace(label="start" if left > x else "end")
                break
    return pins


def _outline(of_countries: bool, middle: tuple[float, float], scale: NDArray[np.float64]) -> str:
    """A point outside the map is dropped if both its neighbours lie on the same side."""
    points, starts, ends, lows, highs, is_country = _rings()
    half, paths = np.array([WIDTH, HEIGHT]) / 2, []
    coarseness = 3 if abs(scale[1]) < 15 else 1
    for turn in (-360, 0, 360):
        centre, reach = np.array([middle[0] + turn, middle[1]]), half / abs(scale)
        shows = ((lows < centre + reach) & (highs > centre - reach)).all(axis=1) & (is_country == of_countries)
        for ring in np.flatnonzero(shows & (((highs - lows) * abs(scale)).max(axis=1) > coarseness)):
            pixels = (points[starts[ring] : ends[ring]] - centre) * scale + half
            pixels = (np.round(pixels / coarseness) * coarseness).astype(int)
            sides = (pixels < 0) * -1 + (pixels > 2 * half)
            is_far = (
                sides.any(axis=1)
                & (sides == np.roll(sides, 1, 0)).all(axis=1)
                & (sides == np.roll(sides, -1, 0)).all(axis=1)
            )
            if len(pixels := pixels[~is_far]) > 2:
                steps = np.diff(pixels, axis=0)
                moves = " ".join(map(str, steps[steps.any(axis=1)].ravel().tolist())).replace(" -", "-")
                paths.append(f"M{pixels[0, 0]} {pixels[0, 1]}l{moves}z" if moves else "")
    return "".join(paths)


@cache
def _rings() -> tuple[np.ndarray, ...]:
    stored = arrays.load("outlines")
    points, ends = (stored["steps"].cumsum(axis=1).T / STEPS).astype(np.float32), stored["sizes"].cumsum()
    starts = ends - stored["sizes"]
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return points, starts, ends, lows, highs, stored["is_country"]
