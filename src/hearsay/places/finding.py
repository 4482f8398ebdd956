"""Which spans of a post name places, as far as the post alone can tell: a linear model over named features."""

import math
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from hearsay.places.arrays import DATA
from hearsay.places.gazetteer import ALIAS, SHORT, Entry, Gazetteer
from hearsay.places.memo import MOST, Memo
from hearsay.places.own import read_gazetteer
from hearsay.places.spans import Span, Spans, Tokens, streets

TAGGER = DATA / "tagger.json"
LEAST_ODDS = -3.5  # log odds, under which no context can save a span
CERTAIN = 20.0
STREET = CERTAIN - 1
UNLISTED_ODDS = 0.5

_IN = ("in", "near", "outside", "en", "em", "bei", "в")

Feature = tuple[str | bool, ...]


class Tagger(msgspec.Struct):
    """Weights by feature: for a span in its post, and then for that result in its event."""

    in_post: dict[str, float]
    in_event: dict[str, float]
    least_name_odds: float = -math.inf  # a name that scores less by itself is not worth reading in its sentence


class Mention(msgspec.Struct, frozen=True, gc=False):
    text: str
    key: str
    odds: float
    within: str | None = None  # the key of a region or country that comes straight after: "Paris, Texas"
    is_street: bool = False
    is_ordinary: bool = False  # all its words are, as in "North Bank"
    is_in_hashtag: bool = False


class Name(NamedTuple):
    """What the model sees of a name by itself. Never the name, which would say nothing of another crisis."""

    known: str
    size: int
    shape: str
    words: int
    letters: int
    is_code: bool
    lower: int
    most_lower: int
    capital: int
    first: str
    last: str
    is_possessive: bool
    is_headline: bool

    def features(self) -> list[str]:
        known, size, is_known, single = self.known, self.size, self.known != "unknown", self.words == 1
        form, lower, capital = (
            ("code", 0, 0) if self.is_code else (f"{self.shape}{self.words}", self.lower, self.capital)
        )
        return [
            f"known {known}",
            f"size {size}",
            f"known {known} size {size}",
            f"known {known} form {form}",
            f"form {form} size {size} headline {self.is_headline}",
            f"lower {lower} single {single}",
            f"capital {capital} size {size} single {single}",
            f"cased {capital - lower} single {single}",
            f"most lower {self.most_lower} known {is_known} single {single}",
            f"letters {self.letters} shape {self.shape}",
            f"first {self.first} known {is_known} single {single}",
            f"last {self.last} known {is_known}",
            f"possessive {self.is_possessive} size {size}",
        ]


def load_finder(gazetteer: str | None) -> "Finder":
    """With the user's gazetteer at this path, which is read again only when it has changed."""
    path = Path(gazetteer) if gazetteer else None
    return _load_finder(path, path and path.is_file() and path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _load_finder(path: Path | None, _modified: object) -> "Finder":
    return Finder(
        Gazetteer(read_gazetteer(path) if path else ()), msgspec.json.decode(TAGGER.read_bytes(), type=Tagger)
    )


def ending(span: Span) -> str:
    return f"ending {'' if span.is_known else span.key[-3:]}"


def spelt(feature: Feature) -> str:
    return " ".join(map(str, feature))


def contains(outer: Entry, inner: Entry) -> bool:
    if outer.kind not in ("country", "region") or inner.kind == "country" or outer.country != inner.country:
        return False
    if outer.kind == "country" or inner.region == outer.name:
        return outer is not inner
    return inner.kind != "region" and math.dist(outer.point, inner.point) < min(outer.radius, 60)


def _follows_in(post: Tokens, span: Span) -> bool:
    """A rare name after "in" or "near". The model learns to trust the gazetteer, which lacks most villages."""
    if post.words[span.start - 1].key not in _IN or post.gaps[span.start] != " " or post.is_headline:
        return False
    words, after = post.words[span.start : span.end], post.words[span.end]
    return (
        not ((after.is_capital and post.joins(span.end)) or post.gaps[span.end] in ("'", "’"))
        and all(word.shape == "T" and word.kind != "storm" for word in words)
        and any(word.lower == word.capital == 0 for word in words)
    )


def _best_within(post: Tokens, span: Span, odds: float, scored: list[tuple[float, Span]]) -> float:
    """If "Santiago" is a place, so is the "Santiago de Compostela" that it begins."""
    start, end = span.start, span.end
    if end - start > 1 and span.is_known and post.words[start].is_capital and post.words[end - 1].is_capital:
        return max(inner for inner, other in scored if start <= other.start and other.end <= end)
    return odds


class Finder:
    def __init__(self, gazetteer: Gazetteer, tagger: Tagger) -> None:
        self.gazetteer, self.tagger, self.spans = gazetteer, tagger, Spans(gazetteer)
        weights = tagger.in_post
        self._weights = Memo[Feature, float](lambda feature: weights.get(spelt(feature), 0))
        self._name_weights = Memo[Name, float](lambda name: sum(weights.get(each, 0) for each in name.features()))
        self._name_odds: dict[Hashable, float] = {}
        self._lies_in = Memo(self._find_lies_in)

    def mentions(self, text: str) -> tuple[Mention, ...]:
        """Of an `unmarked` text, in its order. Of spans that overlap, the likeliest is kept, and then the longest."""
        post = self.spans.read(text)
        if not post.marked and "#" not in text:
            return ()
        spans = self.spans.candidates(post)
        known = [span for span in spans if span.is_known]
        scored = [(STREET, span) for span in streets(post) if not self._is_town(span.key)]
        scored += [(odds, span) for span in spans if (odds := self._odds(post, span, known)) > LEAST_ODDS]
        ranked = scored
        if len(scored) > 1:
            ranked = [(_best_within(post, span, odds, scored), span) for odds, span in scored]
            ranked.sort(key=lambda each: (-each[0], each[1].start - each[1].end))
        found: dict[int, Mention] = {}
        taken: set[int] = set()
        for odds, span in ranked:
            if taken.isdisjoint(covered := range(span.start, span.end)):
                taken.update(covered)
                is_ordinary = min([post.words[at].lower for at in covered]) > 1
                is_street = odds == STREET and not span.is_known
                key = span.key if span.is_known or is_street else self._area_of(post, span)
                within = self._within(post, span, known) if known and known[-1].start >= span.end else None
                found[span.start] = Mention(post.text(span), key, odds, within, is_street, is_ordinary)
        for at in [at for at, gap in enumerate(post.gaps) if gap != " " and gap[-1:] == "#"] if "#" in text else ():
            if at not in taken and (name := self.spans.in_hashtag[post.words[at].text]):
                found[at] = Mention(*name, 0, is_in_hashtag=True)
        return tuple([found[start] for start in sorted(found)])

    def _odds(self, post: Tokens, span: Span, known: list[Span]) -> float:
        words = post.words[span.start : span.end]
        if span.key in self.gazetteer.own and self._is_meant(post, span):
            return CERTAIN
        if len(words) == 1 and words[0].kind == "landmark" and not self._is_town(span.key):
            return -math.inf  # villages are called Duomo and Plaza
        if not span.is_known and _follows_in(post, span):
            return UNLISTED_ODDS
        if (odds := self._name_odds.get(asked := (post.is_headline, *words))) is None:
            if len(self._name_odds) > MOST:
                self._name_odds.clear()
            odds = self._name_weights[self.name(post, span)] + self.tagger.in_post.get(ending(span), 0)
            self._name_odds[asked] = odds
        if odds <= self.tagger.least_name_odds:
            return -math.inf
        return odds + sum(map(self._weights.__getitem__, self.features_around(post, span, known)))

    def name(self, post: Tokens, span: Span) -> Name:
        words, known, size = post.words[span.start : span.end], "unknown", 0
        if span.is_known:
            entries = self.gazetteer.entries(span.key)
            best = max(entries, key=lambda entry: entry.people / (30 if entry.known_as in (ALIAS, SHORT) else 1))
            known, size = f"{best.kind}{best.known_as}", round(math.log10(best.people))
        first, last, lower = words[0], words[-1], [word.lower for word in words]
        return Name(
            known,
            size,
            first.shape,
            min(len(words), 3),
            min(len(span.key), 5),
            max([len(word.key) for word in words]) < 3,
            min(lower),
            max(lower),
            min([word.capital for word in words]),
            first.kind,
            last.kind,
            last.key.isascii() and not span.key.endswith(last.key),
            post.is_headline,
        )

    def features_around(self, post: Tokens, span: Span, known: list[Span]) -> list[Feature]:
        """`known` are the post's spans that the gazetteer has."""
        gaps, words, is_headline = post.gaps, post.words, post.is_headline
        start, end, key, is_known = span.start, span.end, span.key, span.is_known
        before, after = words[start - 1], words[end]
        gap, next_gap = gaps[start].strip()[-1:], gaps[end].strip()[:1]
        left, right = gap.strip("#") or before.kind or before.shape, next_gap or after.kind or after.shape
        follows = precedes = is_inside = is_region = is_listed = has_region = False
        for other in known:
            if other.end == start:
                follows, is_region = True, is_region or self._lies_in[other.key, key]
            elif other.start == end:
                precedes, has_region = True, has_region or self._lies_in[key, other.key]
            elif other.start <= start and end <= other.end:
                is_inside = is_inside or other is not span
            elif (other.end == start - 1 and before.kind == "and") or (other.start == end + 1 and after.kind == "and"):
                is_listed = True
        return [
            ("gap", gap, words[start].shape, is_known),
            ("left", left, is_known),
            ("right", right, is_known),
            ("between", left, right),
            ("before", before.key if gap in "#" else gap),
            ("after", next_gap or after.key),
            ("before is", gap, before.shape, before.lower > 1, follows, is_headline),
            ("after is", next_gap, after.shape, after.lower > 1, precedes, is_headline),
            ("listed", is_listed),
            ("inside", is_inside, is_known),
            ("has region", has_region),
            ("is region", is_region, len(key) < 3),
        ]

    def _area_of(self, post: Tokens, span: Span) -> str:
        """The key of an unknown name. The French Alps are in the Alps."""
        last = post.words[span.end - 1].key
        return last if any(entry.kind == "area" for entry in self.gazetteer.entries(last)) else span.key

    def _within(self, post: Tokens, span: Span, spans: list[Span]) -> str | None:
        if post.gaps[span.end].strip(" #") in ("", ",", "("):
            for other in reversed(spans):
                if other.start == span.end and self._lies_in[span.key, other.key]:
                    return other.key
        return None

    def _find_lies_in(self, keys: tuple[str, str]) -> bool:
        """The words "Lebanon, Ohio" is one place, and "Canada, Spain" are two, though Spain has a Cañada."""
        inners, outers = map(self.gazetteer.entries, keys)
        if any(entry.kind == "country" for entry in inners):
            outers = tuple(entry for entry in outers if entry.kind == "region")
        return keys[0] != keys[1] and any(contains(large, small) for large in outers for small in inners)

    def _is_town(self, key: str) -> bool:
        """Such as College Station. A village called Central Park is seldom what is meant."""
        return any(entry.people > 20_000 for entry in self.gazetteer.entries(key))

    def _is_meant(self, post: Tokens, span: Span) -> bool:
        """A user's name that is also an ordinary word, such as Market, needs a capital that means something."""
        first = post.words[span.start]
        is_marked = first.is_capital and not (post.is_headline or post.opens_sentence(span.start))
        return span.end - span.start > 1 or first.lower < 2 or is_marked
