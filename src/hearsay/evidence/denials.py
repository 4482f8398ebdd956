"""Whether a text denies something, and what."""

import re

from hearsay.evidence.wording import clauses, cue, sentences, stems_of

_REFERS_BACK = re.compile(r"\W*(this|that|these|those|such|it|he|she|they|the (claim|rumou?r|report|story)s?)\b", re.I)
_QUESTION_MARKS = ("?", "？", "؟")
_FEWEST_WORDS = 4  # of a sentence that can stand alone
_LONGEST_PASSAGE = 300  # characters, past which nothing more is joined to one
# "It is not true that ..." and "Reports of ...", and then "... is a complete hoax".
_FRAME = re.compile(r"(?:[\w'’,:-]+ ){1,7}?that |(?:\w+ ){0,2}(?:reports?|rumou?rs?|claims?|story) (?:of|about) ", re.I)
_FINDING = r",? (?:is|are|was|were) (?:(?:an?|just|all|\w+ly|complete|total) ){{0,2}}(?:{}|wrong|not true|not real)"
_CONTRACTED = re.compile(r"\b(?:(can)not|(\w+)n['’]t)\b|\bun(?=related|connected)", re.I)
_SCOPE_END = re.compile(r"[,;:.!?()–—，、。]\s|\s(?:-|and|but|after|because|while|y|pero|e|ma|mas|et|mais|und|aber)\s")
# Neither an order, as in "Do not go near the dam", nor "This is not a hoax" denies anything.
_ORDER = r"(?:please )?(?:do not|don['’]?t)\b(?! (?:believe|share|spread|forward|fall))"
_NO_DENIAL = re.compile(
    rf"(?:^|(?<=[.!:,] )){_ORDER}"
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


def is_order(text: str) -> bool:
    return bool(re.match(f"{_ORDER}|(?:please|avoid|stay|keep) ", text, re.I))


def is_denial(text: str) -> bool:
    return debunks(text) or bool(denied_parts(text))


def denied_parts(text: str) -> list[str]:
    """What follows each negation, as far as it reaches."""
    bare = _NO_DENIAL.sub("", text)
    return [_SCOPE_END.split(bare[found.end() :] + " ")[0] for found in cue("negating", text).finditer(bare)]


def opens_with_negation(text: str) -> bool:
    return bool(cue("negating", text).search(_SCOPE_END.split(_NO_DENIAL.sub("", text) + " ")[0]))


def negates(text: str, other: str) -> bool:
    """Whether a negation in `text` falls on something that `other` says."""
    return any(stems_of(part) & stems_of(other) for part in denied_parts(text))


def denies(text: str, other: str) -> bool:
    """Whether `text` negates what `other` says, or calls it false. In "X, but Y is false", that is said of Y alone."""
    parts = [part for part in clauses(text) if not part.endswith(_QUESTION_MARKS)]
    debunking, negating, affirming = (cue(kind, text) for kind in ("debunking", "negating", "affirming"))
    for part in (_NO_DENIAL.sub("", part) for part in parts):
        scopes = [_SCOPE_END.split(part[found.end() :] + " ")[0] for found in negating.finditer(part)]
        subject = part
        for kind in (debunking, negating, affirming, cue("reporting", text), cue("hedging", text)):
            subject = kind.sub(" ", subject)
        calls_false = debunking.search(part) or any(affirming.search(scope) or not scope.strip() for scope in scopes)
        is_of_another = stems_of(subject) and not (stems_of(subject) & stems_of(other) or _REFERS_BACK.match(part))
        if (calls_false and (len(clauses(text)) == 1 or not is_of_another)) or negates(part, other):
            return True
    return False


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


def _auxiliary(negated: re.Match[str]) -> str:
    verb = negated[1] or negated[2] or ""
    return {"ca": "can", "wo": "will"}.get(verb, verb)


def _is_short(sentence: str) -> bool:
    return len(sentence.split()) < _FEWEST_WORDS and len(sentence.encode()) < 30
