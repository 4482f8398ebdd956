"""Which spans of a post name places, as far as the post alone can tell: a linear model over named features."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from hearsay.places.arrays import DATA
from hearsay.places.gazetteer import ALIAS, CACHED, SHORT, Entry, Gazetteer
from hearsay.places.own import read_gazetteer
from hearsay.places.spans import Post, Span, Spans, Word, streets

TAGGER = DATA / "tagger.json"
LEAST_ODDS = -3.5  # log odds, under which no context can save a span
CERTAIN = 20.0
UNLISTED_ODDS = 0.5

_IN = ("in", "near", "outside", "en", "em", "bei", "в")

Feature = tuple[str | bool, ...]


class Tagger(msgspec.Struct):
    """Weights by feature: for a span in its post, and then for that result in its event."""

    in_post: dict[str, float]
    in_event: dict[str, float]
    least_name_odds: float = -math.inf  # a name that scores less by itself is not worth reading in its sentence


class Mention(NamedTuple):
    text: str
    key: str
    odds: float
    within: str | None = None  # the key of a region or country that comes straight after: "Paris, Texas"
    is_street: bool = False
    is_ordinary: bool = False  # all its words are, as in "North Bank"
    is_in_hashtag: bool = False


def load_finder(gazetteer: str | None) -> "Finder":
    """With the user's gazetteer at this path, which is read again only when it has changed."""
    path = Path(gazetteer) if gazetteer else None
    return _load_finder(path, path and path.is_file() and path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _load_finder(path: Path | None, _modified: object) -> "Finder":
    return Finder(
        Gazetteer(read_gazetteer(path) if path else ()), msgspec.json.decode(TAGGER.read_bytes(), type=Tagger)
    )


def spelt(feature: Feature) -> str:
    return " ".join(map(str, feature))


def contains(outer: Entry, inner: Entry) -> bool:
    if outer.kind not in ("country", "region") or inner.kind == "country" or outer.country != inner.country:
        return False
    if outer.kind == "country" or inner.region == outer.name:
        return outer is not inner
    return inner.kind != "region" and math.dist(outer.point, inner.point) < min(outer.radius, 60)


def _follows_in(post: Post, span: Span) -> bool:
    """A rare name after "in" or "near". The model learns to trust the gazetteer, which lacks most villages."""
    words, after = post.words[span.start : span.end], post.words[span.end]
    return (
        post.words[span.start - 1].key in _IN
        and post.gaps[span.start] == " "
        and not (post.is_headline or (after.is_capital and post.joins(span.end)) or post.gaps[span.end] in ("'", "’"))
        and all(word.shape == "T" and word.kind != "storm" for word in words)
        and any(word.lower == word.capital == 0 for word in words)
    )


class Finder:
    def __init__(self, gazetteer: Gazetteer, tagger: Tagger) -> None:
        self.gazetteer, self.tagger, self.spans = gazetteer, tagger, Spans(gazetteer)
        self._name_odds = lru_cache(CACHED)(self._name_odds_uncached)
        self._weight = lru_cache(CACHED)(lambda feature: tagger.in_post.get(spelt(feature), 0))
        self._lies_in = lru_cache(CACHED)(self._lies_in_uncached)

    def mentions(self, text: str) -> list[Mention]:
        """In the post's order. Of spans that overlap, the likeliest is kept, and then the longest."""
        post = self.spans.read(text)
        scored = [(CERTAIN - 1, span, True) for span in streets(post) if not self._is_town(span.key)]
        spans = self.spans.candidates(post)
        known = [span for span in spans if self.gazetteer.entries(span.key)]
        for span in spans:
            if span.key in self.gazetteer.own and self._is_meant(post, span):
                scored.append((CERTAIN, span, False))
                continue
            if span.end == span.start + 1 and post.words[span.start].kind == "landmark" and not self._is_town(span.key):
                continue  # villages are called Duomo and Plaza
            odds = self._name_odds(span.key, tuple(post.words[span.start : span.end]), post.is_headline)
            if span not in known and _follows_in(post, span):
                scored.append((UNLISTED_ODDS, span, False))
            elif odds > self.tagger.least_name_odds:
                odds += sum(map(self._weight, self.features_around(post, span, known)))
                if odds > LEAST_ODDS:
                    scored.append((odds, span, False))
        if len(scored) > 1:
            scored = [
                (self._best_within(post, span, odds, scored), span, is_street) for odds, span, is_street in scored
            ]
        found, taken = {}, set[int]()
        for odds, span, is_street in sorted(scored, key=lambda each: (-each[0], each[1].start - each[1].end)):
            if taken.isdisjoint(range(span.start, span.end)):
                taken.update(range(span.start, span.end))
                is_ordinary = all(word.lower > 1 for word in post.words[span.start : span.end])
                within = self._within(post, span, known)
                found[span.start] = Mention(post.text(span), span.key, odds, within, is_street, is_ordinary)
        for at, gap in enumerate(post.gaps if "#" in text else ()):
            if gap[-1:] == "#" and at not in taken and (name := self.spans.in_hashtag(post.words[at].text)):
                found[at] = Mention(*name, 0, is_in_hashtag=True)
        return [found[start] for start in sorted(found)]

    def name_features(self, key: str, words: tuple[Word, ...], is_headline: bool) -> list[str]:
        """Never the name itself, which would say nothing of another crisis."""
        entries, first, last = self.gazetteer.entries(key), words[0], words[-1]
        best = max(
            entries, key=lambda entry: entry.people / (30 if entry.known_as in (ALIAS, SHORT) else 1), default=None
        )
        size = round(math.log10(best.people)) if best else 0
        known = f"{best.kind}{best.known_as}" if best else "unknown"
        form = f"{first.shape}{min(len(words), 3)}"
        lower, capital = min(word.lower for word in words), min(word.capital for word in words)
        if max(len(word.key) for word in words) < 3:
            form, lower, capital = "code", 0, 0
        return [
            f"known {known}",
            f"size {size}",
            f"known {known} size {size}",
            f"known {known} form {form}",
            f"form {form} size {size} headline {is_headline}",
            f"lower {lower} single {len(words) == 1}",
            f"capital {capital} size {size} single {len(words) == 1}",
            f"cased {capital - lower} single {len(words) == 1}",
            f"most lower {max(word.lower for word in words)} known {bool(best)} single {len(words) == 1}",
            f"letters {min(len(key), 5)} shape {first.shape}",
            f"first {first.kind} known {bool(best)} single {len(words) == 1}",
            f"last {last.kind} known {bool(best)}",
            f"possessive {not key.endswith(last.key)} size {size}",
            f"ending {'' if best else key[-3:]}",
        ]

    def features_around(self, post: Post, span: Span, known: list[Span]) -> list[Feature]:
        """`known` are the post's spans that the gazetteer has."""
        (gaps, words, is_headline), (start, end, key) = post, span
        before, after, is_known = words[start - 1], words[end], span in known
        gap, next_gap = gaps[start].strip()[-1:], gaps[end].strip()[:1]
        left, right = gap.strip("#") or before.kind or before.shape, next_gap or after.kind or after.shape
        follows = precedes = is_inside = is_region = is_listed = has_region = False
        for other in known:
            if other.end == start:
                follows, is_region = True, is_region or self._lies_in(other.key, key)
            elif other.start == end:
                precedes, has_region = True, has_region or self._lies_in(key, other.key)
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

    def _best_within(self, post: Post, span: Span, odds: float, scored: list[tuple[float, Span, bool]]) -> float:
        """If "Santiago" is a place, so is the "Santiago de Compostela" that it begins."""
        start, end, key = span
        if (
            end - start > 1
            and post.words[start].is_capital
            and post.words[end - 1].is_capital
            and self.gazetteer.entries(key)
        ):
            return max(inner for inner, other, _ in scored if start <= other.start and other.end <= end)
        return odds

    def _name_odds_uncached(self, key: str, words: tuple[Word, ...], is_headline: bool) -> float:
        return sum(self.tagger.in_post.get(name, 0) for name in self.name_features(key, words, is_headline))

    def _within(self, post: Post, span: Span, spans: list[Span]) -> str | None:
        if post.gaps[span.end].strip(" #") in ("", ",", "("):
            for other in reversed(spans):
                if other.start == span.end and self._lies_in(span.key, other.key):
                    return other.key
        return None

    def _lies_in_uncached(self, inner: str, outer: str) -> bool:
        """The words "Lebanon, Ohio" is one place, and "Canada, Spain" are two, though Spain has a Cañada."""
        inners, outers = self.gazetteer.entries(inner), self.gazetteer.entries(outer)
        if any(entry.kind == "country" for entry in inners):
            outers = tuple(entry for entry in outers if entry.kind == "region")
        return inner != outer and any(contains(large, small) for large in outers for small in inners)

    def _is_town(self, key: str) -> bool:
        """Such as College Station. A village called Central Park is seldom what is meant."""
        return any(entry.people > 20_000 for entry in self.gazetteer.entries(key))

    def _is_meant(self, post: Post, span: Span) -> bool:
        """A user's name that is also an ordinary word, such as Market, needs a capital that means something."""
        first = post.words[span.start]
        is_marked = first.is_capital and not (post.is_headline or post.opens_sentence(span.start))
        return span.end - span.start > 1 or first.lower < 2 or is_marked
