"""Whether a text makes a claim, or is only on the same subject.

The test is to leave words out of the claim. If the claim then comes nearer to the text, the text does not say them, in
any wording or language.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hearsay.encoders.encoder import Encoder
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL
from hearsay.evidence.denials import FRAMING, pieces
from hearsay.evidence.pairs import CONTRADICTS, ENTAILS, PairReader
from hearsay.evidence.wording import WORD, cue, has_cues, language, stems_of, without_cues

LIKELY, SURE, CERTAIN = 0.5, 0.8, 0.97  # chances of entailment or contradiction
# Gains in cosine. In English a story may leave out a detail of a claim, since other tests are at hand. Two languages
# never quite agree, and a gain under the last is noise.
DETAIL, TRANSLATION, NOISE = 0.08, 0.05, 0.015
PARAPHRASE = 0.75  # the multilingual cosine from which two texts may say the same
EVENT_WORD = 4.0  # nats; a word in 2% of an event's stories goes without saying
UNLIKE, ALIKE = 0.35, 0.7  # the cosines of two English words, between which one counts in part for the other
SOME, HALF, NEARLY_ALL = 0.25, 0.5, 0.9  # shares of a claim's words
MOST_WORDS = 30


@dataclass(frozen=True)
class Coverage:
    """For one story and one passage. Entailment is known only if both are in English."""

    encoder: Encoder
    reader: PairReader
    rarity: Callable[[str], float]
    languages: set[str]

    @property
    def is_english(self) -> bool:
        return self.languages == {"en"}

    def chance(self, relation: int, premise: str, hypothesis: str) -> float:
        return float(np.exp(self.reader.inference([(premise, hypothesis)])[0, relation])) if self.is_english else 0

    def makes(self, text: str, claim: str) -> bool:
        """Names and the event's own words show only the subject, so the text needs the rest."""
        bare = without_cues(claim, *FRAMING, "supporting")
        words = _words(bare, names=language(claim) == "de")
        point = [word for word in words if self._weight(word) > EVENT_WORD] or words
        if not point or self.chance(ENTAILS, text, claim) >= SURE:
            return True
        if not self.is_english:
            has_outcomes = all(cue(kind, text).search(text) for kind in _outcomes(" ".join(point), claim))
            return has_outcomes and self._has_words(text, point, bare)
        share = self.share(point, text, claim)
        is_opposed = self.chance(CONTRADICTS, text, claim) >= (SURE if share < NEARLY_ALL else CERTAIN)
        return share >= HALF and not is_opposed and self._gain(bare, text, point) <= DETAIL

    def says(self, text: str, part: str, claim: str) -> bool:
        """Whether the text has this part of the claim. "A second gunman" is not just any gunman."""
        if _numbers(part) - stems_of(text) or (cue("counting", claim).search(part) and not _counts(text)):
            return False
        if (outcomes := _outcomes(part, claim)) and has_cues(outcomes[0], text):
            return bool(cue(outcomes[0], text).search(text))
        words = WORD.findall(part)
        if self.is_english:
            share = self.share(words, text, claim)
            is_near = share > SOME and not self._gain(claim, text, words)
            return share > HALF or is_near or self.chance(ENTAILS, text, claim) >= LIKELY
        if stems_of(part) and stems_of(part) <= stems_of(text):
            return True
        # Leaving out a word shows little unless it is in the piece that is about the same thing.
        main = self.nearest(pieces(claim), text)
        return words[0] in main and self._has_words(text, words, main)

    def nearest(self, choices: list[str], text: str) -> str:
        return choices[int(np.argmax(self._cosines(text, choices)))]

    def adds_nothing(self, text: str, said: str) -> bool:
        return not self._gain(text, said, _words(without_cues(text, *FRAMING), names=True))

    def share(self, words: Sequence[str], text: str, claim: str) -> float:
        """How much of these English words of a claim the text has, by their rarity.

        A word of like meaning counts, unless the claim has that too, as in "a tsunami after the earthquake".
        """
        others = [word.lower() for word in _words(text, names=True) if not stems_of(word) <= stems_of(claim)]
        told = []
        for word in (words := words[:MOST_WORDS]):
            is_shared = stems_of(word) <= stems_of(text) or (len(word) > 3 and word.lower() in text.lower())
            nearest = 1 if is_shared else max(self._cosines(word.lower(), others[:MOST_WORDS]), default=0)
            told.append(np.interp(nearest, [UNLIKE, ALIKE], [0, 1]))
        weights = np.array([self._weight(word) ** 2 for word in words])
        return float(weights @ told / (weights.sum() or 1))

    def _has_words(self, text: str, words: Sequence[str], claim: str) -> bool:
        """Whether the text has these words of the claim, where the two are not both in English."""
        if len(self.languages) > 1:
            return self._gain(claim, text, words) <= TRANSLATION
        is_near = stems_of(" ".join(words)) <= stems_of(text) or self._cosines(text, [claim])[0] >= PARAPHRASE
        return is_near and not self._gain(claim, text, words)

    def _weight(self, word: str) -> float:
        return max(map(self.rarity, stems_of(word)), default=0)

    def _gain(self, whole: str, other: str, words: Sequence[str]) -> float:
        """How much nearer `whole` comes to the other text as each of these words is left out."""
        unshared = [word for word in words if not stems_of(word) <= stems_of(other)][:MOST_WORDS]
        before, *each = self._cosines(other, [whole, *(_without(whole, word) for word in unshared)])
        return sum(cosine - before for cosine in each if cosine - before > NOISE)

    def _cosines(self, text: str, others: list[str]) -> list[float]:
        texts = list(dict.fromkeys([text, *others]))
        vectors = self.encoder.vectors(ENGLISH if self.is_english else MULTILINGUAL, texts, lambda _: None)
        return [float(vectors[0] @ vectors[texts.index(other)]) for other in others]


def _words(text: str, *, names: bool) -> list[str]:
    """Those that carry meaning. A capital marks a name, except in a title, or on a first word that no name follows."""
    words = [(place, word) for place, word in enumerate(WORD.findall(text)) if stems_of(word)]
    if names or all(word[0].isupper() for _, word in words):
        return [word for _, word in words]
    opens_with_name = re.match(r"\S+ [A-Z]", text)
    return [word for place, word in words if not (word[0].isupper() and (place or opens_with_name))]


def _without(text: str, word: str) -> str:
    return " ".join(WORD.sub(lambda found: "" if found[0] == word else found[0], text).split())


def _outcomes(part: str, claim: str) -> list[str]:
    return [kind for kind in ("dying", "injuring", "arresting", "exploding") if cue(kind, claim).search(part)]


def _numbers(text: str) -> set[str]:
    return {stem for stem in stems_of(text) if stem.isdigit()}


def _counts(text: str) -> bool:
    return bool(_numbers(text) or cue("counting", text).search(text))
