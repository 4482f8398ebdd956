"""Posts of one story that differ from its headline in a number or a name."""

import re
from collections import defaultdict

from hearsay.stories.terms import NUMERALS

# Hashtags and times of day are matched only to be passed over.
_TOKEN = re.compile(r"#\w+|\d\d?:\d\d|(\d+(?:[.,]\d+)*|[^\W\d]\w*)")
_MID_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d]\w*")
_NUMERALS = NUMERALS | {"one": "1", "dozen": "12", "dozens": "dozens", "hundreds": "hundreds", "thousands": "thousands"}


def differing(texts: list[str]) -> list[list[int]]:
    """The places of the plain texts that differ from the first, grouped by what they say instead, commonest first."""
    if len(texts) < 2:
        return []
    tokens = [set(_TOKEN.findall(text)) for text in texts]
    # A capital marks a name only on a word that some post has in mid-sentence, and that none writes without one.
    capitalised = {word for text in texts for word in _MID_SENTENCE.findall(text)}
    common = {token for own in tokens for token in own if token.islower()}
    numbers = [{_number(token) for token in own} - {""} for own in tokens]
    lowered = [{token.lower() for token in own} for own in tokens]
    names = [
        {t.lower() for t in own & capitalised if t.istitle() and len(t) > 2 and not _number(t)} - common
        for own in tokens
    ]

    groups = defaultdict(list)
    for place in range(1, len(texts)):
        if other_numbers := numbers[place] - numbers[0]:
            groups[frozenset(other_numbers)].append(place)
        elif (other_names := names[place] - lowered[0]) and names[0] - lowered[place]:
            groups[frozenset(other_names)].append(place)
    return sorted(groups.values(), key=len, reverse=True)


def _number(token: str) -> str:
    return token.replace(",", "") if token[:1].isdigit() else _NUMERALS.get(token.lower(), "")
