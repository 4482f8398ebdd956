"""What a publisher's rating says of the claim that it checked."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import yaml

# Many ratings are a finding and then its reasons, as in "False. No such policy has been announced."
_END_OF_FINDING = re.compile(r"[.!:;。：]|\s[-–—]\s")
_LABEL = re.compile(r"^\W*(rating|verdict|ruling|our ruling|fact.?check)\s*:", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"^(we rate (this|it)( claim)?|((the|this|that|user s|viral) )*(claim )?(is|s)|it (is|s))( an?)? "
)
_RESERVATION = re.compile(r"\b(but|however|although|though|only|pero|mas|mais|ma|aber|maar)\b")


@lru_cache(maxsize=4096)
def holds(rating: str | None) -> bool | None:
    """Whether the claim was found to be true, or None if the rating leaves any doubt."""
    finding, *reasons = _END_OF_FINDING.split(_LABEL.sub("", rating or ""), maxsplit=1)
    found = None if "?" in finding else _findings().get(_PREAMBLE.sub("", _simplified(finding)))
    rest = _simplified("".join(reasons))
    # "True: false" and "True. But the photo is old" clear nothing.
    return None if _findings().get(rest, found) != found or (found and _RESERVATION.search(rest)) else found


@cache
def _findings() -> dict[str, bool]:
    listed = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {
        _simplified(rating): finding == "confirmed"
        for finding, languages in listed.items()
        for ratings in languages.values()
        for rating in ratings.split(",")
    }


def _simplified(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))
