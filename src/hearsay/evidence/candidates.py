"""The passages that may be about a claim, each with what is known of the pair and the odds that this gives."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.evidence.denials import negated
from hearsay.evidence.index import Index, Passage
from hearsay.evidence.searching import Rarity, nearest, shares_in_english
from hearsay.evidence.vectors import embed
from hearsay.evidence.wording import spelt_out, stems, stems_of

# The features of a pair:
#   cosine        of their vectors
#   words         the length of the vector of their shared stems, each weighted by its rarity
#   point         the share of what a statement denies, or else of all that it says, that the story has
#   relevance     the reranker's logit
#   entailed      the log odds that the story entails the passage's claim, against saying nothing of it
#   contradicted  the log chance that it contradicts that claim
#   paraphrase    their cosine in the multilingual model's own space
#   stories       how many the event has
#   usual         the passage's mean cosine with the event's stories
# A logistic regression for each amount that has been read of a pair. benchmarks/evidence_weights.py fits them.
WEIGHTS: dict[str, dict[str, float]] = {
    "fact_check": {"cosine": 15.76, "words": 0.64, "bias": -16.7},
    "fact_check, reranked": {"cosine": 7.85, "words": 0.33, "relevance": 0.31, "bias": -8.59},
    "fact_check, read": {
        "cosine": 6.67,
        "words": 0.33,
        "relevance": 0.14,
        "entailed": 0.28,
        "contradicted": -0.4,
        "bias": -7.19,
    },
    "statement": {"cosine": 11.06, "words": 0.43, "point": 2.01, "bias": -8.88},
    "statement, read": {"cosine": 8.97, "words": 0.42, "point": 1.78, "entailed": 0.3, "bias": -6.53},
    "translation": {"paraphrase": 8.4, "cosine": 2.81, "words": 0.36, "bias": -6.57},
    "same language": {"paraphrase": 7.44, "words": 0.37, "point": 1.9, "bias": -6.49},
    # These two are not fitted. The first only orders candidates, and the second is for a language that no model reads.
    "foreign": {"cosine": 10, "words": 0.3, "bias": -20},
    "copy": {"cosine": 20, "point": 10, "bias": -25},
}
SMALL_EVENT = 20  # stories, with fewer than which an event shows little of its topic


@dataclass
class Candidate:
    """`stated` is the claim in the story's words, without any denial. `model` is a key of WEIGHTS."""

    stated: str
    passage: Passage
    vector: Embeddings
    rarity: Callable[[str], float]
    archive: int  # the passages of its index
    model: str
    features: dict[str, float]

    @property
    def log_odds(self) -> float:
        return sum([weight * self.features.get(name, 1) for name, weight in WEIGHTS[self.model].items()])


def find(
    stated: Sequence[str], event: str | None, indexes: Sequence[Index], around: Sequence[str] | None, encoder: Encoder
) -> list[list[Candidate]]:
    """For claims of one event. `around` are headlines that stand for all of its stories, if `stated` are not all."""
    (vectors, spoken), words = embed(stated, encoder), list(map(set, stems(stated).to_list()))
    stories = words if around is None else stems(spelt_out(around)).to_list()
    rarity = Rarity(shares_in_english(encoder.params.folder), len(stories), Counter(s for own in stories for s in own))

    @cache
    def topic() -> Embeddings:
        return (vectors if around is None else embed(spelt_out(around), encoder)[0]).sum(0) / (
            len(stories) + SMALL_EVENT
        )

    found: list[list[Candidate]] = [[] for _ in stated]
    for index in indexes:
        of_stem = cache(partial(rarity.of, index=index))
        near = list(nearest(index, vectors, words, event, of_stem))
        rows = sorted(set().union(*near))
        passages = dict(zip(rows, index.passages(rows), strict=True))
        for place, own in enumerate(near):
            for row, (cosine, shared) in own.items() if words[place] else ():
                passage = passages[row]
                features = {"cosine": cosine, "words": shared, "stories": len(stories)}
                if (model := _model(spoken[place], passage)) == "foreign":
                    features["usual"] = float(topic() @ index.vectors[row])
                if model != "fact_check":
                    features["point"] = _point(passage, words[place], of_stem)
                found[place].append(
                    Candidate(stated[place], passage, index.vectors[row], of_stem, len(index), model, features)
                )
    return found


def _point(passage: Passage, words: set[str], rarity: Callable[[str], float]) -> float:
    used = stems_of(passage.claim)
    denied = set() if passage.entry.claim else used & stems_of(" ".join(negated(passage.said)))
    squares = {stem: rarity(stem) ** 2 for stem in denied or used}
    return sum(squares[stem] for stem in words & squares.keys()) / (sum(squares.values()) or 1)


def _model(spoken: str | None, passage: Passage) -> str:
    """A decision of the desk is on a story of the same event, as a statement is."""
    if not (spoken and passage.language):
        return "copy"
    if not spoken == passage.language == "en":
        return "foreign"
    return "fact_check" if passage.entry.claim and not passage.entry.by_desk else "statement"
