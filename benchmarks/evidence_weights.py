"""Fit the weights in hearsay/evidence/candidates.py, and print them: python -m benchmarks.evidence_weights

Those for fact-checks come from the training tweets of CheckThat! 2021, and those for statements from PHEME.
"""

import numpy as np
import polars as pl
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from benchmarks.evidence_data import first_posts, labelled_claims, snopes, tweets
from hearsay import params
from hearsay.encoders.encoder import Encoder
from hearsay.evidence.candidates import WEIGHTS, Candidate
from hearsay.evidence.entries import Entry
from hearsay.evidence.index import Index, build_index
from hearsay.evidence.matching import RIVAL_EVEN, RIVAL_WEIGHT, Claim, Matcher, chance

RERANKED, READ = 4, 2  # of each tweet's candidates
POSTS_A_STATEMENT = 12  # a story with more counts as no more


def fit(model: str, candidates: list[Candidate], right: list[bool], weights: list[float] | None = None) -> None:
    names = [name for name in WEIGHTS[model] if name != "bias"]
    features = [[candidate.features[name] for name in names] for candidate in candidates]
    fitted = LogisticRegression(C=100, max_iter=1000).fit(features, right, weights)
    WEIGHTS[model] = dict(
        zip([*names, "bias"], np.r_[fitted.coef_[0], fitted.intercept_].round(2).tolist(), strict=True)
    )
    print(f"{model!r}: {WEIGHTS[model]},  # on {len(right):,} pairs", flush=True)


def fit_fact_checks(matcher: Matcher, archive: Index) -> None:
    """Each tweet is read alone, since they are of no one event."""
    train = tweets("train")
    found = matcher.first_pass([Claim(tweet.text) for tweet in train], [archive], others=[])
    steps = (("fact_check", None, None), ("fact_check, reranked", matcher.rerank, RERANKED))
    for model, step, most in (*steps, ("fact_check, read", matcher.read, READ)):
        english = ([candidate for candidate in own if candidate.model.startswith("fact_check")] for own in found)
        found = [sorted(own, key=lambda candidate: -candidate.log_odds)[:most] for own in english]
        candidates = [candidate for own in found for candidate in own]
        if step:
            step(candidates)
        right = [one.passage.entry.id in tweet.checks for tweet, own in zip(train, found, strict=True) for one in own]
        fit(model, candidates, right)
    without = matcher.first_pass([Claim(tweet.text) for tweet in train], [archive], others=[])
    for tweet, own in zip(train, without, strict=True):
        own[:] = [candidate for candidate in own if candidate.passage.entry.id not in tweet.checks]
    strays = [chance(own[0], own) if own else 0 for own in matcher.refine(without)]
    print(f"RIVAL_EVEN = {RIVAL_EVEN - logit(np.quantile(strays, 0.95)) / RIVAL_WEIGHT:.1f}")


def statement_pairs(
    matcher: Matcher, firsts: pl.DataFrame, field: str
) -> tuple[list[Candidate], list[bool], list[float]]:
    """Each labelled post with its likeliest passage of the statement."""
    candidates, right, weights = [], [], []
    for labelled in labelled_claims(firsts):
        if not (said := getattr(labelled, field)):
            continue
        index = build_index([Entry(text=said)], matcher.encoder)
        found = matcher.first_pass([*map(Claim, labelled.posts)], [index], [*map(Claim, labelled.event)])
        for own, is_right in zip(found, labelled.is_about, strict=True):
            if own := [one for one in own if one.model == ("statement" if field == "denial" else "foreign")]:
                candidates.append(max(own, key=lambda candidate: candidate.log_odds))
                right.append(is_right)
                weights.append(min(1, POSTS_A_STATEMENT / sum(labelled.is_about)) if is_right else 1)
    return candidates, right, weights


def fit_statements(matcher: Matcher, firsts: pl.DataFrame) -> None:
    candidates, right, weights = statement_pairs(matcher, firsts, "denial")
    fit("statement", candidates, right, weights)
    matcher.read(candidates)
    fit("statement, read", candidates, right, weights)
    matcher.compare(candidates)  # English stands in for any one language
    fit("same language", candidates, right, weights)
    candidates, right, weights = statement_pairs(matcher, firsts, "translated")
    matcher.compare(candidates)
    fit("translation", candidates, right, weights)


if __name__ == "__main__":
    settings = params.load()
    matcher = Matcher(Encoder(settings.encoder), settings)
    fit_fact_checks(matcher, build_index(snopes(), matcher.encoder))
    fit_statements(matcher, first_posts())
