"""What an event's other posts say of a name: whether it is a place at all, and which one.

A candidate is likely if it is large, or if it is near the other places that the event names. One more candidate stands
for a place that the gazetteer lacks. A name is located only when the candidates in one area have most of the weight.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from hearsay.places.finding import CERTAIN, Finder, Mention, contains
from hearsay.places.gazetteer import ALIAS, CODE, NAME, SHORT, Entry
from hearsay.places.names import key_of

SAME_AREA = 161  # kilometres
SURE = 0.7  # the share of the weight that locates a name
ANCHORS = 30  # the most named places of an event, which say where it is
REMEMBERED = 20_000  # names of one event
SPREAD = 80  # kilometres around a town, within which other places are as likely
WORLD = 6_000  # the radius of all the land, if it were one disc
SLOGAN = 10  # posts. A name in the hashtags of more says where the event is, and nothing of one post
FEATURES = (
    "bias",
    "odds",
    "a place elsewhere",
    "no place elsewhere",
    "near",
    "often",
    "small and often",
    "small and near",
    "small",
)


class Anchor(NamedTuple):
    key: str
    entry: Entry
    weight: float


class Weighed(NamedTuple):
    entries: Sequence[Entry]
    weights: list[float]
    unlisted: float  # the weight of a place that the gazetteer lacks
    lift: float = 0  # of the likeliest entry
    evidence: float = 0  # the weight of the other names' anchors
    is_small: bool = False

    def likely(self, key: str, weight: float) -> list[Anchor]:
        total = sum(self.weights) + self.unlisted
        shares = zip(self.entries, self.weights, strict=True)
        return [Anchor(key, entry, weight * own / total) for entry, own in shares if own > total / 30]


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def lift(entry: Entry, anchor: Entry) -> float:
    """How many times likelier a place is for being near an anchor than if it were anywhere on land."""
    same_country = entry.country == anchor.country
    spread = anchor.radius if anchor.radius > entry.radius else entry.radius  # `max` would double the cost
    if same_country and "country" in (anchor.kind, entry.kind):
        return (WORLD / max(spread, 2 * SPREAD)) ** 2
    spread = spread if spread > SPREAD else SPREAD
    away = math.dist(entry.point, anchor.point)
    ratio = WORLD * spread / (spread * spread + away * away)
    return ratio * ratio + 2 * same_country


class Surroundings:
    """The names in one event's posts so far."""

    def __init__(self, finder: Finder) -> None:
        self._gazetteer, self._weights = finder.gazetteer, [finder.tagger.in_event.get(name, 0) for name in FEATURES]
        self._seen, self._named = Counter[str](), Counter[str]()  # the second adds up chances
        self._tagged, self._streets = Counter[str](), Counter[str]()  # the second has "Mill" for "Mill Lane"
        self._said_in: dict[str, Counter[str]] = defaultdict(Counter)  # Texas for Paris, after "Paris, Texas"
        self._count = self._anchored_at = 0  # mentions so far, and when the anchors were last dropped
        self._anchors: list[Anchor] | None = None
        self._weighed: dict[str, Weighed] = {}
        self._likely: dict[str, list[Anchor]] = {}

    def add(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            if mention.is_in_hashtag:
                self._tagged[mention.key] += 1
            elif mention.is_street:
                self._streets[key_of(mention.text.rpartition(" ")[0])] += 1
            else:
                self._seen[mention.key] += 1
                self._named[mention.key] += chance(mention.odds)  # type: ignore[assignment]
                self._count += 1
                if mention.within:
                    self._said_in[mention.key][mention.within] += 1
                    self._seen[mention.within] += 1
                    self._named[mention.within] += 1
        if self._count - self._anchored_at > min(self._count / 10, 500):
            self._anchors, self._anchored_at = None, self._count
        for counts in (self._seen, self._tagged, self._streets):
            if len(counts) > 2 * REMEMBERED:
                for key, _ in counts.most_common()[REMEMBERED:]:
                    del counts[key]
                self._named = Counter({key: self._named[key] for key in self._seen})

    def odds(self, mention: Mention) -> float:
        """That it names a place."""
        if mention.is_in_hashtag:
            return 0 if self._tagged[mention.key] <= SLOGAN and self._is_place_elsewhere(mention.key) else -math.inf
        if mention.is_street or mention.odds >= CERTAIN:
            return CERTAIN
        return sum(map(mul, self._weights, self.features(mention)))

    def features(self, mention: Mention) -> tuple[float, ...]:
        """As in FEATURES."""
        others = max(0, self._seen[mention.key] - 1)
        elsewhere = max(0, self._named[mention.key] - chance(mention.odds)) / others if others else 0
        trust, weighed = others / (others + 2), self._weigh(mention.key)
        agreed, small, placed = trust * elsewhere, weighed.is_small, weighed.evidence / (weighed.evidence + 5)
        near, often = math.log1p(weighed.lift) / 5, math.log1p(agreed * others) / 3
        return 1, mention.odds, agreed, trust - agreed, near, often, small * often, small * near, small * placed

    def locate(self, mention: Mention, others: Sequence[Mention], origin: Entry | None = None) -> Entry | None:
        """`others` are the places of its post, and `origin` is where the platform says that it was posted."""
        entries, weights, unlisted, _, _, is_small = self._weigh(mention.key)
        if not entries:
            return None
        if is_small and not mention.within and entries[0].kind != "own" and self._is_short_for_street(mention.key):
            return None
        if len(entries) == 1 and weights[0] > 3 * (unlisted + _doubt(mention)):
            return entries[0]
        beside = [anchor for other in others[:8] if other.key != mention.key for anchor in self._beside(other.key)]
        if origin:
            beside.append(Anchor("", origin, 1))
        if beside:
            weights = [
                weight + _locally(entry) * sum(each.weight * lift(entry, each.entry) for each in beside) / len(others)
                for entry, weight in zip(entries, weights, strict=True)
            ]
        stated = self._stated(mention, others)
        if any(stated):
            weights, unlisted = [weight * is_stated for weight, is_stated in zip(weights, stated, strict=True)], 0
        else:
            unlisted += _doubt(mention)
        best = entries[weights.index(max(weights))]
        if best.kind == "own":
            unlisted = 0
        reach = max(SAME_AREA, best.radius) if best.kind != "own" else 1
        agreeing = (
            weight
            for entry, weight in zip(entries, weights, strict=True)
            if math.dist(entry.point, best.point) <= reach
        )
        return best if sum(agreeing) >= SURE * (sum(weights) + unlisted) else None

    def _is_short_for_street(self, key: str) -> bool:
        """Where people write of Boylston Street, "Boylston" is not the town of that name."""
        return 3 * self._streets[key] > self._seen[key]

    def _stated(self, mention: Mention, others: Sequence[Mention]) -> list[bool]:
        """The entries that fit "Paris, Texas", for either name."""
        entries = self._gazetteer.entries
        if mention.within:
            return self._lying_in(mention.key, mention.within)
        inners = [inner for other in others if other.within == mention.key for inner in entries(other.key)]
        return [any(contains(entry, inner) for inner in inners) for entry in entries(mention.key)] if inners else []

    def _lying_in(self, key: str, outer: str) -> list[bool]:
        outers = self._gazetteer.entries(outer)
        return [any(contains(each, entry) for each in outers) for entry in self._gazetteer.entries(key)]

    def _is_place_elsewhere(self, key: str) -> bool:
        """With no other sign of it, only a large place counts."""
        if self._seen[key] > 2:
            return self._named[key] > self._seen[key] / 3
        return any(
            entry.kind == "own" or (entry.people > 500_000 and entry.known_as == NAME)
            for entry in self._gazetteer.entries(key)
        )

    def _beside(self, key: str) -> list[Anchor]:
        if key not in self._likely:
            self._likely[key] = self._weigh(key).likely(key, 1)
        return self._likely[key]

    def _weigh(self, key: str) -> Weighed:
        if self._anchors is None:
            self._anchors, self._weighed, self._likely = [], {}, {}
            named = [(key, count) for key, count in self._named.most_common(ANCHORS) if count > self._seen[key] / 3]
            for _ in range(3 if len(named) > 1 else 1):
                self._anchors = [
                    each for key, count in named for each in self._weigh_anew(key).likely(key, count**0.75)
                ]
        if key not in self._weighed:
            self._weighed[key] = self._weigh_anew(key)
        return self._weighed[key]

    def _weigh_anew(self, key: str) -> Weighed:
        if not (entries := self._gazetteer.entries(key)):
            return Weighed((), [], 1)
        anchors = [anchor for anchor in self._anchors or () if anchor.key != key]
        evidence = sum(anchor.weight for anchor in anchors)
        lifts = [
            sum([weight * lift(entry, anchor) for _, anchor, weight in anchors]) / (evidence + 2) for entry in entries
        ]
        # The chance that a name has nothing to do with the event's area falls as the event names it more.
        far = (0.1 + 0.9 / (1 + evidence)) / (1 + self._named[key] / 10)
        weights = [far * _anywhere(entry) + own * _locally(entry) for entry, own in zip(entries, lifts, strict=True)]
        for outer, count in self._said_in.get(key, {}).items():
            fits = self._lying_in(key, outer)
            weights = [weight * (1 + 3 * count * is_in) for weight, is_in in zip(weights, fits, strict=True)]
        unlisted = 10 * far + 120_000 * (evidence / (evidence + 25)) ** 3 / (1 + self._named[key] / 10)
        is_small = max(entry.people for entry in entries) < 300_000
        return Weighed(entries, weights, unlisted, lifts[weights.index(max(weights))], evidence, is_small)


def _doubt(mention: Mention) -> float:
    """Many towns have a Central Park or a North Bank that the gazetteer lacks."""
    return 1e6 if mention.is_street else 5e4 * mention.is_ordinary


def _anywhere(entry: Entry) -> float:
    """From afar, people name famous places far more than their sizes would suggest."""
    fame = {"country": 30, "region": 0.3, "county": 0.1}.get(entry.kind, 1)
    if entry.known_as == CODE and entry.kind == "region":
        fame /= 100
    return fame * entry.people**1.5 / (10_000 if entry.known_as in (ALIAS, SHORT) else 300)


def _locally(entry: Entry) -> float:
    """In a crisis, they name small ones far more."""
    return math.sqrt(entry.people) * {ALIAS: 15, SHORT: 40}.get(entry.known_as, 100)
