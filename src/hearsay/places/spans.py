"""A post's words, and the runs of them that may name a place."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

from hearsay.places.gazetteer import CACHED, CODE, Gazetteer
from hearsay.places.names import key_of

LONGEST = 5  # words in a name
MOST_SPANS = 100  # of one post
READ_CHARACTERS = 2_000
_MARKUP = re.compile(r"https?://\S+|www\.\S+|pic\.twitter\.com/\S+|@[\w.@-]*\w|&\w+;")
_LETTER = r"\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0980-\u0dff"  # with the accents and vowel signs that \w lacks
_WORDS = re.compile(rf"([^{_LETTER}]*)([{_LETTER}]+)")
_TAG_PARTS = re.compile(r"[A-ZÀ-Þ]+(?![a-zß-ÿ])|(?:Ma?c(?=[A-Z]))?[A-ZÀ-Þ]?[a-zß-ÿ]+")
_JOINING = {" ", "-", "'", "’", "."}
_PARTICLES = ("of", "a", "the", "and")
_GOING_ON = {"street", "landmark", "county", "at", *_PARTICLES}  # a name may go on with these in lower case
_LISTED = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)
_CLASS_OF = {key_of(word): name for name, words in reversed(_LISTED.items()) for word in words.split()}
_ROUTES = set(_LISTED["route"].split())
_OF_STREETS = {"street", "landmark", "opens", "route"}
_NOT_IN_A_STREET = {"at", "to", "title", "other", "crisis", *_PARTICLES}


class Word(NamedTuple):
    text: str
    key: str
    shape: str  # Title, UPPER, CamelCase, lower or digits, by its first letter: T, U, C, l or d
    kind: str  # its class in words.yaml, if any
    lower: int  # how common it is in lower case,
    capital: int  # and with a capital
    is_capital: bool
    may_start: bool


class Span(NamedTuple):
    start: int
    end: int
    key: str


class Post(NamedTuple):
    """Each word has the characters before it as its gap. The last gap and word are empty."""

    gaps: tuple[str, ...]
    words: list[Word]
    is_headline: bool  # its capitals say little

    def text(self, span: Span) -> str:
        rest = (self.gaps[at] + self.words[at].text for at in range(span.start + 1, span.end))
        text = self.words[span.start].text + "".join(rest)
        return text + "." * (text[-2:-1] == "." and self.gaps[span.end][:1] == ".")  # U.S.

    def joins(self, at: int) -> bool:
        """Whether this word may continue a name."""
        gap = self.gaps[at]
        return gap in _JOINING or (gap == ". " and len(self.words[at - 1].text) < 3)

    def opens_sentence(self, at: int) -> bool:
        return not at or bool(self.gaps[at].strip(" #,-'’&(/"))


class Spans:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer, self._word = gazetteer, lru_cache(CACHED)(self._read_word)
        self.in_hashtag, self._known = lru_cache(CACHED)(self._in_hashtag), lru_cache(CACHED)(self._look_up)

    def read(self, text: str) -> Post:
        gaps, spelt = zip(*_WORDS.findall(_MARKUP.sub("|", text[:READ_CHARACTERS]).rstrip() + "\n_"), strict=True)
        words = [*map(self._word, spelt)]
        ordinary = [word.is_capital for word in words if word.lower > 2 and len(word.text) > 3]
        return Post(gaps, words, len(ordinary) > 1 and sum(ordinary) > 0.6 * len(ordinary))

    def _read_word(self, text: str) -> Word:
        key, (first, rest) = key_of(text), (text[0], text[1:])
        if first.isupper():
            shape = "U" if rest.isupper() else "T" if rest.islower() or not rest else "C"
        else:
            shape = "d" if first.isdigit() else "l"
        lower, capital = self._gazetteer.frequency(key)
        is_capital, kind = first.isupper(), _CLASS_OF.get(key, "")
        may_start = is_capital or key in self._gazetteer.openers
        if not may_start and shape == "l" and (lower < 3 or not text.islower()):  # or its script has no capitals
            may_start = any(entry.people > 20_000 or entry.kind == "own" for entry in self._gazetteer.entries(key))
        return Word(text, key, shape, kind, lower, capital, is_capital, may_start and bool(key))

    def candidates(self, post: Post) -> list[Span]:
        """What the gazetteer has, and capitalised runs that it has not."""
        words, gazetteer, found = post.words, self._gazetteer, []
        for start in [at for at, word in enumerate(words) if word.may_start]:
            last, key, is_rare = words[start], "", False
            is_run = last.is_capital and last.kind in ("", "side") and post.gaps[start][-1:] != "#"
            is_opened = last.key in gazetteer.openers
            for end in range(start + 1, start + LONGEST + 1):
                key, is_rare = key + last.key, is_rare or (last.lower < 2 and len(last.key) > 3)
                if known := self._known(key, is_rare):
                    is_code = words[start].text.isupper() and last.text.isupper()
                    if is_code or (known[1] and last.kind not in _PARTICLES):
                        found.append(Span(start, end, known[0]))
                elif is_run and end - start < 4 and (is_rare or (last.kind == "county" and end > start + 1)):
                    found.append(Span(start, end, key))
                after = words[end]
                if not ((after.is_capital or after.kind in _GOING_ON or is_opened) and post.joins(end)):
                    break
                is_run = is_run and after.is_capital and after.kind in ("", "county") and last.kind != "county"
                if not (is_run or gazetteer.begins(key)):
                    break
                last = after
        return found[:MOST_SPANS]

    def _look_up(self, key: str, is_rare: bool) -> tuple[str, bool] | None:
        """The key that the gazetteer has, and whether it is more than a code. Many write "Haitis" for "Haiti's"."""
        if is_rare and len(key) > 4 and not self._gazetteer.entries(key):
            key = key.removesuffix("s")
        entries = self._gazetteer.entries(key)
        return (key, any(entry.known_as != CODE for entry in entries)) if entries else None

    def _in_hashtag(self, tag: str) -> tuple[str, str] | None:
        """The longest known name inside a hashtag such as #PrayForBoston, as it is written and as a key."""
        parts = _TAG_PARTS.findall(tag)
        if len(parts) == 1:  # only its ordinary ends can show where the words of #prayforboston part
            pieces = [tag[:cut] for cut in range(5, len(tag) - 3) if self._is_ordinary(tag[cut:])]
            pieces += [tag[7:]] * tag.lower().startswith("prayfor")
        elif any(self._word(part).kind in ("storm", "title") for part in parts):
            return None
        else:
            runs = (
                (start, end) for start in range(len(parts)) for end in range(start + 1, min(len(parts), start + 3) + 1)
            )
            pieces = ["".join(parts[start:end]) for start, end in runs]
        for piece in sorted(pieces, key=len, reverse=True):
            word = self._word(piece or "_")
            known = [entry for entry in self._gazetteer.entries(word.key) if entry.known_as != CODE]
            if (
                known
                and len(word.key) > 3
                and not word.kind
                and word.lower <= max(0, word.capital - 2)
                and piece in tag
            ):
                return piece, word.key
        return None

    def _is_ordinary(self, text: str) -> bool:
        word = self._word(text)
        return word.kind == "crisis" or word.lower > 2


def streets(post: Post) -> Iterator[Span]:
    """Streets, buildings and open spaces, known by a word such as "Lane" or "Via". IDRISI has too few to learn from."""
    words = post.words
    for at in [at for at, word in enumerate(words) if word.kind in _OF_STREETS]:
        if not ((word := words[at]).is_capital or word.kind in ("street", "route")):
            continue
        start, end, after = at, at + 1, words[at + 1]
        if word.key in _ROUTES and after.text.isdigit() and len(after.text) < 4:
            end += post.gaps[end] == "-" or (post.gaps[end] == " " and word.key != "i")
        elif word.kind in ("street", "landmark"):
            start = _street_start(post, at)
            if not word.is_capital and not (
                start and words[start - 1].key in ("on", "at", "in", "along", "down", "near")
            ):
                continue
            # "Wall Street Journal" goes on, and so does "Plaza Towers Elementary", whose end is found later.
            if post.joins(end) and after.is_capital and after.kind not in _NOT_IN_A_STREET and not post.is_headline:
                continue
        elif word.kind == "opens" and (word.key != "via" or not _is_english(post)):
            while end - at < 4 and post.joins(end) and (words[end].is_capital or words[end].kind in ("of", "the")):
                end += 1
            while not words[end - 1].is_capital:
                end -= 1
        if end - start > 1:
            yield Span(start, end, "".join(word.key for word in words[start:end]))


def _street_start(post: Post, last: int) -> int:
    start, words = last, post.words
    while start and last - start < 3 and post.joins(start):
        before = words[start - 1]
        is_ordinal = before.shape == "d" and before.key.endswith(("st", "nd", "rd", "th"))
        if before.text == "s" and start > 1 and words[start - 2].is_capital:  # St Mary's Hospital
            start -= 2
            continue
        if not (before.is_capital or is_ordinal) or before.kind in _NOT_IN_A_STREET:
            break
        # Where any word would have a capital, an ordinary one counts only as the one word before "Street".
        is_ordinary = before.lower > max(1, before.capital) or before.key.endswith(("ed", "ing"))
        if is_ordinary and (post.is_headline or post.opens_sentence(start - 1)):
            is_verb = before.key.endswith(("ed", "ing", "s"))
            return start - (start == last and not is_verb and words[last].kind == "street")
        start -= 1
    return start


def _is_english(post: Post) -> bool:
    """There "via" names a source."""
    return not any(word.key in ("di", "il", "della", "del", "che", "una", "con", "en", "alla") for word in post.words)
