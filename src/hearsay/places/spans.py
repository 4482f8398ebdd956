"""A post's words, and the runs of them that may name a place."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from msgspec import Struct

from hearsay.places.gazetteer import CODE, Gazetteer
from hearsay.places.memo import Memo
from hearsay.places.names import key_of, uninflected

LONGEST = 5  # words in a name
MOST_SPANS = 100  # of one post
READ_CHARACTERS = 2_000
_MARKUP = re.compile(r"https?://\S+|www\.\S+|pic\.twitter\.com/\S+|@[\w.@-]*\w|&\w+;")
_REPOST = "RT |: "  # once its mention is gone
# With the accents and vowel signs that \w lacks. The second pattern is the same for ASCII, and faster.
_WORD = re.compile(r"([\w\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0980-\u0dff]+)")
_ASCII_WORD = re.compile(r"([A-Za-z0-9_]+)")
_TAG_PARTS = re.compile(r"[A-ZÀ-Þ]+(?![a-zß-ÿ])|(?:Ma?c(?=[A-Z]))?[A-ZÀ-Þ]?[a-zß-ÿ]+")
_JOINING = {" ", "-", "'", "’", "."}
_PARTICLES = ("of", "a", "the", "and")
_GOING_ON = {"street", "landmark", "county", "at", *_PARTICLES}  # a name may go on with these in lower case
_LISTED = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)
_CLASS_OF = {key_of(word): name for name, words in reversed(_LISTED.items()) for word in words.split()}
_ROUTES = set(_LISTED["route"].split())
_OF_STREETS = {"street", "landmark", "opens", "route"}
_NOT_IN_A_STREET = {"at", "to", "title", "other", "crisis", *_PARTICLES}


class Known(Struct, gc=False):
    key: str  # that the gazetteer has
    is_code: bool  # and nothing else


class Word(Struct, eq=False, gc=False):
    text: str
    key: str
    shape: str  # Title, UPPER, CamelCase, lower or digits, by its first letter: T, U, C, l or d
    kind: str  # its class in words.yaml, if any
    lower: int  # how common it is in lower case,
    capital: int  # and with a capital
    is_capital: bool
    is_rare: bool
    may_start: bool
    known: Known | None  # as a name by itself
    is_marked: bool  # a name may start here, or a street be known by it


class Span(Struct, frozen=True, gc=False):
    start: int
    end: int
    key: str
    is_known: bool = False  # to the gazetteer


class Tokens(Struct, gc=False):
    """Each word has the characters before it as its gap. The last gap and word are empty."""

    gaps: list[str]
    words: list[Word]
    marked: list[int]
    is_headline: bool  # its capitals say little

    def text(self, span: Span) -> str:
        text = self.words[span.start].text
        for at in range(span.start + 1, span.end):
            text += self.gaps[at] + self.words[at].text
        return text + "." * (text[-2:-1] == "." and self.gaps[span.end][:1] == ".")  # U.S.

    def joins(self, at: int) -> bool:
        """Whether this word may continue a name."""
        gap = self.gaps[at]
        return gap in _JOINING or (gap == ". " and len(self.words[at - 1].text) < 3)

    def opens_sentence(self, at: int) -> bool:
        return not at or bool(self.gaps[at].strip(" #,-'’&(/"))


def unmarked(text: str) -> str:
    """As much of a post as is read, with "|" for each link and mention. Its copies and reposts come out the same."""
    return _MARKUP.sub("|", text[:READ_CHARACTERS]).removeprefix(_REPOST).rstrip()


class Spans:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer, self._words, self.in_hashtag = gazetteer, Memo(self._read_word), Memo(self._in_hashtag)
        self._known = Memo[str, Known](lambda key: Known(key, all(e.known_as == CODE for e in gazetteer.entries(key))))

    def read(self, text: str) -> Tokens:
        """Of an `unmarked` text."""
        parts = (_ASCII_WORD if text.isascii() else _WORD).split(text + "\n_")
        words = [*map(self._words.__getitem__, parts[1::2])]
        marked = [at for at, word in enumerate(words) if word.is_marked]
        ordinary = [word.is_capital for word in words if word.lower > 2 and len(word.text) > 3] if marked else []
        return Tokens(parts[:-1:2], words, marked, len(ordinary) > 1 and sum(ordinary) > 0.6 * len(ordinary))

    def _read_word(self, text: str) -> Word:
        key, first, rest = key_of(text), text[0], text[1:]
        lower, capital = self._gazetteer.frequency(key)
        is_capital, kind = first.isupper(), _CLASS_OF.get(key, "")
        may_start = is_capital or key in self._gazetteer.openers
        if is_capital:
            shape = "U" if rest.isupper() else "T" if rest.islower() or not rest else "C"
        else:
            shape = "d" if first.isdigit() else "l"
        is_rare = lower < 2 and len(key) > 3
        is_read = may_start or (shape == "l" and (lower < 3 or not first.islower()))
        known = self._look_up(key, is_rare and (may_start or not key.isascii())) if is_read else None
        if known and not may_start:
            entries = self._gazetteer.entries(known.key)
            may_start = any(entry.people > 20_000 or entry.kind == "own" for entry in entries)
            # In a script without capitals, a country's name would pass for an ordinary word.
            if not first.islower() and any(entry.kind == "country" for entry in entries):
                shape, lower, capital = "T", 0, lower
        may_start = may_start and bool(key)
        is_marked = may_start or kind in _OF_STREETS
        return Word(text, key, shape, kind, lower, capital, is_capital, is_rare, may_start, known, is_marked)

    def candidates(self, post: Tokens) -> list[Span]:
        """What the gazetteer has, and capitalised runs that it has not."""
        words, gazetteer, found = post.words, self._gazetteer, []
        for start in post.marked:
            if not (last := words[start]).may_start:
                continue
            key, is_rare, known, end = last.key, last.is_rare, last.known, start + 1
            is_run = last.is_capital and last.kind in ("", "side") and post.gaps[start][-1:] != "#"
            is_opened = key in gazetteer.openers
            while True:
                if known:
                    if (not known.is_code and last.kind not in _PARTICLES) or _is_in_capitals(post, start, end):
                        found.append(Span(start, end, known.key, True))
                elif is_run and end - start < 4 and (is_rare or (last.kind == "county" and end > start + 1)):
                    found.append(Span(start, end, key))
                after = words[end]
                if not (after.is_capital or after.kind in _GOING_ON or is_opened) or end - start == LONGEST:
                    break
                is_run = is_run and after.is_capital and after.kind in ("", "county") and last.kind != "county"
                if not ((post.gaps[end] == " " or post.joins(end)) and (is_run or gazetteer.may_begin(key))):
                    break
                last, key, is_rare, end = after, key + after.key, is_rare or after.is_rare, end + 1
                known = self._look_up(key, is_rare)
        return found[:MOST_SPANS]

    def _look_up(self, key: str, may_be_inflected: bool) -> Known | None:
        if self._gazetteer.entries(key):
            return self._known[key]
        for stem in uninflected(key) if may_be_inflected else ():
            if self._gazetteer.entries(stem):
                return self._known[stem]
        return None

    def _in_hashtag(self, tag: str) -> tuple[str, str] | None:
        """The longest known name inside a hashtag such as #PrayForBoston, as it is written and as a key."""
        parts = _TAG_PARTS.findall(tag)
        if len(parts) == 1:  # only its ordinary ends can show where the words of #prayforboston part
            pieces = [tag[:cut] for cut in range(5, len(tag) - 3) if self._is_ordinary(tag[cut:])]
            pieces += [tag[7:]] * tag.lower().startswith("prayfor")
        elif any(_CLASS_OF.get(part.lower()) in ("storm", "title") for part in parts):
            return None
        else:
            pieces = ["".join(parts[at : at + size]) for at in range(len(parts)) for size in (1, 2, 3)]
        for piece in sorted(pieces, key=len, reverse=True):
            if len(piece) > 3 and any(entry.known_as != CODE for entry in self._gazetteer.entries(key_of(piece))):
                word = self._words[piece]
                if not word.kind and word.lower <= max(0, word.capital - 2) and piece in tag:
                    return piece, word.key
        return None

    def _is_ordinary(self, text: str) -> bool:
        return _CLASS_OF.get(key := text.lower()) == "crisis" or self._gazetteer.frequency(key)[0] > 2


def _is_in_capitals(post: Tokens, start: int, end: int) -> bool:
    """As a code such as "LA" must be, and not merely as a small word of a sentence that is."""
    last = post.words[end - 1]
    is_shouted = last.kind in _PARTICLES and post.gaps[end] == " " and post.words[end].shape == "U"
    return last.text.isupper() and post.words[start].text.isupper() and not is_shouted


def streets(post: Tokens) -> Iterator[Span]:
    """Streets, buildings and open spaces, known by a word such as "Lane" or "Via". IDRISI has too few to learn from."""
    words = post.words
    for at in post.marked:
        if (word := words[at]).kind not in _OF_STREETS or not (word.is_capital or word.kind in ("street", "route")):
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


def _street_start(post: Tokens, last: int) -> int:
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


def _is_english(post: Tokens) -> bool:
    """There "via" names a source."""
    return not any(word.key in ("di", "il", "della", "del", "che", "una", "con", "en", "alla") for word in post.words)
