"""Two texts on one subject that give another number, year, place or person do not make one claim."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from hearsay.evidence.wording import NUMERALS, STEM, language, sentences
from hearsay.timeline.summaries.bags import stop_words

# Times of day are matched only to be passed over.
_TOKEN = re.compile(r"\d\d?:\d\d|([$€£]?\d+(?:[.,]\d+)*(?:%|st|nd|rd|th)?|[^\W\d_]+)")
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}
_OF_PLACE = {"in", "at", "near", "on", "of", "from", "en", "em", "à", "a", "di", "de", "no", "na"}
_OF_HARM = {"dead", "killed", "died", "deaths", "die", "dies", "kills", "toll", "fatalities"}
_CALENDAR = re.compile(r"\w+day|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(\w{0,3}y|ch|il|e|t|ust|\w*ber)?")
_ALIKE_SPELLING = 0.8
_REACH = 3  # words after a number among which is what it counts


class Detail(NamedTuple):
    """Two details compete if they share a role: what a number counts, or where a name stands."""

    words: tuple[str, ...]
    roles: frozenset[str]


def differ(first: str, second: str) -> bool:
    """A detail that one gives and the other leaves out is no difference. It takes a rival in the same role."""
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
    names = [[name for sentence in text for name in _names(sentence)] for text in tokens]
    return _compete(*([name for name in own if not _occurs(name, used[1 - side])] for side, own in enumerate(names)))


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
        before = [word for word in lowered[max(place - _REACH, 0) : place] if word in _OF_HARM]
        named = [f"{word} #" for word in tokens[max(place - 1, 0) : place] if word.lower() not in stop_words()]
        roles = [found[1] + found[3]] if found[1] or found[3] else [*map(_role, counted[:2] + before), *named]
        yield Detail((value,), frozenset(map(str.lower, roles)))


def _names(tokens: list[str]) -> Iterator[Detail]:
    """Runs of capitalised words. Where nearly all words have capitals, only a place can be told, by its preposition."""
    meaningful = [token for token in tokens if token.isalpha() and token.lower() not in stop_words()]
    is_shouted = len(meaningful) > 3 and all(token[0].isupper() for token in meaningful)
    start = None
    for place, token in enumerate([*tokens, ""]):
        is_name = token[:1].isupper() and token.lower() not in stop_words() and not _CALENDAR.fullmatch(token.lower())
        if start is not None and (not is_name or is_shouted):
            before = [word.lower() for word in tokens[:start] if word.lower() not in ("the", "el", "la", "le")][-1:]
            roles = {"place"} if _OF_PLACE & {*before} else set()
            if not is_shouted:
                roles |= {f"{_role(word)} _" for word in before if word not in stop_words()}
                after = [word.lower() for word in tokens[place:] if word.lower() not in stop_words()]
                roles |= {f"_ {_role(word)}" for word in after[:1]}
            yield Detail(tuple(word.lower() for word in tokens[start:place]), frozenset(roles))
            start = None
        if is_name and start is None:
            start = place


def _occurs(name: Detail, words: set[str]) -> bool:
    """One of its words will do, as will its initials, a short form or a slip in spelling."""
    if len(name.words) > 1 and "".join(word[0] for word in name.words) in words:
        return True
    return any(
        own == word or (min(len(own), len(word)) > 3 and (own in word or word in own or _spelt_alike(own, word)))
        for own in name.words
        for word in words
    )


def _spelt_alike(first: str, second: str) -> bool:
    return first[0] == second[0] and SequenceMatcher(None, first, second).ratio() >= _ALIKE_SPELLING
