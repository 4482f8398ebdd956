"""The first pass: for each claim, the few passages that are nearest in meaning and in words."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.encoders.files import model_files
from hearsay.encoders.pretrained import ENGLISH
from hearsay.evidence.index import TERMS, Index, term
from hearsay.evidence.wording import stems

NEAREST = 20
WORD_WEIGHT = 0.04  # of shared words, beside the cosine, as the first regression has it
FLOOR = 0.45  # of their sum; nothing under it has been seen to match
RAREST = 1 / 5000  # the share of texts below which a word counts as no rarer
# These many texts without the word are added to a count, so that a handful of texts makes no word common.
_STORIES_ADDED, _PASSAGES_ADDED = 100, 1000
_OWN_STORIES = 3  # that one claim may be split into, without its words becoming the event's
_SCORES_AT_ONCE = 20_000_000


@dataclass
class Rarity:
    """How much a stem tells, in nats. It tells little if it is common in the language, the event or the evidence."""

    in_language: Mapping[str, float]
    stories: int = 0
    in_stories: Counter[str] = field(default_factory=Counter)

    def of(self, stem: str, index: Index) -> float:
        ends, column = index.holders.indptr, term(stem)
        in_evidence = int(ends[column + 1] - ends[column]) / (len(index) + _PASSAGES_ADDED)
        in_event = (self.in_stories[stem] - _OWN_STORIES) / (self.stories + _STORIES_ADDED)
        return -math.log(max(self.in_language.get(stem, 0), in_evidence, in_event, RAREST))


@cache
def english_words(folder: str | None) -> dict[str, int]:
    """The encoder's whole words, each with its rank by how common it is."""
    vocabulary = json.loads(model_files(ENGLISH, folder).tokenizer.read_bytes())["model"]["vocab"]
    first = vocabulary["the"]
    return {word: number - first for word, number in vocabulary.items() if number >= first and word.isalnum()}


@cache
def shares_in_english(folder: str | None) -> dict[str, float]:
    """About what share of short texts has each stem, by Zipf's law."""
    ranks = english_words(folder)
    shares: dict[str, float] = {}
    for rank, found in zip(ranks.values(), stems(list(ranks)).to_list(), strict=True):
        for stem in found[:1]:
            shares[stem] = shares.get(stem, 0) + 1.5 / (rank + 100)
    return shares


def nearest(
    index: Index, vectors: Embeddings, words: Sequence[set[str]], event: str | None, rarity: Callable[[str], float]
) -> Iterator[dict[int, list[float]]]:
    """For each claim, rows of the index, best first, with their `cosine` and `words`. Every pair is scored."""
    weights = {stem: rarity(stem) ** 2 for stem in set().union(*words)}
    listed = [stem for own in words for stem in own]
    columns, ends = np.array([*map(term, listed)], np.int32), np.cumsum([0, *map(len, words)], dtype=np.int32)
    queries = sparse.csr_array(
        (np.array([weights[stem] for stem in listed], np.float32), columns, ends), (len(words), TERMS)
    )
    elsewhere = np.flatnonzero(index.of_other_events(event))
    step = max(1, _SCORES_AT_ONCE // len(index))
    for start in range(0, len(words), step):
        shared = queries[start : start + step] @ index.holders
        for place, scores in enumerate(vectors[start : start + step] @ index.vectors.T):
            span = slice(shared.indptr[place], shared.indptr[place + 1])
            holders, lengths = shared.indices[span], np.sqrt(shared.data[span])
            scores[holders] += WORD_WEIGHT * lengths
            scores[elsewhere] = -1
            rows = np.flatnonzero(scores >= FLOOR)
            rows = rows[np.argsort(-scores[rows], kind="stable")[:NEAREST]]
            cosines = index.vectors[rows] @ vectors[start + place]
            yield dict(zip(rows.tolist(), np.c_[cosines, (scores[rows] - cosines) / WORD_WEIGHT].tolist(), strict=True))
