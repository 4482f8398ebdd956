"""What a window says that the windows before it did not. Counting terms works in any language.

A term is a word, or whoever a post answers: a new post shows as much in the replies that it draws as in its words.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, compress, pairwise
from math import lgamma, log
from typing import Annotated, NamedTuple
from zlib import crc32

import polars as pl
from msgspec import Meta, Struct

from hearsay.posts.text import words
from hearsay.salience.features import surface_features
from hearsay.salience.model import load
from hearsay.timeline.detectors.detector import Amount
from hearsay.timeline.summaries.bags import stop_words
from hearsay.timeline.windows import Texts

SAMPLE = 200  # posts read in a window; a claim in a fifth of them shows forty times
CHARACTERS = 400  # read in a post
POSTS_AT_ONCE = 20_000
LONGEST_TERM = 40
ANSWERS = "@"  # starts a term that names whoever a post answers

MEMORY = 0.97  # what is left of a term's weight after one more window
MOST_TERMS = 4_000
NOTICED_SHARE = 0.04
CLAIM_SHARE = 0.125  # one much-reposted post can fill a tenth of a window
LEARNT_SURPRISE = 3
INFORMATIVE = 0.5  # the salience model's log odds from which a post that stands on its own is a report
RARE = 0.5  # the weight below which a word counts as unheard


class Surge(NamedTuple):
    """Terms that grew more common. `surprise` is in nats, and is above 0 in about one steady window in twenty."""

    surprise: float
    terms: list[str]
    share: float


NO_SURGE = Surge(float("-inf"), [], 0)


class Novelty(NamedTuple):
    turn: float = 0  # the surprise, if any, at how many posts answer one account
    claim: Surge = NO_SURGE  # of a word that many posts use
    reports: int = 0  # those that use a word not heard lately
    replies: float = 0  # the share of the posts that answer someone


class Vocabulary(Struct, forbid_unknown_fields=True):
    """In how many recent posts each term was. Rather than fade every weight, each window counts for more: `unit`.

    Terms are kept as checksums, so that a stream's state does not hold the words of a post that is then deleted.
    """

    weights: Annotated[dict[int, Amount], Meta(max_length=MOST_TERMS)] = {}
    posts: Amount = 0
    unit: Annotated[float, Meta(ge=1, le=1e9)] = 1

    def observe(self, texts: Texts) -> Novelty:
        size = len(texts.terms)
        counts = Counter(chain.from_iterable(texts.terms))
        if not counts:
            return Novelty()
        keys = checksums(counts)
        surprises = self._surprises(counts, keys, size) if self.posts >= self.unit / 2 else []
        claims = [(nats, term) for nats, term in surprises if term[0] != ANSWERS and counts[term] >= CLAIM_SHARE * size]
        heard, rare = self.weights.get, RARE * self.unit
        reports = sum(
            any(heard(keys[term], 0) < rare for term in terms) for terms in compress(texts.terms, texts.is_report)
        )
        if claims and claims[0][0] > LEARNT_SURPRISE:  # its common words rose too, if by less
            surged = [term for _, term in surprises]
        else:  # a word stays surprising while it grows into a claim
            surged = [term for nats, term in surprises if nats > LEARNT_SURPRISE and term[0] == ANSWERS]
        self._learn(counts, keys, size, surged)
        replies = sum(terms[-1][0] == ANSWERS for terms in texts.terms if terms)  # `read_texts` puts that term last
        turn = max([0, *(nats for nats, term in surprises if term[0] == ANSWERS)])
        return Novelty(turn, _surge(claims, counts, size), reports, replies / size)

    def _surprises(self, counts: Counter[str], keys: dict[str, int], size: int) -> list[tuple[float, str]]:
        """Minus the log of the chance of each term's further uses, given its first and its past, highest first.

        That chance is negative binomial. It is multiplied by the number of terms, since any of them might have surged.
        """
        past = self.posts / self.unit
        now, before, tries = log(size / (size + past)), log(past / (size + past)), log(len(counts))
        least = max(2, NOTICED_SHARE * size)
        found = []
        for term, count in counts.items():
            if count >= least and term not in stop_words():
                known = self.weights.get(keys[term], 0) / self.unit + 1
                if (count - 1) / size > known / past:
                    ways = lgamma(count - 1 + known) - lgamma(known) - lgamma(count)
                    found.append((-(ways + (count - 1) * now + known * before) - tries, term))
        return sorted(found, reverse=True)

    def _learn(self, counts: Counter[str], keys: dict[str, int], size: int, surged: list[str]) -> None:
        self.unit /= MEMORY
        weights, unit = self.weights, self.unit
        for key, count in zip(keys.values(), counts.values(), strict=True):
            weights[key] = weights.get(key, 0) + count * unit
        self.posts += size * unit
        for term in surged:  # as if it had always been this common, so that a claim is new only once
            weights[keys[term]] = max(weights[keys[term]], counts[term] / size * self.posts)
        if len(weights) > MOST_TERMS or unit > 1e6:
            floor = sorted(weights.values())[-MOST_TERMS // 2] if len(weights) > MOST_TERMS else unit / 100
            self.weights = {key: weight / unit for key, weight in weights.items() if weight > floor}
            self.posts, self.unit = self.posts / unit, 1


def checksums(terms: Collection[str]) -> dict[str, int]:
    return dict(zip(terms, map(crc32, map(str.encode, terms)), strict=True))


def _surge(surprises: list[tuple[float, str]], counts: Counter[str], size: int) -> Surge:
    if not surprises:
        return NO_SURGE
    highest, first = surprises[0]
    terms = [term for nats, term in surprises[:3] if nats >= min(highest, highest / 2)]
    return Surge(highest, terms, counts[first] / size)


def read_texts(posts: pl.DataFrame) -> Texts:
    text = pl.col("text").fill_null("").str.slice(0, CHARACTERS)
    answered = pl.coalesce(text.str.extract(r"^\W{0,2}@([A-Za-z0-9_.-]+)"), "parent_id")
    read = posts.select(
        terms=words(text).list.eval(pl.element().str.head(LONGEST_TERM)).list.unique(),
        answered=ANSWERS + answered.str.tail(LONGEST_TERM),
        standalone=~text.str.contains("@", literal=True) & answered.is_null() & pl.col("repost_of").is_null(),
    )
    terms = read["terms"].to_list()
    for own, answers in zip(terms, read["answered"].to_list(), strict=True):
        if answers:
            own.append(answers)
    is_report = read["standalone"].to_numpy().copy()
    if is_report.any():
        described = surface_features(posts.filter(is_report).select(text).to_series())
        is_report[is_report] = load().log_odds(described, "informative")[0] > INFORMATIVE
    return Texts(terms, is_report.tolist())


def sample_texts(posts: pl.DataFrame, windows: pl.DataFrame) -> Iterator[Texts | None]:
    """The texts of each of the `windows` in turn, read many windows at a time."""
    posts = posts.select("text", "parent_id", "repost_of")
    rows: list[int] = []
    ends = [0]
    for number, (first, count) in enumerate(windows.select("first_row", "count").iter_rows(), 1):
        rows += range(first, first + count) if count <= SAMPLE else [first + int(at * count) for at in _PLACES]
        ends.append(len(rows))
        if len(rows) >= POSTS_AT_ONCE or number == len(windows):
            terms, is_report = read_texts(posts[rows])
            for start, end in pairwise(ends):
                yield Texts(terms[start:end], is_report[start:end])
            rows, ends = [], [0]


# One place in each of equal strata, moved by the golden ratio so that no regular pattern of posts is missed.
_PLACES = [(stratum + stratum * 0.618034 % 1) / SAMPLE for stratum in range(SAMPLE)]
