"""Which passages are about each claim. Most claims have none, so each costlier reading sees only what the last left."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from scipy.special import expit, logit

from hearsay.encoders.encoder import Encoder
from hearsay.encoders.pretrained import MULTILINGUAL
from hearsay.evidence.candidates import Candidate, find
from hearsay.evidence.coverage import PARAPHRASE, Coverage
from hearsay.evidence.denials import affirmed, debunks
from hearsay.evidence.index import Index, Passage
from hearsay.evidence.pairs import CONTRADICTS, ENTAILS, NEUTRAL, pair_reader
from hearsay.evidence.relations import Comparison
from hearsay.evidence.searching import english_words
from hearsay.evidence.verdicts import Match
from hearsay.evidence.wording import language, spelt_out
from hearsay.params import Params

# The weights for other languages were fitted on a few pointed statements. More pairs look alike by chance where a
# passage is near everything in its event.
TOPIC_WEIGHT, USUAL = 11, 0.2
# Those for fact-checks were fitted on tweets that each have one. Few stories of a raw stream have one in a general
# archive, so there the odds are lower, for each e-fold of its passages.
ARCHIVE_WEIGHT = 0.3
# That holds in full from this many stories, and a few more for each check that one of them surely has. So it does not
# hold for a list of chosen claims.
STREAM, FEW, SURE = 1000, 100, 0.9
WORTH_RERANKING, WORTH_READING = -3.3, -1.8  # log odds
WITHIN = 2.0  # log odds of a claim's best passage, beyond which another is not read further
MOST_READ, MOST_COMPARED = 8, 5
# Statements were fitted on events of about 1,000 posts, of which 12 told each claim. Grouped, those are about 3
# stories, so in an event of that size the odds are a quarter. In a small one, few stories look alike by chance.
CROWD = 100  # stories
CROWD_WEIGHT = math.log(12 / 3) / math.log1p(1000 / CROWD)
# A fact-check that stands out from the others is likelier to be right than one of many on its subject.
RIVAL_WEIGHT, RIVAL_RANGE = 0.5, (-4.0, -1.0)
RIVAL_EVEN = -3.7  # a rival that changes nothing; at this one, 5% of training tweets with no right check get another
SAME_CLAIM = 0.7  # the cosine from which two fact-checks are no rivals


class Claim(NamedTuple):
    """A story, as matching sees it. `threads` are those whose first post tells the claim."""

    headline: str
    event: str | None = None
    only_denied: bool = False
    first_seen: str | None = None
    threads: tuple[str, ...] = ()


class Matcher:
    def __init__(self, encoder: Encoder, params: Params) -> None:
        self.encoder, self.reader, self._params = encoder, pair_reader(params.encoder), params

    def match(
        self, claims: Sequence[Claim], indexes: Sequence[Index], others: Sequence[Claim] | None = None
    ) -> list[list[Match]]:
        """The accepted matches of each claim. `others` stand for all of the events' stories, if `claims` are not."""
        found, each = [], list(zip(claims, self.candidates(claims, indexes, others), strict=True))
        sure = {(claim.event, own[0].passage.entry.id) for claim, own in each if own and chance(own[0], own) >= SURE}
        checked = Counter(event for event, _ in sure)
        for claim, own in each:
            matches = (self._matched(claim, one, chance(one, own), _doubt(one, checked[claim.event])) for one in own)
            found.append(_one_each([*self._linked(claim, indexes), *filter(None, matches)]))
        return found

    def candidates(
        self, claims: Sequence[Claim], indexes: Sequence[Index], others: Sequence[Claim] | None = None
    ) -> list[list[Candidate]]:
        """For each claim, likeliest first."""
        return self.refine(self.first_pass(claims, indexes, others))

    def refine(self, found: list[list[Candidate]]) -> list[list[Candidate]]:
        self.rerank(list(_promising(found, WORTH_RERANKING, "fact_check")))
        self.compare([one for own in found for one in _nearest_foreign(own)])
        self.read(list(_promising(found, WORTH_READING, "fact_check, reranked", "statement")))
        return [sorted(own, key=lambda candidate: -candidate.log_odds) for own in found]

    def first_pass(
        self, claims: Sequence[Claim], indexes: Sequence[Index], others: Sequence[Claim] | None = None
    ) -> list[list[Candidate]]:
        found: list[list[Candidate]] = [[] for _ in claims]
        places = defaultdict(list)
        for place, claim in enumerate(claims if indexes else []):
            places[claim.event].append(place)
        for event, own in places.items():
            texts = spelt_out([claims[place].headline for place in own])
            stated = [
                affirmed(text) if claims[place].only_denied else text for place, text in zip(own, texts, strict=True)
            ]
            around = None if others is None else [other.headline for other in others if other.event == event]
            for place, candidates in zip(own, find(stated, event, indexes, around, self.encoder), strict=True):
                found[place] = candidates
        return found

    def rerank(self, candidates: Sequence[Candidate]) -> None:
        scores = self.reader.relevance([(candidate.passage.claim, candidate.stated) for candidate in candidates])
        for candidate, relevance in zip(candidates, scores.tolist(), strict=True):
            candidate.features["relevance"], candidate.model = relevance, "fact_check, reranked"

    def read(self, candidates: Sequence[Candidate]) -> None:
        """Does the story say what the passage is about?"""
        readings = self.reader.inference([(candidate.stated, candidate.passage.claim) for candidate in candidates])
        for candidate, reading in zip(candidates, readings.tolist(), strict=True):
            candidate.features |= {
                "entailed": reading[ENTAILS] - reading[NEUTRAL],
                "contradicted": reading[CONTRADICTS],
            }
            candidate.model = candidate.model.partition(",")[0] + ", read"

    def compare(self, candidates: Sequence[Candidate]) -> None:
        """Both texts in the multilingual model's own space, where less is lost than in the English one."""
        texts = list(dict.fromkeys(text for one in candidates for text in (one.stated, one.passage.claim)))
        vectors = dict(zip(texts, self.encoder.vectors(MULTILINGUAL, texts, lambda _: None), strict=True))
        for candidate in candidates:
            candidate.features["paraphrase"] = float(vectors[candidate.stated] @ vectors[candidate.passage.claim])
            is_same = language(candidate.stated) == candidate.passage.language
            candidate.model = "same language" if is_same else "translation"

    def _matched(self, claim: Claim, candidate: Candidate, chance: float, doubt: float) -> Match | None:
        accept = self._params.evidence.accept
        if expit(logit(chance) - doubt / 2) < accept:
            return None
        passage, comparison = candidate.passage, self._compared(claim, candidate.passage, candidate)
        chance = float(expit(logit(chance) - (doubt / 2 if doubt and comparison.makes_claim(passage.said) else doubt)))
        if chance < accept:
            return None
        if comparison.differs(english_words(self._params.encoder.folder)):
            return Match(passage.entry, chance, "related", differs=True)
        is_settling = chance >= self._params.evidence.settle and not self._has_lapsed(passage, claim)
        return Match(passage.entry, chance, comparison.relation() if is_settling else "related")

    def _has_lapsed(self, passage: Passage, claim: Claim) -> bool:
        """ "No arrest has been made" tells how things stood at the time. "The photo is fake" stays true."""
        time = passage.entry.time
        if passage.entry.claim or not (time and claim.first_seen) or debunks(passage.said):
            return False
        age = datetime.fromisoformat(claim.first_seen) - datetime.fromisoformat(time)
        return age > timedelta(hours=self._params.evidence.statement_hours)

    def _linked(self, claim: Claim, indexes: Sequence[Index]) -> Iterator[Match]:
        """A reply of "This is false" has no words to match, but it is known what it answers."""
        for index in indexes:
            for row in {row for thread in claim.threads for row in index.by_thread.get(thread, [])}:
                [passage] = index.passages([row])
                if passage.entry.event in (None, claim.event):
                    yield Match(passage.entry, 1, self._compared(claim, passage, None).relation())

    def _compared(self, claim: Claim, passage: Passage, candidate: Candidate | None) -> Comparison:
        """A passage that is linked to the story is no candidate."""
        [headline] = spelt_out([claim.headline])
        languages = {language(headline), language(passage.said)}
        coverage = Coverage(self.encoder, self.reader, candidate.rarity if candidate else lambda _: 1, languages)
        is_paraphrase = bool(candidate and candidate.features.get("paraphrase", 0) >= PARAPHRASE)
        return Comparison(headline, claim.only_denied, passage, coverage, not candidate, is_paraphrase)


def chance(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    """That the passage is about the claim. `candidates` are all of the claim's, likeliest first."""
    log_odds = candidate.log_odds
    if candidate.model == "fact_check, read":
        rivals = (
            other for other in candidates if other.passage.entry.claim and other.vector @ candidate.vector < SAME_CLAIM
        )
        rival = next((other.log_odds for other in rivals), -math.inf)
        log_odds -= RIVAL_WEIGHT * (min(max(rival, RIVAL_RANGE[0]), RIVAL_RANGE[1]) - RIVAL_EVEN)
    if candidate.model in ("translation", "same language"):
        log_odds -= TOPIC_WEIGHT * max(candidate.features["usual"] - USUAL, 0)
        log_odds -= ARCHIVE_WEIGHT * math.log(candidate.archive) if candidate.passage.entry.claim else 0
    return float(expit(log_odds))


def _doubt(candidate: Candidate, checked: int) -> float:
    """The log odds that a match loses among many stories. A story that makes the very claim loses half as much."""
    stories = candidate.features["stories"]
    if candidate.model.startswith("fact_check"):
        return ARCHIVE_WEIGHT * math.log(candidate.archive) * min(stories / (STREAM + FEW * checked), 1) ** 2
    return CROWD_WEIGHT * math.log1p(stories / CROWD) if candidate.model.startswith("statement") else 0


def _promising(found: Sequence[list[Candidate]], least: float, *models: str) -> Iterator[Candidate]:
    """Fact-checks and statements do not crowd each other out."""
    for candidates in found:
        for model in models:
            ranked = sorted(
                ((one.log_odds, one) for one in candidates if one.model == model), key=lambda pair: -pair[0]
            )
            for place, (log_odds, candidate) in enumerate(ranked):
                if log_odds >= 0 or (place < MOST_READ and log_odds >= max(least, ranked[0][0] - WITHIN)):
                    yield candidate


def _nearest_foreign(candidates: list[Candidate]) -> list[Candidate]:
    return sorted((one for one in candidates if one.model == "foreign"), key=lambda one: -one.log_odds)[:MOST_COMPARED]


def _one_each(matches: Sequence[Match]) -> list[Match]:
    """A statement's passages may take different sides. It refutes if any does."""
    rank = {"refutes": 0, "confirms": 1, "related": 2}
    best: dict[tuple[object, ...], Match] = {}
    for match in sorted(matches, key=lambda match: (rank[match.relation], -match.chance)):
        entry = match.entry
        best.setdefault((entry.id, entry.wording, entry.rating, entry.publisher, entry.time), match)
    return list(best.values())
