"""The key under which a name is looked up, which is the same for "São Paulo", "SAO PAULO" and "#saopaulo"."""

import re
import unicodedata
from itertools import product

_NOT_LETTERS = re.compile(r"[\W_]+")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʻ": "", "ʼ": ""})
_SHORT = {"saint": "st", "fort": "ft", "mount": "mt", "street": "st", "road": "rd", "avenue": "ave", "lane": "ln"}
_SHORT |= {"boulevard": "blvd", "highway": "hwy", "square": "sq", "drive": "dr"}
# The endings of Russian and Ukrainian cases, and those that they replace. Keys have "и" for "й", and "і" for "ї".
_CASES = {"е": ("", "а", "ь"), "и": ("я", "ь", "а"), "і": ("", "а", "я"), "у": ("а", ""), "а": ("",), "ы": ("а",)}
_CASES |= {"ю": ("я",), "я": ("ь",), "ом": ("",), "ові": ("ів",), "ова": ("ів",), "єві": ("ів",), "єва": ("ів",)}


def key_of(name: str) -> str:
    lower = name.casefold()
    if lower.isascii() and lower.isalnum():
        return lower
    return _NOT_LETTERS.sub(
        "", lower if lower.isascii() else unicodedata.normalize("NFKD", lower).translate(_UNACCENTED)
    )


def uninflected(key: str) -> list[str]:
    """What an unknown name may be a form of: "Haitis" for "Haiti's", "в Харькове", or "بالكويت"."""
    if len(key) < 5:
        return []
    if key[-1] == "s":
        return [key[:-1]]
    if "а" <= key[-1] <= "ї":
        return [key.removesuffix(case) + end for case, ends in _CASES.items() if key.endswith(case) for end in ends]
    return [key[1:]] if key[0] in "بول" else []


def words_of(name: str) -> list[str]:
    return [key for word in re.split(r"[\s.'’-]+", name) if (key := key_of(word))]


def keys_of(name: str) -> set[str]:
    """With "Fort", "Street" and the like both in full and in short. "St" is a saint unless it comes last."""
    words = words_of(name)
    in_full = {short: word for word, short in _SHORT.items()}
    spellings = [{word, _SHORT.get(word, word), in_full.get(word, word)} for word in words[:6]]
    if words[:1] == ["st"]:
        spellings[0] = {"st", "saint"}
    return {"".join([*spelling, *words[6:]]) for spelling in product(*spellings)} if len(words) > 1 else set(words)
