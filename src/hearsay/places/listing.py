"""The `places` of threads and stories."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import polars as pl
from msgspec.structs import replace

from hearsay.places.finding import Finder, Mention
from hearsay.places.gazetteer import Entry, point_at
from hearsay.places.locating import SAME_AREA, Surroundings
from hearsay.places.memo import Memo
from hearsay.places.spans import unmarked
from hearsay.result import Place, Story, Thread

MOST = 12  # places of a thread, or of a story
HEARD_AT_ONCE = 100_000
STRAY = 0.1  # of the threads that name a story's commonest place
LEAST_ODDS = -0.7  # under even, as IDRISI leaves many true places unmarked
UNLOCATED_ODDS = 0  # many such names are people's
LARGE = ("region", "country", "area")

Mentions = tuple[Mention, ...]


class EventPlaces:
    """The places of one event's posts. It is told of each post once, before it is asked about it."""

    def __init__(self, finder: Finder) -> None:
        self._finder, self._surroundings = finder, Surroundings(finder)
        self._mentions, self._accepted = Memo(finder.mentions, 20_000), Memo(self._accept)
        self._places = Memo(self._find_places)

    def hear(self, texts: Iterable[str | None]) -> list[Mentions]:
        """Those of each text. Copies count once."""
        read = [unmarked(text or "") for text in texts]
        found = {text: self._mentions[text] for text in dict.fromkeys(read)}
        self._surroundings.add(chain.from_iterable(found.values()))
        self._accepted.clear()
        self._places.clear()
        return [found[text] for text in read]

    def of_post(self, mentions: Mentions, origin: Entry | None = None) -> list[Place]:
        named = tuple(filter(None, map(self._accepted.__getitem__, mentions[: 4 * MOST])))
        return self._places[named, origin].copy()

    def _accept(self, mention: Mention) -> Mention | None:
        """If it is a place. Its odds are rounded to one of two values, so that many posts ask the same question."""
        odds = self._surroundings.odds(mention)
        rounded = UNLOCATED_ODDS if odds > UNLOCATED_ODDS else LEAST_ODDS
        return replace(mention, odds=rounded) if odds > LEAST_ODDS else None

    def _find_places(self, asked: tuple[Mentions, Entry | None]) -> list[Place]:
        mentions, origin = asked
        # A hashtag such as #PrayForBoston says where only if nothing else does.
        named = [mention for mention in mentions if not mention.is_in_hashtag] or mentions
        located = ((mention, self._surroundings.locate(mention, named, origin)) for mention in named)
        places = [_as_place(each.text, entry) for each, entry in located if entry or each.odds == UNLOCATED_ODDS]
        return _distinct([*places, _as_place("", origin)] if origin else places)

    def add_to(
        self, stories: list[Story], threads: list[Thread], threaded: pl.DataFrame, heard: Iterable[Mentions] = ()
    ) -> None:
        """`threaded` has the posts of these threads. `heard` is what `hear` gave for them, if it was kept."""
        heard = heard or [self._mentions[unmarked(text or "")] for text in threaded["text"].to_list()]
        of_thread: dict[str, list[Place]] = {}
        for (thread, lat, lon), mentions in zip(threaded[["thread", "lat", "lon"]].iter_rows(), heard, strict=True):
            if thread not in of_thread:
                origin = None if lat is None else self._finder.gazetteer.at(lat, lon)
                of_thread[thread] = self.of_post(mentions, origin) if mentions or origin else []
            elif mentions and len(held := of_thread[thread]) < MOST:
                of_thread[thread] = _distinct([*held, *(new for new in self.of_post(mentions) if _adds(new, held))])
        for each in threads:
            each["places"] = of_thread[each["id"]]
        for story in stories:
            named = [place for name in story["threads"] for place in of_thread.get(name, ())]
            story["places"] = _most_named(named) if len(story["threads"]) > 1 else named


def add_places(stories: list[Story], threads: list[Thread], threaded: pl.DataFrame, finder: Finder) -> None:
    """For a whole input, each event apart."""
    parts = {part["event"][0]: (part, list[Story](), list[Thread]()) for part in _by_event(threaded)}
    for story in stories:
        parts[story["event"]][1].append(story)
    for thread in threads:
        parts[thread["event"]][2].append(thread)
    for part, own_stories, own_threads in parts.values():
        places = EventPlaces(finder)
        heard = [each for some in part.iter_slices(HEARD_AT_ONCE) for each in places.hear(some["text"].to_list())]
        places.add_to(own_stories, own_threads, part, heard)


def place_key(place: Place) -> str:
    """What a filter goes by, in any case. The desk's store spells it the same way."""
    named = ", ".join(filter(None, (place["name"], place.get("region"), place["country"])))
    return ("near " * (not place["text"]) + named) or place["text"]


def identity(place: Place) -> str:
    return place_key(place).lower()


def _by_event(threaded: pl.DataFrame) -> list[pl.DataFrame]:
    if threaded["event"].n_unique() == 1:
        return [threaded]
    return [
        part for part in threaded.select("event", "thread", "text", "lat", "lon").partition_by("event") if len(part)
    ]


def _as_place(text: str, entry: Entry | None) -> Place:
    if entry is None:
        return {"text": text, "name": None, "country": None, "lat": None, "lon": None}
    name, region, country, lat, lon, kind = entry[:6]
    return {"text": text, "name": name, "country": country, "lat": lat, "lon": lon, "region": region, "kind": kind}


def _adds(place: Place, held: list[Place]) -> bool:
    """Replies wander. One may add a street, or a town near the thread's other places."""
    if place["lat"] is None or place["lon"] is None:
        return " " in place["text"]
    points = [
        point_at(each["lat"], each["lon"]) for each in held if each["lat"] is not None and each["lon"] is not None
    ]
    here = point_at(place["lat"], place["lon"])
    return place["kind"] not in LARGE and (not points or any(math.dist(here, point) < SAME_AREA for point in points))


def _distinct(places: list[Place]) -> list[Place]:
    if len(places) < 2:
        return places
    first: dict[str, Place] = {}
    for place in places:
        first.setdefault(identity(place), place)
    kept = list(first.values())
    return kept[:MOST] if kept[-1].get("kind") != "coordinates" else [*kept[:-1][: MOST - 1], kept[-1]]


def _most_named(places: list[Place]) -> list[Place]:
    """A large story has stray posts, whose places count as a reply's do. Where people posted from comes last."""
    keys = list(map(identity, places))
    counts, first = Counter(keys), dict(zip(reversed(keys), reversed(places), strict=True))
    ranked = [(first[key], count) for key, count in counts.most_common(4 * MOST)]
    main = [place for place, count in ranked if count > STRAY * ranked[0][1]]
    kept = [*main, *(place for place, _ in ranked[len(main) :] if _adds(place, main))]
    return sorted(kept, key=lambda place: not place["text"])[:MOST]
