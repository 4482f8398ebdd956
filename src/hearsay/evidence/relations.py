"""Whether a passage that is about a story's claim refutes it, confirms it, or settles nothing.

A wrong all-clear costs more than a wrong alarm, so `confirms` needs the most, and any doubt gives `related`.
"""

import re

import numpy as np

from hearsay.evidence.index import Passage
from hearsay.evidence.pairs import CONTRADICTS, ENTAILS, PairReader
from hearsay.evidence.ratings import holds
from hearsay.evidence.wording import cue, debunks, hedges, knows_negation, language, sentences, stems
from hearsay.result import Relation

SURE = 0.9  # a chance of entailment or contradiction that is believed
OPPOSITE = 0.98  # a chance of contradiction that is believed with no word of denial to back it
COVERED = 0.5  # the share of a story's words that a statement must have to confirm what it does not strictly entail
ALIKE = 0.75  # the cosine from which two texts are taken to agree, where they cannot be read together

_CLAUSE_END = re.compile(
    r"[,;:.!?()–—，、。]\s|\s-\s|\s(?:and|but|after|because|while|y|pero|e|ma|mas|et|mais|und|aber)\s"
)
_DOUBLE = re.compile(
    r"\b(?:not|no|\w+n['’]t|never) (?:an? |been )?(?:hoax|fake|false|joke|prank|drill|rumou?r|scam)\b", re.I
)


def relate(headline: str, only_denied: bool, passage: Passage, cosine: float, reader: PairReader) -> Relation:
    """With `only_denied`, the headline is a denial of the claim."""
    said, rated = _DOUBLE.sub("", passage.said), holds(passage.entry.rating)
    if passage.entry.claim and rated is None:
        return "related"
    reading = _Reading(_DOUBLE.sub("", headline), said, cosine, reader)
    if passage.entry.claim:
        agrees = reading.claims_agree(only_denied, rated)
        return "related" if agrees is None else "confirms" if agrees == rated else "refutes"
    relation = reading.statement(only_denied)
    # A table of fact-checks may have its claims under `text`.
    return "related" if relation == "confirms" and passage.entry.rating and not rated else relation


class _Reading:
    """A headline beside what a publisher said or checked."""

    def __init__(self, headline: str, said: str, cosine: float, reader: PairReader) -> None:
        self.headline, self.said, self.cosine, self._reader = headline, said, cosine, reader
        self.is_english = language(headline) == language(said) == "en"
        self.told, self.stated = map(set, stems([headline, said]).to_list())

    def claims_agree(self, only_denied: bool, rated: bool | None) -> bool | None:
        """Whether a checked claim is the story's claim (True), or its opposite (False)."""
        checked_denies = negates(self.said, self.headline) or (debunks(self.said) and not debunks(self.headline))
        if only_denied or (debunks(self.headline) and not debunks(self.said) and not rated):
            if checked_denies or debunks(self.said):
                return not (rated or self._chance(ENTAILS, self.headline, self.said) >= SURE)
            return not (rated and self._chance(ENTAILS, self.headline, self.said) >= SURE)
        told_denies = negates(self.headline, self.said) or (debunks(self.headline) and not debunks(self.said))
        if not self.is_english:
            return None if checked_denies != told_denies and not rated else checked_denies == told_denies
        contradiction = self._chance(CONTRADICTS, self.headline, self.said)
        if contradiction >= SURE and checked_denies != told_denies:
            return False
        if contradiction >= OPPOSITE and self._chance(CONTRADICTS, self.said, self.headline) >= OPPOSITE:
            return False if rated else None
        return None if rated and contradiction >= 1 - SURE else True

    def statement(self, only_denied: bool) -> Relation:
        denies, is_hedged = self._denies(), hedges(self.said)
        if denies is None:
            return "related"
        if denies:
            # "There are no survivors" confirms the story that there are none.
            both = not only_denied and not debunks(self.said) and negates(self.headline, self.said)
            return "refutes" if not both or debunks(self.headline) else "confirms" if self._agrees() else "related"
        if is_hedged and len(sentences(self.said)) == 1:
            return "related"
        if self._contradicts():
            return "related" if only_denied and is_hedged else "confirms" if only_denied else "refutes"
        if is_hedged or not self._agrees():
            return "related"
        return "refutes" if only_denied else "confirms"

    def _denies(self) -> bool | None:
        """None where it says only that it does not know, or where its "not" may be about something else."""
        parts = [part for part in sentences(self.said) if not part.endswith(("?", "？", "؟"))]
        firm = [part for part in parts if not cue("withholding", self.said).search(part)]
        if not firm:
            return None
        if any(cue("debunking", self.said).search(part) for part in firm) or negates(" ".join(firm), self.headline):
            return True
        if not cue("negating", self.said).search(_CLAUSE_END.split(firm[0] + " ")[0]):
            return False
        # Its main clause is negated, in other words than the story's.
        return True if not self.is_english or self._contradiction() >= SURE else None

    def _contradicts(self) -> bool:
        if negates(self.headline, self.said) and not cue("negating", self.said).search(self.said):
            return self._contradiction() >= SURE if self.is_english else self.cosine >= ALIKE
        return self.is_english and min(self._both_ways(CONTRADICTS)) >= OPPOSITE

    def _agrees(self) -> bool:
        if not self.is_english:
            return self.cosine >= ALIKE and knows_negation(self.said) and knows_negation(self.headline)
        if self._contradiction() >= 1 - SURE:
            return False
        told_by_it, tells_it = self._both_ways(ENTAILS)
        covered = len(self.told & self.stated) / max(len(self.told), 1)
        return told_by_it >= SURE or (covered >= COVERED and (tells_it >= SURE or self.cosine >= ALIKE))

    def _contradiction(self) -> float:
        return max(self._both_ways(CONTRADICTS))

    def _both_ways(self, relation: int) -> tuple[float, float]:
        return self._chance(relation, self.said, self.headline), self._chance(relation, self.headline, self.said)

    def _chance(self, relation: int, premise: str, hypothesis: str) -> float:
        return float(np.exp(self._reader.inference([(premise, hypothesis)])[0, relation])) if self.is_english else 0


def denied_parts(text: str) -> list[str]:
    """What follows each negation in its clause."""
    return [_CLAUSE_END.split(text[found.end() :] + " ")[0] for found in cue("negating", text).finditer(text)]


def negates(text: str, other: str) -> bool:
    """Whether a negation in `text` falls on something that `other` says, or on its truth."""
    if not (parts := denied_parts(text)):
        return False
    if any(cue("affirming", text).search(part) for part in parts):
        return True
    theirs, *denied = map(set, stems([other, *parts]).to_list())
    return any(part & theirs for part in denied)
