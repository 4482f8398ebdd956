"""A verifier whose every step can be foreseen: threads are one story if their first posts begin with the same word."""

import zlib
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from hearsay.encoders.encoder import WIDTH, Encoded
from hearsay.posts.language import route
from hearsay.scoring.scores import STANCE_SCHEMA, Scores


class Toy:
    """It is its own encoder and predictor. `same` has words that it takes for another."""

    def __init__(self, priority=0.5):
        self.same, self.embedded, self.grouped, self.scored, self.priority = {}, [], [], [], priority
        self.encoder = self.predictor = self
        self.manifest = SimpleNamespace(encoder="toy")

    def mark(self, posts):
        return posts.with_columns(route(posts))

    def encode(self, posts):
        return Encoded(posts, self.embed(posts["text"]))

    def embed(self, texts):
        """Texts are near if they share words."""
        self.embedded.extend(texts)
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in enumerate(texts):
            vectors[row, [zlib.crc32(word.encode()) % WIDTH for word in (text or "").split()]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)

    def group(self, marked, *_):
        self.grouped.append(len(marked))
        word = pl.col("text").str.extract(r"(\w+)").replace(self.same)
        return marked.with_columns(story=pl.col("thread").sort_by("time").first().over(word))

    def predict(self, grouped, *_):
        self.scored.append(len(grouped))
        chances = {"rumour": self.priority, "true": 0.0, "false": 0.5, "unverified": 0.5}
        return Scores(grouped.filter(depth=0).select("event", "thread", **chances), STANCE_SCHEMA.to_frame())


@pytest.fixture
def toy(monkeypatch):
    champion = Toy()
    monkeypatch.setattr("hearsay.stories.update.with_stories", champion.group)
    return champion
