"""Whether a passage that is about a story's claim refutes it, confirms it, or settles nothing.

A wrong all-clear costs more than a wrong alarm, so `confirms` needs the most, and any doubt gives `related`.
"""

import re
from collections.abc import Callable, Container

import numpy as np

from hearsay.evidence.denials import (
    affirmed,
    asserted,
    debunks,
    denies,
    hedges,
    is_denial,
    is_order,
    negates,
    opens_with_negation,
)
from hearsay.evidence.differences import differ
from hearsay.evidence.index import Passage
from hearsay.evidence.pairs import CONTRADICTS, ENTAILS, PairReader
from hearsay.evidence.ratings import holds
from hearsay.evidence.wording import clauses, cue, knows_negation, language, sentences, stems_of
from hearsay.result import Relation

# Chances of entailment or contradiction. The last needs no word of denial to back it.
LIKELY, SURE, CERTAIN = 0.4, 0.8, 0.97
MUCH, MOST = 0.4, 0.75  # shares of what a story's words tell


class Comparison:
    """A story's headline beside what a publisher said or checked. With `only_denied`, the headline denies the claim."""

    def __init__(
        self, headline: str, only_denied: bool, passage: Passage, reader: PairReader, rarity: Callable[[str], float]
    ) -> None:
        self._headline, self._said, self._entry = headline, passage.said, passage.entry
        self._only_denied, self._reader, self._rarity = only_denied, reader, rarity
        self._is_english = language(headline) == language(passage.said) == "en"

    def differs(self, english: Container[str]) -> bool:
        """A first word is a name if it is no `english` word, or if the texts contradict each other."""
        if differ(self._headline, self._said, lambda word: self._is_english and word not in english):
            return True
        stated, said = affirmed(self._headline), affirmed(self._said)
        return differ(stated, said, loosely=True) and self._chance(CONTRADICTS, stated, said) >= SURE

    def relation(self, is_paraphrase: bool) -> Relation:
        """`is_paraphrase` is all that shows two texts to agree, where they are not both in English."""
        rated = holds(self._entry.rating)
        if self._entry.claim:
            agrees = None if rated is None else self._is_same_claim(rated)
            return "related" if agrees is None else "confirms" if agrees == rated else "refutes"
        relation, said = self._of_statement(is_paraphrase), self._said
        if relation == "refutes" and cue("ceasing", said).search(said) and not (debunks(said) or self._only_denied):
            # That a thing has ended does not make the news of it false.
            return "refutes" if cue("ceasing", self._headline).search(self._headline) else "related"
        # A table of fact-checks may have its claims under `text`.
        return "related" if relation == "confirms" and self._entry.rating and not rated else relation

    def _is_same_claim(self, rated: bool) -> bool | None:
        """Whether the claim that was checked is the story's (True), or its opposite (False)."""
        headline, said = self._headline, self._said
        if self._only_denied or (debunks(headline) and not debunks(said) and not rated):
            sides_with_denial = self._chance(ENTAILS, headline, said) >= SURE
            return not (sides_with_denial or (rated and denies(said, headline))) if rated or is_denial(said) else True
        turned = denies(said, headline) != denies(headline, said)
        if not self._is_english:
            return None if turned and not rated else not turned
        least, most = sorted(self._both_ways(CONTRADICTS))
        if most >= SURE if turned else least >= CERTAIN:
            # A false claim's opposite is cleared only if little else sets the two apart.
            return False if rated or (turned and self._covered(headline) >= MOST) else None
        return None if rated and most >= SURE else True

    def _of_statement(self, is_paraphrase: bool) -> Relation:
        headline = self._headline
        firm = [part for part in sentences(self._said) if not cue("withholding", self._said).search(part)]
        said = " ".join(firm)
        # In "billed a no show fee for missing the party", the negation only seems to reach the claim.
        if denies(said, headline) and (
            debunks(said) or is_denial(headline) or self._chance(ENTAILS, said, headline) < CERTAIN
        ):
            # "There are no survivors" confirms the story that there are none.
            if self._only_denied or debunks(said) or debunks(headline) or not negates(headline, said):
                return "refutes"
            return "confirms" if self._agrees(said, is_paraphrase) else "related"
        if not (said := " ".join(part for part in firm if not (hedges(part) or is_order(part)))):
            return "related"
        if opens_with_negation(said):  # in other words than the story's
            is_against = not self._is_english or max(self._both_ways(CONTRADICTS)) >= SURE
            return "refutes" if is_against and (self._only_denied or not negates(headline, said)) else "related"
        if self._contradicts(said, is_paraphrase):
            return "confirms" if self._only_denied else "refutes"
        if debunks(headline) and not self._only_denied:
            return "related"
        if self._agrees(said, is_paraphrase):
            return "refutes" if self._only_denied else "confirms"
        return "related"

    def _contradicts(self, said: str, is_paraphrase: bool) -> bool:
        is_turned = negates(self._headline, said)
        if not self._is_english:
            return is_turned and is_paraphrase
        claim, said = asserted(self._headline), asserted(said)
        chances = self._chance(CONTRADICTS, said, claim), self._chance(CONTRADICTS, claim, said)
        return min(chances) >= (SURE if is_turned else CERTAIN)

    def _agrees(self, said: str, is_paraphrase: bool) -> bool:
        """A story must say little more than the statement does: a fire is confirmed, but not that a bomb caused it."""
        claim = asserted(self._headline)
        if any(stem.isdigit() for stem in stems_of(claim) - stems_of(said)):
            return False
        if not self._is_english:
            is_covered = language(self._headline) != language(self._said) or self._covered(claim) >= MUCH
            return is_paraphrase and is_covered and knows_negation(self._said) and knows_negation(self._headline)
        stated = [asserted(part) for part in dict.fromkeys([said, *clauses(said)])]
        if any(self._chance(ENTAILS, part, claim) >= SURE for part in stated):
            return True
        graver = any(stems_of(found[0]) - stems_of(said) for found in cue("aggravating", claim).finditer(claim))
        if graver or self._covered(claim) < MUCH or self._chance(CONTRADICTS, stated[0], claim) >= SURE:
            return False
        main = max(re.split(r"[,;:.!?]+ ", claim), key=lambda part: len(stems_of(part) & stems_of(said)))
        least = LIKELY if self._covered(claim) >= MOST else SURE
        return any(self._chance(ENTAILS, *pair) >= least for part in stated for pair in ((claim, part), (part, main)))

    def _covered(self, text: str) -> float:
        """The share of what its words tell that the publisher's words tell too."""
        squares = {stem: self._rarity(stem) ** 2 for stem in stems_of(text)}
        return sum(squares[stem] for stem in squares.keys() & stems_of(self._said)) / (sum(squares.values()) or 1)

    def _both_ways(self, relation: int) -> tuple[float, float]:
        return self._chance(relation, self._said, self._headline), self._chance(relation, self._headline, self._said)

    def _chance(self, relation: int, premise: str, hypothesis: str) -> float:
        return float(np.exp(self._reader.inference([(premise, hypothesis)])[0, relation])) if self._is_english else 0
