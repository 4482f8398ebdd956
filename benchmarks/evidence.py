"""Matching stories against a large archive whose index is built, beside reranking the top ten of every story.

The stories are CheckThat!'s dev tweets, and then Oklahoma's posts. The archive is CheckThat!'s, filled up with variants
of its fact-checks. A variant ends with another's words, and its vector is mixed alike, which spares minutes of
embedding. Variants are near enough to be reranked, so that work grows with the archive as it would with a real one.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import bm25s
import numpy as np
import polars as pl
import Stemmer

from benchmarks.evidence_data import OKLAHOMA, Tweet, data, snopes, tweets
from benchmarks.plain_encoder import PlainEncoder
from benchmarks.tables import Row
from benchmarks.timing import best_of
from hearsay import params, read, sample
from hearsay.encoders.encoder import Encoder
from hearsay.encoders.pretrained import RERANKER
from hearsay.encoders.transformer import Transformer
from hearsay.evidence.entries import Entry
from hearsay.evidence.index import Index, Saved, build_index, load_index, save_index
from hearsay.evidence.matching import Claim, Matcher
from hearsay.evidence.wording import spelt_out

CHECKS, STORIES = 100_000, 10_000
PEER_STORIES = 100  # of those that have no check; the peer's time on them is scaled up
TOP = 10
OWN_SHARE = 0.85  # of a variant


def measure(quick: bool) -> Iterator[Row]:
    if quick or not os.environ.get("HEARSAY_TEST_DATA"):
        entries = [Entry(id=row["claim"], claim=row["claim"]) for row in sample.evidence() if "claim" in row]
        known, others = [Tweet(entry.id, {entry.id}) for entry in entries[:2]], sample.posts()["text"].head(20)
        size = 20
    else:
        entries, known, size = snopes(), tweets("dev"), CHECKS
        others = read(data(OKLAHOMA))["text"].head(STORIES - len(known))
    index = build_index(entries, Encoder(params.load().encoder))
    wanted = set().union(*(tweet.checks for tweet in known))
    rows = [row for row, entry in enumerate(entries) if entry.id not in wanted]
    yield compare(filled(index, rows, size), known, others.to_list())


def filled(index: Index, rows: list[int], size: int) -> Index:
    """With variants of these rows, until it has `size`."""
    pairs = np.random.default_rng(0).choice(rows, (size - len(index), 2))
    words = [(own := text.split(), int(OWN_SHARE * len(own))) for text in index.table["text"]]
    starts, ends = [own[:cut] for own, cut in words], [own[cut:] for own, cut in words]
    texts = [" ".join(starts[first] + ends[second]) for first, second in pairs]
    vectors = OWN_SHARE * index.vectors[pairs[:, 0]] + (1 - OWN_SHARE) * index.vectors[pairs[:, 1]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    made = pl.DataFrame({"text": spelt_out(texts), "vector": vectors}).with_columns(language=pl.lit("en"), entry=b"")
    variants = build_index([Entry(claim=text) for text in texts], Encoder(params.load().encoder), Index(made))
    return Index(pl.concat([index.table, variants.table], rechunk=True))


def compare(index: Index, known: list[Tweet], others: list[str]) -> Row:
    settings = params.load()
    with tempfile.TemporaryDirectory() as folder:
        save_index(path := Path(folder, "index.arrow"), Saved(index, "", []))
        opening = best_of(lambda: load_index(path).index.holders)

    matcher = Matcher(Encoder(settings.encoder), settings)
    start = time.process_time()
    matches = matcher.match([Claim(tweet.text, "known") for tweet in known] + list(map(Claim, others)), [index])
    ours = time.process_time() - start
    best = [max(own, key=lambda match: match.chance).entry.id if own else None for own in matches[: len(known)]]

    peer = Peer(index)
    start = time.process_time()
    ranked = peer.best([tweet.text for tweet in known])
    middle = time.process_time()
    strays = peer.best(some := others[:: max(1, len(others) // PEER_STORIES)])
    theirs = middle - start + (time.process_time() - middle) * len(others) / len(some)

    # The peer accepts what scores above all but as many of the other stories as hearsay matches.
    share = np.mean([bool(own) for own in matches[len(known) :]])
    least = np.quantile([score for _, score in strays], 1 - share)
    found = sum(name in tweet.checks for name, tweet in zip(best, known, strict=True))
    also = sum(name in tweet.checks and score > least for (name, score), tweet in zip(ranked, known, strict=True))
    note = (
        f"CPU time; the peer's is scaled up from {len(known) + len(some)} stories. Finds {found} of {len(known)}, and "
        f"the peer {also}. The index opens in {opening:.2f} s"
    )
    return Row(f"Match {len(matches):,} stories against {len(index):,} fact-checks", ours, theirs, note)


class Peer:
    """bm25s and the fp32 encoder on all pairs, and then the reranker, which runs in int8 here, on the top ten."""

    def __init__(self, index: Index) -> None:
        self._index, self._texts = index, index.table["text"].to_list()
        self._stemmer, self._words = Stemmer.Stemmer("english"), bm25s.BM25()
        self._words.index(bm25s.tokenize(self._texts, stemmer=self._stemmer, show_progress=False), show_progress=False)
        self._encoder, self._reranker = PlainEncoder(), Transformer(RERANKER, params.load().encoder)

    def best(self, stories: list[str]) -> list[tuple[str, float]]:
        words = bm25s.tokenize(stories, stemmer=self._stemmer, return_ids=False, show_progress=False)
        tops = []
        for cosines, own in zip(self._encoder.embed(stories) @ self._index.vectors.T, words, strict=True):
            scores = cosines + (0.02 * self._words.get_scores(own) if own else 0)
            tops.append(np.argpartition(-scores, min(TOP, len(scores) - 1))[:TOP].tolist())
        pairs = [(story, self._texts[row]) for story, rows in zip(stories, tops, strict=True) for row in rows]
        logits = self._reranker.logits(pairs).reshape(len(stories), -1)
        return [
            (self._index.passages([rows[own.argmax()]])[0].entry.id, own.max())
            for rows, own in zip(tops, logits, strict=True)
        ]
