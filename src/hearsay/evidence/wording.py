"""What the words of a text show: its stems, its sentences, and whether it denies something."""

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
_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMERALS = {word: str(number) for number, word in enumerate(_SPELT, start=2)}

_ADDRESSING = r"(?-u:\b)RT:?\s*@[A-Za-z0-9_.@-]+:?|^(?:@\S+\s+)+"
_TAG = re.compile(r"(?<!\w)[#@](\w+)")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
# A full stop after an initial or a short title, as in "U.S." and "St.", ends nothing.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:St|Mr|Ms|Dr|Lt|Mt|Ft|Jr|vs))(?<!\b(?:[ap]\.m|Mrs|Sen|Rep|Gov|Sgt|Cpl|Gen))\.[\"”’]? +"
    r"|[!?][\"”’]? +|[。！？।؟\n]"
)
_REFERS_BACK = re.compile(r"\W*(this|that|these|those|such|it|he|she|they|the (claim|rumou?r|report|story)s?)\b", re.I)
_FEWEST_WORDS = 4  # of a sentence that can stand alone
_LONGEST_PASSAGE = 300  # characters, past which nothing more is joined to one
# "It is not true that ..." and "Reports of ...", and then "... is a complete hoax".
_FRAME = re.compile(r"(?:[\w'’,:-]+ ){1,7}?that |(?:\w+ ){0,2}(?:reports?|rumou?rs?|claims?|story) (?:of|about) ", re.I)
_FINDING = r",? (?:is|are|was|were) (?:(?:an?|just|all|\w+ly|complete|total) ){{0,2}}(?:{}|wrong|not true|not real)"
_CONTRACTED = re.compile(r"\b(?:(can)not|(\w+)n['’]t)\b|\bun(?=related|connected)", re.I)


def spelt_out(texts: Sequence[str]) -> list[str]:
    """Without links and the names before a reply. A tag such as #HighfellDam becomes the words that it is made of."""
    text = pl.first().str.replace_all(f"{LINK}|{_ADDRESSING}", " ").str.head(READ_CHARACTERS)
    bare = pl.Series(texts, dtype=pl.String).to_frame().select(text).to_series()
    return [" ".join(_TAG.sub(lambda tag: _JOINT.sub(" ", tag[1]), text).split()) for text in bare]


def stems(texts: Sequence[str]) -> pl.Series:
    """For each text, the distinct stems of its words that carry meaning."""
    word = pl.element().filter(~pl.element().is_in(stop_words())).replace(NUMERALS)
    stem = word.str.replace(r"^(.{3,}?)(?:ing|ed|es|e|s)$", "${1}").str.head(STEM)
    listed = words(pl.first()).list.eval(stem).list.unique(maintain_order=True)
    return pl.Series(texts, dtype=pl.String).to_frame().select(listed).to_series()


def sentences(text: str) -> list[str]:
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def passages(statement: str) -> list[str]:
    """Its sentences, each with those after it that lean on it, as "This is false" does."""
    parts: list[str] = []
    for sentence in sentences(statement):
        leans = _REFERS_BACK.match(sentence) or _is_short(sentence)
        if parts and len(parts[-1]) < _LONGEST_PASSAGE and (leans or _is_short(parts[-1]) or hedges(parts[-1])):
            parts[-1] += f" {sentence}" if _SENTENCE_END.search(parts[-1][-2:] + " ") else f". {sentence}"
        else:
            parts.append(sentence)
    return parts or [statement]


@lru_cache(maxsize=4096)
def language(text: str) -> str:
    """English, unless another language is plain. Names alone often look foreign, so a guess needs a word to back it."""
    prose = "".join(filter(str.isprintable, text[:READ_CHARACTERS]))
    if (sure := pycld2.detect(prose, isPlainText=True)[2][0][1][:2]) != "un":
        return "en" if sure == "sc" else sure
    guess = pycld2.detect(prose, isPlainText=True, bestEffort=True)[2][0][1][:2]
    is_latin = 2 * len(re.findall("[a-zA-Z]", prose)) > sum(map(str.isalpha, prose))
    return guess if not is_latin or _pattern("common", guess).search(prose) else "en"


def cue(kind: str, text: str) -> re.Pattern[str]:
    """One of the kinds of word in cues.yaml, in the language of `text`."""
    return _pattern(kind, language(text))


def knows_negation(text: str) -> bool:
    """Whether a denial would be seen in this language."""
    return any(language(text) in codes.split(", ") for codes in _cues()["negating"])


def debunks(text: str) -> bool:
    return bool(cue("debunking", text).search(text))


def hedges(text: str) -> bool:
    return text.rstrip('"”’ ').endswith(("?", "？", "؟")) or bool(cue("hedging", text).search(text))


def is_denial(text: str) -> bool:
    return debunks(text) or bool(cue("negating", text).search(text))


def affirmed(text: str) -> str:
    """The claim that a text denies, roughly as those who spread it would put it."""
    if not is_denial(text):
        return text
    debunking, negating = cue("debunking", text), cue("negating", text)
    claims: list[str] = []
    for sentence in sentences(text):
        claim = re.sub(_FINDING.format(debunking.pattern), "", sentence, flags=re.I)
        frame = _FRAME.match(claim)
        if frame and any(kind.search(frame[0]) for kind in (debunking, negating, cue("reporting", text))):
            claim = claim[frame.end() :]
        if claim == sentence or not _is_short(claim) or not claims:  # nothing is left of "This is false"
            claims.append(negating.sub("", _CONTRACTED.sub(_auxiliary, claim)))
    return " ".join(" ".join(claims).split()).lstrip(",:; ") or text


def _auxiliary(negated: re.Match[str]) -> str:
    verb = negated[1] or negated[2] or ""
    return {"ca": "can", "wo": "will"}.get(verb, verb)


def _is_short(sentence: str) -> bool:
    return len(sentence.split()) < _FEWEST_WORDS and len(sentence.encode()) < 30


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
