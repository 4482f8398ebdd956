"""What a window says that the windows before it did not. Counting terms works in any language."""

from math import lgamma, log
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from hearsay.timeline.detectors.detector import Amount
from hearsay.timeline.detectors.samples import words_in
from hearsay.timeline.windows import FEWEST_POSTS, Sample

MEMORY = 0.97  # what is left of a term's weight after one more window
MOST_TERMS = 4_000
NOTICED_SHARE = 0.04
CLAIM_SHARE = 0.125  # one much-reposted post can fill a tenth of a window
LEARNT_SURPRISE = 3
RARE = 0.5  # the weight below which a word counts as not heard lately
FEWEST_NEW_WORDS = 3

Term = Annotated[int, Meta(ge=-(2**32), le=2**32)]


class Surprise(NamedTuple):
    """At how common a term has grown. The highest is above 0 in about one steady window in twenty."""

    nats: float
    term: int
    share: float


class Surge(NamedTuple):
    """Widely used words that grew more common, the most surprising first, and the texts that they are in."""

    surprises: list[Surprise]
    texts: list[str]

    def spell(self) -> str:
        nats = {each.term: each.nats for each in self.surprises if each.nats > 0}
        words = [(nats[term], word) for word, term in words_in(self.texts).items() if term in nats]
        named = ", ".join(f"“{word}”" for _, word in sorted(words, reverse=True)[:3])
        return f"{self.surprises[0].share:.0%} of the posts turn to {named}"


class Novelty(NamedTuple):
    turn: float = 0  # the surprise, if any, at how many posts answer one account
    claim: Surge | None = None
    reports: int = 0  # those that use a word not heard lately
    replies: float = 0  # the share of the posts that answer someone
    unheard: float = 0  # the largest share of a lone post's words that the stream has not had


class Vocabulary(Struct, forbid_unknown_fields=True):
    """In how many recent posts each term was. Rather than fade every weight, each window counts for more: `unit`."""

    weights: Annotated[dict[Term, Amount], Meta(max_length=MOST_TERMS)] = {}
    posts: Amount = 0
    unit: Annotated[float, Meta(ge=1, le=1e9)] = 1

    def observe(self, sample: Sample) -> Novelty:
        if not sample.terms:
            return Novelty()
        surprises = self._surprises(sample) if self.posts >= self.unit / 2 else []
        turns = [each for each in surprises if each.term < 0]
        claims = [each for each in surprises if each.term >= 0 and each.share >= CLAIM_SHARE]
        weights, rare = self.weights, RARE * self.unit
        novelty = Novelty(
            turn=max(0, turns[0].nats) if turns else 0,
            claim=Surge(claims, sample.texts) if claims and claims[0].nats > 0 else None,
            reports=sum(any(weights.get(word, 0) < rare for word in words) for words in sample.reports),
            replies=sample.replies / len(sample.texts),
            unheard=max(map(self._unheard, sample.lone), default=0) if self.posts >= FEWEST_POSTS * self.unit else 0,
        )
        if claims and claims[0].nats > LEARNT_SURPRISE:  # its common words rose too, if by less
            self._learn(sample, surprises)
        else:  # a word stays surprising while it grows into a claim
            self._learn(sample, [each for each in turns if each.nats > LEARNT_SURPRISE])
        return novelty

    def _unheard(self, words: list[int]) -> float:
        new = sum(word not in self.weights for word in words)
        return new / len(words) if new >= FEWEST_NEW_WORDS else 0

    def _surprises(self, sample: Sample) -> list[Surprise]:
        """Minus the log of the chance of each term's further uses, given its first and its past, highest first.

        That chance is negative binomial. It is multiplied by the number of terms, since any of them might have surged.
        """
        size, past = len(sample.texts), self.posts / self.unit
        now, before, tries = log(size / (size + past)), log(past / (size + past)), log(len(sample.terms))
        least = max(2, NOTICED_SHARE * size)
        found = []
        for term, count in zip(sample.terms, sample.counts, strict=True):
            if count < least:
                break
            known = self.weights.get(term, 0) / self.unit + 1
            if (count - 1) / size > known / past:
                ways = lgamma(count - 1 + known) - lgamma(known) - lgamma(count)
                found.append(Surprise(-(ways + (count - 1) * now + known * before) - tries, term, count / size))
        return sorted(found, reverse=True)

    def _learn(self, sample: Sample, surged: list[Surprise]) -> None:
        self.unit /= MEMORY
        weights, unit = self.weights, self.unit
        for term, count in zip(sample.terms, sample.counts, strict=True):
            weights[term] = weights.get(term, 0.0) + count * unit
        self.posts += len(sample.texts) * unit
        for _, term, share in surged:  # as if it had always been this common, so that a claim is new only once
            weights[term] = max(weights[term], share * self.posts)
        if len(weights) > MOST_TERMS or unit > 1e6:
            terms, faded = np.fromiter(weights, np.int64), np.fromiter(weights.values(), np.float64) / unit
            kept = faded > (np.sort(faded)[-MOST_TERMS // 2] if len(weights) > MOST_TERMS else 0.01)
            self.weights = dict(zip(terms[kept].tolist(), faded[kept].tolist(), strict=True))
            self.posts, self.unit = self.posts / unit, 1
