"""Whether a passage that is about a story's claim refutes it, confirms it, or settles nothing.

A story is refuted only if it says what the evidence denies, and confirmed only if the evidence says all that it does.
Any doubt gives `related`.
"""

from collections.abc import Container
from dataclasses import dataclass

from hearsay.evidence.coverage import CERTAIN, SURE, Coverage
from hearsay.evidence.denials import (
    FRAMING,
    affirmed,
    asserted,
    debunks,
    denied_parts,
    hedges,
    is_denial,
    opens_with_negation,
    pieces,
    rejected,
)
from hearsay.evidence.differences import differ
from hearsay.evidence.index import Passage
from hearsay.evidence.pairs import CONTRADICTS, ENTAILS
from hearsay.evidence.ratings import holds
from hearsay.evidence.wording import STEM, WORD, clauses, cue, has_cues, sentences, stems_of, without_cues
from hearsay.result import Relation

MOST = 0.75  # of a story's words, by their rarity


@dataclass(frozen=True)
class Comparison:
    """A story's headline beside a passage. With `only_denied`, the headline denies the claim.

    With `is_linked` the passage is known to answer the story. With `is_paraphrase` the two are near in meaning, which
    is what shows agreement where they are not both in English.
    """

    headline: str
    only_denied: bool
    passage: Passage
    coverage: Coverage
    is_linked: bool = False
    is_paraphrase: bool = False

    def differs(self, english: Container[str]) -> bool:
        """A first word is a name if it is no `english` word, or if the texts contradict each other."""
        if differ(self.headline, self.passage.said, lambda word: self.coverage.is_english and word not in english):
            return True
        stated, said = affirmed(self.headline), affirmed(self.passage.said)
        return differ(stated, said, loosely=True) and self.coverage.chance(CONTRADICTS, stated, said) >= SURE

    def makes_claim(self, said: str) -> bool:
        """Whether the story is of the claim that `said` makes or denies."""
        return self.is_linked or self.coverage.makes(affirmed(self.headline), affirmed(said))

    def relation(self) -> Relation:
        entry, said = self.passage.entry, self.passage.said
        rated = holds(entry.rating)
        if entry.claim:
            agrees = None if rated is None else self._is_same_claim(rated)
            return "related" if agrees is None else "confirms" if agrees == rated else "refutes"
        relation = self._of_statement()
        if relation == "refutes" and cue("ceasing", said).search(said) and not (debunks(said) or self.only_denied):
            # That a thing has ended does not make the news of it false.
            return "refutes" if cue("ceasing", self.headline).search(self.headline) else "related"
        # A table of fact-checks may have its claims under `text`.
        return "related" if relation == "confirms" and entry.rating and not rated else relation

    def _is_same_claim(self, rated: bool) -> bool | None:
        """Whether the claim that was checked is the story's (True), its opposite (False), or neither."""
        headline, said = self.headline, self.passage.said
        if self.only_denied or (debunks(headline) and not debunks(said) and not rated):
            if not self.makes_claim(said):
                return None
            sides_with_denial = self.coverage.chance(ENTAILS, headline, said) >= SURE
            return (
                not (sides_with_denial or (rated and self._denies(said, headline)))
                if rated or is_denial(said)
                else True
            )
        denied, denying = self._denies(said, headline), self._denies(headline, said)
        if denied == denying:
            if rated:
                return True if self.is_linked or self._agrees(said) else False if self._contradicts(said) else None
            return self.makes_claim(said) or None
        if self.coverage.is_english and max(self._both_ways(said)) < SURE:
            return True if not rated and denying and self.makes_claim(said) else None
        # A false claim's opposite is cleared only if little else sets the two apart.
        return (
            False
            if rated
            or (self.coverage.is_english and self.coverage.share(WORD.findall(headline), said, headline) >= MOST)
            else None
        )

    def _of_statement(self) -> Relation:
        headline, withholding = self.headline, cue("withholding", self.passage.said)
        firm = [part for part in sentences(self.passage.said) if not withholding.search(part)]
        said = " ".join(firm)
        # In "billed a no show fee for missing the party", the negation only seems to reach the claim.
        if self._denies(said, headline) and (
            debunks(said) or is_denial(headline) or self.coverage.chance(ENTAILS, said, headline) < CERTAIN
        ):
            # "There are no survivors" confirms the story that there are none.
            if self.only_denied or debunks(said) or debunks(headline) or not self._denies(headline, said):
                return "refutes"
            return "confirms" if self._agrees(said) else "related"
        said = " ".join(part for part in firm if not (hedges(part) or debunks(part)))
        if not said or opens_with_negation(said) or any(stems_of(one) & stems_of(headline) for one in rejected(said)):
            return "related"
        if self._contradicts(said):
            return "confirms" if self.only_denied else "refutes"
        if (self.only_denied or not debunks(headline)) and self._agrees(said):
            return "refutes" if self.only_denied else "confirms"
        return "related"

    def _denies(self, text: str, other: str) -> bool:
        """ "No one was hurt in the crash" denies that anyone was hurt, and not that there was a crash."""
        claim, stated = affirmed(text), affirmed(other)
        if any(self.coverage.says(stated, part, claim) for part in denied_parts(text)):
            return True
        return any(self.is_linked or (whole and self.coverage.makes(stated, whole)) for whole in rejected(text))

    def _contradicts(self, said: str) -> bool:
        """The model of entailment takes most differences for contradictions, so it needs a word to back it."""
        is_turned = self._denies(self.headline, said)
        if not self.coverage.is_english:
            return is_turned and self.is_paraphrase
        is_backed = is_turned or (
            cue("reassuring", said).search(said) and cue("aggravating", said).search(self.headline)
        )
        return bool(is_backed) and min(self._both_ways(said)) >= (SURE if is_turned else CERTAIN)

    def _agrees(self, said: str) -> bool:
        """A fire may be confirmed, but not that a bomb caused it."""
        claim, coverage = asserted(self.headline), self.coverage
        if any(map(str.isdigit, stems_of(claim) - stems_of(said))):
            return False
        if not coverage.is_english:
            is_read, negating = has_cues("negating", said) and has_cues("negating", claim), cue("negating", said)
            stated = [piece for piece in pieces(said) if is_denial(claim) or not negating.search(piece)]
            return self.is_paraphrase and is_read and coverage.adds_nothing(claim, ", ".join(stated))
        stated = [asserted(part) for part in dict.fromkeys([said, *clauses(said)])]
        if any(coverage.chance(ENTAILS, part, claim) >= SURE for part in stated):
            return True
        graver = (word[0].lower()[:STEM] not in said.lower() for word in cue("aggravating", claim).finditer(claim))
        if any(graver) or max(self._both_ways(said)) >= SURE:
            return False
        # Only the clause that is about the same thing counts. The rest is often a comment, as "get out now" is.
        main = coverage.nearest(pieces(claim), said)
        if stems_of(without_cues(main, *FRAMING)) <= stems_of(said) and coverage.makes(claim, said):
            return True
        pairs = (pair for part in stated for pair in ((claim, part), (part, main)))
        return any(coverage.chance(ENTAILS, *pair) >= SURE for pair in pairs) and coverage.adds_nothing(main, said)

    def _both_ways(self, said: str) -> tuple[float, float]:
        """The chances of contradiction."""
        claim, said = asserted(self.headline), asserted(said)
        return self.coverage.chance(CONTRADICTS, said, claim), self.coverage.chance(CONTRADICTS, claim, said)
