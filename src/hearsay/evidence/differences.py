"""Two texts on one subject that give another number, year, place or person do not make one claim."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from hearsay.evidence.wording import NUMERALS, STEM, language, sentences
from hearsay.timeline.summaries.bags import stop_words

# Times of day are matched only to be passed over.
_TOKEN = re.compile(r"\d\d?:\d\d|([$€£]?\d+(?:[.,]\d+)*(?:%|st|nd|rd|th)?|[^\W\d_]+)")
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_OF_PLACE = {"in", "at", "near", "en", "em", "à", "no", "na"}
_OF_HARM = {"dead", "killed", "died", "deaths", "die", "dies", "kills", "toll", "fatalities"}
_CALENDAR = re.compile(r"\w+day|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(\w{0,3}y|ch|il|e|t|ust|\w*ber)?")
_ALIKE_SPELLING = 0.8
_REACH = 3  # words after a number among which is what it counts


class Detail(NamedTuple):
    """Two details compete if they share a role: what a number counts, or where a name stands."""

    words: tuple[str, ...]
    roles: frozenset[str]


def differ(first: str, second: str, is_name: Callable[[str], bool] = lambda _: False, *, loosely: bool = False) -> bool:
    """A detail that one gives and the other leaves out is no difference. It takes a rival in the same role.

    A sentence's first word always has a capital, so `is_name` says whether it is one. `loosely`, it always is, and
    first names compete too.
    """
    tokens = [[_tokens(sentence) for sentence in sentences(text)] for text in (first, second)]
    numbers = [[number for sentence in text for number in _numbers(sentence)] for text in tokens]
    values = [{number.words for number in own} for own in numbers]
    if _compete(
        *([number for number in own if number.words not in values[1 - side]] for side, own in enumerate(numbers))
    ):
        return True
    used = [{token.lower() for sentence in text for token in sentence} for text in tokens]
    # German writes every noun with a capital, and between two languages no word shows a name's role.
    if not language(first) == language(second) != "de":
        return False
    names = [
        [name for sentence in text for name in _names(sentence, used[1 - side], is_name, loosely)]
        for side, text in enumerate(tokens)
    ]
    return _compete(*names)


def _compete(ours: list[Detail], theirs: list[Detail]) -> bool:
    return any(our.roles & their.roles for our in ours for their in theirs)


def _tokens(sentence: str) -> list[str]:
    return [token for token in _TOKEN.findall(re.sub(r"(?<=\b[A-Z])\.|['’]s\b", "", sentence)) if token]


def _role(word: str) -> str:
    return "dead" if word in _OF_HARM else word.removesuffix("s")[:STEM]


def _numbers(tokens: list[str]) -> Iterator[Detail]:
    lowered = [NUMERALS.get(token.lower(), token.lower()) for token in tokens]
    for place, token in enumerate(lowered):
        if not (found := re.fullmatch(r"([$€£]?)([\d.,]+)(%?)\w*", token)):
            continue
        after = lowered[place + 1 : place + 1 + _REACH]
        if re.fullmatch(r"(19|20)\d\d", token):
            yield Detail((token,), frozenset({"year"}))
            continue
        digits = re.sub(r"[.,](?=\d{3}\b)", "", found[2]).replace(",", ".")
        value = f"{float(digits) * _SCALES.get(after[0] if after else '', 1):g}" if digits.count(".") < 2 else digits
        counted = [word for word in after if word.isalpha() and word not in stop_words() and word not in _SCALES]
        earlier = lowered[max(place - _REACH, 0) : place]
        before = ["dead"] if "toll" in earlier or _OF_HARM & {*earlier[-1:]} else []
        named = [f"{word} #" for word in tokens[max(place - 1, 0) : place] if word.lower() not in stop_words()]
        roles = [found[1] + found[3]] if found[1] or found[3] else [*map(_role, counted[:2] + before), *named]
        yield Detail((value,), frozenset(map(str.lower, roles)))


def _names(tokens: list[str], others: set[str], is_name: Callable[[str], bool], loosely: bool) -> Iterator[Detail]:
    """Runs of capitalised words that the other text lacks. In a title, where all have capitals, only places show."""
    lowered = [token.lower() for token in tokens]
    meaningful = [place for place, word in enumerate(lowered) if word.isalpha() and word not in stop_words()]
    is_title = len(meaningful) > 3 and all(tokens[place][0].isupper() for place in meaningful)
    lacking = {
        place
        for place in meaningful
        if tokens[place][0].isupper()
        and not _CALENDAR.fullmatch(lowered[place])
        and not _occurs(lowered[place], others)
    }
    for is_lacking, run in groupby(range(len(tokens)), lacking.__contains__):
        first, last = (places := list(run))[0], places[-1]
        if (
            not is_lacking
            or (last == 0 and not (loosely or is_name(lowered[0])))
            or "".join(lowered[place][0] for place in places) in others - stop_words()
        ):
            continue
        before = [word for word in lowered[:first] if word not in ("the", "el", "la", "le")][-1:]
        after = [place for place in meaningful if place > last][:1]
        # In "Mike Brown" and "Michael Brown", the rest of the name is the same.
        is_part = after == [last + 1] and tokens[last + 1][0].isupper() and not is_title
        if is_part and not loosely:
            continue
        roles = {f"{word} _" for word in before if word in _OF_PLACE}
        if not is_title:
            roles |= {f"{_role(word)} _" for word in before if word not in stop_words()}
            roles |= {f"_ {_role(lowered[place])}" for place in after}
        yield Detail(tuple(lowered[first : last + 1]), frozenset(roles))


def _occurs(name: str, words: set[str]) -> bool:
    """A short form will do, or a slip in spelling."""
    long = (word for word in words if min(len(name), len(word)) > 3)
    return name in words or any(name in word or word in name or _spelt_alike(name, word) for word in long)


def _spelt_alike(first: str, second: str) -> bool:
    return first[0] == second[0] and SequenceMatcher(None, first, second).ratio() >= _ALIKE_SPELLING
