"""How well evidence is matched and read: python -m benchmarks.evidence_quality [MEASURE...]

Each figure has its 95% interval and a simple baseline. The data sets are in the folder that HEARSAY_TEST_DATA names.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import bm25s
import numpy as np
import polars as pl
import Stemmer
import yaml
from scipy.stats import binomtest

from benchmarks.evidence_data import BOSTON, OKLAHOMA, data, first_posts, labelled_claims, snopes, tweets
from hearsay import api, params
from hearsay.encoders.encoder import Encoder
from hearsay.evidence.checker import Checker, as_claims
from hearsay.evidence.denials import is_denial
from hearsay.evidence.entries import Entry
from hearsay.evidence.index import Index, build_index
from hearsay.evidence.matching import Claim, chance
from hearsay.evidence.ratings import holds
from hearsay.evidence.verdicts import Match
from hearsay.result import Result

Row = tuple[str, str, str]  # the measure, our figure, and the baseline's
RESAMPLES = 2000
FALSE_ALARMS = 0.05
_NEGATION = re.compile(r"\b(no|not|never|fake|false|hoax|den(y|ies|ied)|untrue)\b|n't", re.IGNORECASE)


class Measures:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.matcher = checker, checker.matcher

    @cached_property
    def archive(self) -> Index:
        return build_index(snopes(), self.matcher.encoder)

    def stream(self, name: str) -> tuple[Result, pl.DataFrame]:
        return api.verify(data(name)), api.read(data(name))

    def ranking(self, part: str = "dev") -> Iterator[Row]:
        """For `found`, each tweet's right checks are struck from its candidates before any of them is read."""
        queries, ids = tweets(part), np.array([entry.id for entry in snopes()])
        claims = [Claim(tweet.text) for tweet in queries]
        found = self.matcher.candidates(claims, [self.archive], others=[])
        without = self.matcher.first_pass(claims, [self.archive], others=[])
        without = [
            [one for one in own if one.passage.entry.id not in t.checks]
            for t, own in zip(queries, without, strict=True)
        ]
        ranked = [[one.passage.entry.id for one in own] for own in found]
        best, stray = (
            np.array([chance(own[0], own) if own else 0 for own in each])
            for each in (found, self.matcher.refine(without))
        )
        ours = _ranks(ranked, queries), best, stray

        stemmer, texts = Stemmer.Stemmer("english"), [tweet.text for tweet in queries]
        words = bm25s.BM25()
        words.index(
            bm25s.tokenize(self.archive.table["text"].to_list(), stemmer=stemmer, show_progress=False),
            show_progress=False,
        )
        by_words = [
            words.get_scores(own)
            for own in bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)
        ]
        peers = {}
        for name, scores in (
            ("BM25", np.array(by_words)),
            ("the encoder", self.matcher.encoder.embed(texts) @ self.archive.vectors.T),
        ):
            is_right = np.array([np.isin(ids, list(tweet.checks)) for tweet in queries])
            order = ids[np.argsort(-scores, axis=1)[:, :5]].tolist()
            peers[name] = _ranks(order, queries), scores.max(1), np.where(is_right, -np.inf, scores).max(1)
        for title, measure in ((f"Ranking, MAP@5 ({part})", _map), (f"Found, at 5% false alarms ({part})", _found)):
            yield (
                title,
                _interval(measure, *ours),
                "; ".join(f"{name} {measure(*peer):.2f}" for name, peer in peers.items()),
            )
        accept = params.load().evidence.accept
        yield "... found at the shipped threshold", _share((ours[0] == 0) & (best >= accept)), ""
        yield "... false alarms at that threshold", _share(stray >= accept), ""
        together = (
            max(own, key=lambda one: one.chance, default=None) for own in self.matcher.match(claims, [self.archive])
        )
        firsts = [[match.entry.id] if match else [] for match in together]
        yield "... found where all are one event", _share(_ranks(firsts, queries) == 0), ""

    def emergent(self, pairs: slice = slice(None)) -> Iterator[Row]:
        claims, headlines, stances = pl.read_csv(data("emergent/pairs.csv"))[pairs].get_columns()
        verdicts = np.array(
            [
                self.checker.including([Entry(text=said)]).lookup(claim)["verdict"]
                for claim, said in zip(claims, headlines, strict=True)
            ]
        )
        against, stands_for = (stances == "against").to_numpy(), (stances == "for").to_numpy()
        negated = [
            bool(_NEGATION.search(claim)) != bool(_NEGATION.search(said))
            for claim, said in zip(claims, headlines, strict=True)
        ]
        baseline = f"one of the two has a negation {_f1(against, np.array(negated)):.2f}"
        yield "Refutes, F1 on Emergent", _interval(_f1, against, verdicts == "likely_false"), baseline
        yield '... "against" taken for likely_true', _share(verdicts[against] == "likely_true"), ""
        yield '... "for" taken for likely_true', _share(verdicts[stands_for] == "likely_true"), ""

    def cases(self) -> Iterator[Row]:
        """In the baseline every sure match settles its story, as false if the evidence denies or is rated false."""
        verdicts = {"refutes": "likely_false", "confirms": "likely_true", "unsettled": "undecided"}
        rows, settle = [], params.load().evidence.settle
        for case in yaml.safe_load(Path(__file__).with_name("evidence_cases.yaml").read_bytes()):
            entry = Entry(**{name: value for name, value in case.items() if name not in verdicts})
            is_false = holds(entry.rating) is False if entry.claim else is_denial(entry.wording)
            for post, right in ((post, right) for name, right in verdicts.items() for post in case.get(name, [])):
                found = self.checker.including([entry]).lookup(post)
                is_matched = any(check["match"] >= settle for check in found["checks"])
                plain = ("likely_false" if is_false else "likely_true") if is_matched else "undecided"
                rows.append((right, found["verdict"], plain))
        right, *given = np.array(rows).T
        yield "Fictional cases with a wrong verdict", *(_share((own != right) & (own != "undecided")) for own in given)
        yield (
            "... with the right one, where it is due",
            *(_share((own == right)[right != "undecided"]) for own in given),
        )

    def pheme(self) -> Iterator[Row]:
        """Real posts that make a claim, or only look like it, beside a denial of it and a fact-check rated false."""
        firsts = first_posts()
        for kind in ("statement", "fact-check"):
            refuted, is_about = [], []
            for labelled in labelled_claims(firsts):
                entry = (
                    Entry(text=labelled.denial) if kind == "statement" else Entry(claim=labelled.claim, rating="False")
                )
                indexes = self.checker.including([entry]).indexes()
                found = self.matcher.match([*map(Claim, labelled.posts)], indexes, [*map(Claim, labelled.event)])
                refuted += [any(match.relation == "refutes" for match in own) for own in found]
                is_about += labelled.is_about
            yield f"PHEME's posts refuted by their {kind}", _share(np.compress(is_about, refuted)), ""
            yield "... look-alikes refuted", _share(np.compress(np.logical_not(is_about), refuted)), ""

    def statements(self) -> Iterator[Row]:
        """A story is a rumour's if its headline has the rumour's pattern."""
        rumours = json.loads(data("known-rumours.json").read_bytes())["rumours"]
        result, posts = self.stream(BOSTON)
        said = [Entry(id=rumour["name"], text=rumour["statement"]) for rumour in rumours]
        stories = self.checker.including(said).check(result, posts)["stories"]
        caught, right = [], []
        for rumour in rumours:
            own = [story for story in stories if re.search(rumour["pattern"], story["headline"], re.IGNORECASE)]
            refuted = [
                story
                for story in stories
                if story["verdict"] == "likely_false"
                and any((check["id"], check["relation"]) == (rumour["name"], "refutes") for check in story["checks"])
            ]
            caught.append(max(own, key=lambda story: story["reach"], default=None) in refuted)
            right += [story in own for story in refuted]
        yield "Boston's rumours whose largest story is refuted", _share(caught), ""
        yield "... refuted stories that have the rumour's pattern", _share(right), ""

    def matches(self, name: str) -> tuple[int, list[tuple[Claim, list[Match]]]]:
        """A stream's number of stories, and those that get a match from the archive."""
        result, posts = self.stream(name)
        claims = as_claims(result["stories"], result["threads"], posts)
        return len(claims), [
            pair for pair in zip(claims, self.matcher.match(claims, [self.archive]), strict=True) if pair[1]
        ]

    def false_matches(self) -> Iterator[Row]:
        """Every match counts as wrong here, so this is an upper bound. They are listed, to be read."""
        for name, path in (("Oklahoma", OKLAHOMA), ("Boston", BOSTON)):
            stories, matched = self.matches(path)
            for claim, (match, *_) in matched:
                print(f"{match.chance:.2f} {claim.headline!r}\n     {match.entry.wording!r}", file=sys.stderr)
            yield f"{name}'s stories that get any match", _share(np.arange(stories) < len(matched), digits=4), ""


def _ranks(ranked: list[list[str]], queries: list) -> np.ndarray:
    places = (
        (place for place, name in enumerate(own) if name in t.checks) for own, t in zip(ranked, queries, strict=True)
    )
    return np.array([next(own, np.inf) for own in places])


def _map(ranks: np.ndarray, *_: np.ndarray) -> float:
    """All but two of the tweets have one right check, and for those two the first counts."""
    return float(np.mean((ranks < 5) / (ranks + 1)))


def _found(ranks: np.ndarray, best: np.ndarray, stray: np.ndarray) -> float:
    return float(np.mean((ranks == 0) & (best > np.quantile(stray, 1 - FALSE_ALARMS, method="higher"))))


def _f1(truth: np.ndarray, guess: np.ndarray) -> float:
    return float(2 * (truth & guess).sum() / (truth.sum() + guess.sum()))


def _interval(measure: Callable[..., float], *columns: np.ndarray) -> str:
    draws = np.random.default_rng(0).integers(len(columns[0]), size=(RESAMPLES, len(columns[0])))
    low, high = np.quantile([measure(*(column[rows] for column in columns)) for rows in draws], [0.025, 0.975])
    return f"{measure(*columns):.3f} ({low:.2f} to {high:.2f})"


def _share(flags: object, digits: int = 2) -> str:
    hits, count = int(np.sum(flags)), np.size(flags)
    low, high = binomtest(hits, count).proportion_ci(method="wilson")
    return f"{hits:,} of {count:,} ({low:.{digits}f} to {high:.{digits}f})"


if __name__ == "__main__":
    settings = params.load()
    measures = Measures(Checker.open(None, settings, Encoder(settings.encoder)))
    print("| Measure | hearsay | Baseline |\n| --- | --- | --- |")
    for name in sys.argv[1:] or ("ranking", "emergent", "cases", "pheme", "statements", "false_matches"):
        for row in getattr(measures, name)():
            print("|", " | ".join(row), "|", flush=True)
