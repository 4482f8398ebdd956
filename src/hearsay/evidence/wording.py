"""What the words of a text show: its language, its stems and its sentences."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import polars as pl
import pycld2
import yaml

from hearsay.posts.text import LINK, words
from hearsay.timeline.summaries.bags import stop_words

STEM = 5  # letters that are kept of a word
READ_CHARACTERS = 1000
_SPELT = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMERALS = {word: str(number) for number, word in enumerate(f"{_SPELT} nineteen".split(), start=2)} | {
    word: f"{number}0" for number, word in enumerate(_TENS.split(), start=2)
}
# Chinese, Japanese and Thai have no spaces, so there a few characters of one script stand for a word.
WORD = re.compile(r"[一-鿿]{1,2}|[ぁ-ゟ]+|[ァ-ヿ]+|[ก-๛]{1,5}|[^\s!-/:-@\[-`{-~¡¿«»،‐-‧\u3000-鿿！-？ก-๛]+")

_ADDRESSING = r"(?-u:\b)RT:?\s*@[A-Za-z0-9_.@-]+:?|^(?:@\S+\s+)+"
_TAG = re.compile(r"(?<!\w)[#@](\w+)")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
# A full stop after an initial or a short title, as in "U.S." and "St.", ends nothing.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:St|Mr|Ms|Dr|Lt|Mt|Ft|Jr|vs))(?<!\b(?:[ap]\.m|Mrs|Sen|Rep|Gov|Sgt|Cpl|Gen))\.[\"”’]?\s+"
    r"|[!?][\"”’]?\s+|[。！？।؟\n]"
)
_CLAUSE_END = re.compile(r"[;]|,? (?:but|however|although|while|pero|mas|ma|mais|aber|maar) ", re.I)


def spelt_out(texts: Sequence[str]) -> list[str]:
    """Without links and the names before a reply. A tag such as #HighfellDam becomes the words that it is made of."""
    text = pl.first().str.normalize("NFC").str.replace_all(f"{LINK}|{_ADDRESSING}", " ").str.head(READ_CHARACTERS)
    bare = pl.Series(texts, dtype=pl.String).to_frame().select(text).to_series()
    return [" ".join(_TAG.sub(lambda tag: _JOINT.sub(" ", tag[1]), text).split()) for text in bare]


def stems(texts: Sequence[str]) -> pl.Series:
    """For each text, the distinct stems of its words that carry meaning."""
    word = pl.element().filter(~pl.element().is_in(stop_words())).replace(NUMERALS)
    stem = word.str.replace(r"^(.{3,}?)(?:ing|ed|es|e|s)$", "${1}").str.head(STEM)
    listed = words(pl.first()).list.eval(stem).list.unique(maintain_order=True)
    return pl.Series(texts, dtype=pl.String).to_frame().select(listed).to_series()


@lru_cache(maxsize=4096)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(stems([text])[0])


def sentences(text: str) -> list[str]:
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def clauses(text: str) -> list[str]:
    """The parts that may each take a side of their own."""
    return [part.strip() for sentence in sentences(text) for part in _CLAUSE_END.split(sentence) if part.strip()]


@lru_cache(maxsize=4096)
def language(text: str) -> str:
    """Its code. CLD2 cannot tell a short text's, or takes it for English, and there the small words decide."""
    prose = "".join(filter(str.isprintable, text[:READ_CHARACTERS]))
    is_latin = 2 * len(re.findall("[a-zA-Z]", prose)) > sum(map(str.isalpha, prose))
    code = pycld2.detect(prose, isPlainText=True, bestEffort=not is_latin)[2][0][1].partition("-")[0]
    if code not in ("en", "sco", "un"):
        return code
    counts = {code: len(set(_pattern("common", code).findall(prose.lower()))) for code in _cues()["common"]}
    guess = pycld2.detect(prose, isPlainText=True, bestEffort=True)[2][0][1] if code == "un" else "en"
    if counts.get(guess, 0) > counts["en"]:
        return guess
    likeliest = max(counts, key=counts.__getitem__)
    return likeliest if counts[likeliest] >= 2 * counts["en"] + 2 else "en"


def cue(kind: str, text: str) -> re.Pattern[str]:
    """One of the kinds of word in cues.yaml, in the language of `text`."""
    return _pattern(kind, language(text))


def without_cues(text: str, *kinds: str, spoken_in: str | None = None) -> str:
    """A part of a text is too short to show its language, so `spoken_in` is the whole."""
    for pattern in [cue(kind, spoken_in or text) for kind in kinds]:
        text = pattern.sub(" ", text)
    return " ".join(text.split())


def has_cues(kind: str, text: str) -> bool:
    """Whether that kind of word would be seen in this language."""
    return any(language(text) in codes.split(", ") for codes in _cues()[kind])


@cache
def _cues() -> dict[str, dict[str, str]]:
    return yaml.load(Path(__file__).with_name("cues.yaml").read_bytes(), yaml.CSafeLoader)


@cache
def _pattern(kind: str, code: str) -> re.Pattern[str]:
    listed = [found for codes, found in _cues()[kind].items() if {code, "any"} & set(codes.split(", "))]
    choices = " ".join(listed).replace("_", r"\s+").replace("'", "['’]").split() or ["(?!)"]
    if code in ("zh", "ja", "ko", "th", "tr"):  # there a cue may be joined to the words around it
        return re.compile("|".join(choices), re.I)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(choices)})(?![\w-])", re.I)
