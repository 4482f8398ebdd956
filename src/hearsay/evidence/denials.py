"""Whether a text denies something, and what."""

import re
from itertools import dropwhile, takewhile

from hearsay.evidence.wording import WORD, clauses, cue, language, sentences, stems_of, without_cues

# The cues that are no part of a claim.
FRAMING = ("debunking", "negating", "affirming", "reporting", "hedging", "picturing")

_REFERS_BACK = re.compile(r"\W*(this|that|these|those|such|it|he|she|they|the (claim|rumou?r|report|story)s?)\b", re.I)
_QUESTION_MARKS = ("?", "？", "؟")
_FEWEST_WORDS = 4  # of a sentence that can stand alone
_LONGEST_PART = 3  # words that a negation falls on
_LONGEST_PASSAGE = 300  # characters, past which nothing more is joined to one
# "It is not true that ..." and "Reports of ...", and then "... is a complete hoax".
_FRAME = re.compile(r"(?:[\w'’,:-]+ ){1,7}?that |(?:\w+ ){0,2}(?:reports?|rumou?rs?|claims?|story) (?:of|about) ", re.I)
_FINDING = r",? (?:is|are|was|were) (?:(?:an?|just|all|\w+ly|complete|total) ){{0,2}}(?:{}|wrong|not true|not real)"
_COPULA = re.compile(
    r"\b(is|are|was|were|es|son|é|são|è|sono|est|sont|ist|sind) ((an?|una?|uma?|eine?) (\w+ )?|\w+ly |just )?$", re.I
)
_THAT = re.compile(r",? (\w+,? ){0,3}(that|que|che|dass|dat|что|bahwa) (?!of )", re.I)
_OF_A_THING = re.compile(r" (evidence|signs?) that (an?|any) ", re.I)  # "No evidence that a bomb ..." denies the bomb
_BY = re.compile(r" (by|as|por|par|da|von|door) ", re.I)
_CONTRACTED = re.compile(r"\b(?:(can)not|(\w+)n['’]t)\b|\bun(?=related|connected)", re.I)
_SCOPE_END = re.compile(
    r"[,;:.!?()–—，、。]\s|\s(?:-|and|but|after|following|during|because|while|y|pero|e|ma|mas|et|mais|und|aber)\s"
)
# Neither an order, as in "Do not go near the dam", nor "This is not a hoax" denies anything.
_NO_DENIAL = re.compile(
    r"(?:^|(?<=[.!:,] ))(?:please )?(?:do not|don['’]?t)\b(?! (?:believe|share|spread|forward|fall))"
    r"|(?:\b(?:not|no|never)|n['’]t) (?:an? |been )?(?:hoax|fake|false|joke|prank|drill|rumou?r|scam|only|just)\b",
    re.I,
)
_ATTRIBUTION = re.compile(
    r"^(?:\W*(?:breaking(?: news)?|urgent|update|alert|warning|just in|omg|confirmed|unconfirmed)\b)*\W*"
    r"(?:(?:\w+ ){0,3}?(?:hearing|heard|confirm(?:s|ed)?|says?|saying|said|reports of|word is)(?: that|:)? )?"
    r"|\b(?:apparently|reportedly|allegedly) |, (?:\w+ ){1,3}(?:says?|said|confirms?)\W*$|,? according to .*|, says .*",
    re.I,
)


def passages(statement: str) -> list[str]:
    """Its sentences, each with those after it that lean on it, as "This is false" does."""
    parts: list[str] = []
    for sentence in sentences(statement):
        leans = _REFERS_BACK.match(sentence) or _is_short(sentence)
        if parts and len(parts[-1]) < _LONGEST_PASSAGE and (leans or _is_short(parts[-1]) or hedges(parts[-1])):
            parts[-1] += f". {sentence}" if parts[-1][-1].isalnum() else f" {sentence}"
        else:
            parts.append(sentence)
    return parts or [statement]


def debunks(text: str) -> bool:
    return bool(cue("debunking", text).search(_NO_DENIAL.sub("", text)))


def hedges(text: str) -> bool:
    return text.rstrip('"”’ ').endswith(_QUESTION_MARKS) or bool(cue("hedging", text).search(text))


def is_denial(text: str) -> bool:
    return debunks(text) or bool(negated(text))


def negated(text: str) -> list[str]:
    """What follows each negation, as far as it reaches."""
    bare = _NO_DENIAL.sub("", text)
    return [_scope(bare, found) for found in cue("negating", text).finditer(bare)]


def denied_parts(text: str) -> list[str]:
    """The words that each negation falls on: "hurt", in "No one was hurt in the crash"."""
    scopes = [*negated(text), *(_scope(text, found) for found in cue("denying", text).finditer(text))]
    choices = (choice for scope in scopes if not _is_whole(scope, text) for choice in re.split(" n?or ", scope))
    parts = (_first_words(choice, text) for choice in choices)
    return list(filter(None, parts))


def rejected(text: str) -> list[str]:
    """The claims that a text rejects whole, as "Police deny X", "X is a hoax" and "X. This is not true" do."""
    claims, earlier = [], ""
    for part in (_NO_DENIAL.sub("", part) for part in clauses(text)):
        negations = list(cue("negating", text).finditer(part))
        whole = negations[-1:] if all(_is_whole(_scope(part, found), text) for found in negations) else []
        for found in [] if part.endswith(_QUESTION_MARKS) else [*cue("debunking", text).finditer(part)][:3] or whole:
            before, after = part[: found.start()].rstrip(": ").rpartition(": ")[2] + " ", _scope(part, found)
            is_last = len(WORD.findall(after)) < 2 and not cue("denying", text).match(found[0])
            is_finding = is_last or _COPULA.search(before) or _BY.match(after) or found in whole
            before = _COPULA.sub("", before)
            sides = [before, after] if is_finding and not _THAT.match(after) else [after, before]
            bare = (_without_frame(side, text) for side in [*sides, earlier])
            claims.append(next(filter(stems_of, bare), ""))
        earlier = part
    return claims


def pieces(text: str) -> list[str]:
    """The stretches of a text that a negation cannot reach beyond."""
    return [piece for piece in _SCOPE_END.split(text + " ") if piece.strip()] or [text]


def opens_with_negation(text: str) -> bool:
    return bool(cue("negating", text).search(pieces(_NO_DENIAL.sub("", text))[0]))


def asserted(text: str) -> str:
    """What a text says is so, without "BREAKING", "We can confirm that" or "witnesses say"."""
    return " ".join(_ATTRIBUTION.sub("", text).split()) or text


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


def _scope(text: str, found: re.Match[str]) -> str:
    return _SCOPE_END.split(text[found.end() :] + " ")[0]


def _is_whole(scope: str, text: str) -> bool:
    """Whether a negation falls on a whole claim, as in "not true that X", "X did not happen" or "no link with X"."""
    rest = without_cues(scope, *FRAMING, spoken_in=text)
    is_clause = _THAT.match(scope) and not _OF_A_THING.match(scope)
    return not stems_of(rest) or bool(is_clause or cue("linking", text).match(scope.lstrip()))


def _first_words(scope: str, text: str) -> str:
    """As far as a small word or a name, with which the circumstances begin."""
    words = WORD.findall(without_cues(scope, *FRAMING, "supporting", spoken_in=text))
    first, *rest = list(dropwhile(lambda word: not _is_full(word), words))[:_LONGEST_PART] or [""]
    has_capitals = first[:1].isupper() or language(text) == "de"
    return " ".join([first, *takewhile(lambda word: _is_full(word) and (has_capitals or not word[0].isupper()), rest)])


def _is_full(word: str) -> bool:
    return bool(stems_of(word)) and not (len(word) < 3 and word.islower())


def _without_frame(part: str, text: str) -> str:
    """Without "Reports that" and the like."""
    frame = _FRAME.match(part := part.strip(" ,:"))
    if frame and cue("reporting", text).search(frame[0]):
        part = part[frame.end() :]
    return re.sub(r"^(que|che|dass) ", "", without_cues(part, *FRAMING, spoken_in=text))


def _auxiliary(negated: re.Match[str]) -> str:
    verb = negated[1] or negated[2] or ""
    return {"ca": "can", "wo": "will"}.get(verb, verb)


def _is_short(sentence: str) -> bool:
    return len(sentence.split()) < _FEWEST_WORDS and len(sentence.encode()) < 30
