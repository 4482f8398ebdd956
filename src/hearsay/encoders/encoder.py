"""Posts in any language as vectors of one space: that of the English model.

A post in another language goes through the multilingual model, and then through a linear map into that space.
"""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.multilingual import MultilingualChoice
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL, Pretrained
from hearsay.encoders.transformer import MAX_CHARACTERS, Advance, Transformer
from hearsay.params.encoder import EncoderParams
from hearsay.posts.language import route
from hearsay.posts.text import plain

WIDTH = 384
# The map's matrix, with its offset as a last row. hearsay.training.alignment makes it.
ALIGNMENT = Path(__file__).with_name("alignment.npy")
# Texts are embedded this many at a time, which bounds the memory beside the result, and what a killed run loses.
_SLICE = 8192

Embeddings = NDArray[np.float32]  # a row for each text
Progress = Callable[[int, int], None]  # is told how many distinct texts are done, and of how many
PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)  # for every call that names none


class Encoded(NamedTuple):
    posts: pl.DataFrame
    embeddings: Embeddings


class Encoder:
    """Texts to unit vectors. Each model loads on first need, and threads may share it."""

    name = ENGLISH.name

    def __init__(self, params: EncoderParams) -> None:
        self.params = params
        self._transformers = {model.name: Transformer(model, params) for model in (ENGLISH, MULTILINGUAL)}
        self._multilingual = MultilingualChoice(params)
        self._lock = threading.Lock()
        self._remembered: OrderedDict[tuple[str, bytes], Embeddings] = OrderedDict()
        self.embedded = 0
        """How many texts have gone through a model."""

    def mark(self, posts: pl.DataFrame) -> pl.DataFrame:
        """With two more columns: whether the `multilingual` model reads each post, and why it is `unjudgeable`, if so.

        It needs `event`, `text` and `lang`, and may download that model.
        """
        return posts.with_columns(self._multilingual.settle(route(posts), posts["event"]))

    def encode(self, posts: pl.DataFrame, progress: Progress | None = None) -> Encoded:
        """The posts, marked if they were not, and a vector for each. A stream may come in batches of any size."""
        posts = posts if "multilingual" in posts.columns else self.mark(posts)
        keys = list(zip(posts["multilingual"].to_list(), prepare(posts["text"]), strict=True))
        first_rows: dict[tuple[bool, str], int] = {}
        firsts = np.array([first_rows.setdefault(key, row) for row, key in enumerate(keys)], np.int64)
        vectors, done, progress = np.empty((len(posts), WIDTH), np.float32), 0, progress or PROGRESS.get()

        def advance(count: int) -> None:
            nonlocal done
            done += count
            if progress:
                progress(done, len(first_rows))

        for model, is_multilingual in ((ENGLISH, False), (MULTILINGUAL, True)):
            rows = [row for key, row in first_rows.items() if key[0] == is_multilingual]
            for start in range(0, len(rows), _SLICE):
                some = rows[start : start + _SLICE]
                made = self.vectors(model, [keys[row][1] for row in some], advance)
                vectors[some] = aligned(made) if is_multilingual else made
        for start in range(0, len(firsts), _SLICE):
            vectors[start : start + _SLICE] = vectors[firsts[start : start + _SLICE]]
        return Encoded(posts, vectors)

    def embed(self, texts: Sequence[str | None] | pl.Series, progress: Progress | None = None) -> Embeddings:
        """As `encode`, for texts that are not posts."""
        unknown = pl.lit(None, pl.String)
        posts = pl.Series("text", texts, pl.String).to_frame().with_columns(event=unknown, lang=unknown)
        return self.encode(posts, progress).embeddings

    def vectors(self, model: Pretrained, texts: list[str], advance: Advance) -> Embeddings:
        """In the model's own space, for distinct texts from `prepare`. Those that are kept are not made again."""
        keys = [text_key(text) for text in texts]
        vectors = np.empty((len(texts), WIDTH), np.float32)
        missing = self.recall(model, keys, vectors)
        advance(len(texts) - len(missing))
        if missing:
            vectors[missing] = made = self.run(model, [texts[row] for row in missing], advance)
            self.keep(model, [keys[row] for row in missing], made)
            with self._lock:
                self.embedded += len(missing)
        return vectors

    def run(self, model: Pretrained, texts: list[str], advance: Advance | None = None) -> Embeddings:
        return self._transformers[model.name].vectors(texts, advance)

    def recall(self, model: Pretrained, keys: list[bytes], into: Embeddings) -> list[int]:
        """Fill in the rows that are kept, and return the others."""
        missing = []
        with self._lock:
            for row, key in enumerate(keys):
                if (vector := self._remembered.get((model.name, key))) is None:
                    missing.append(row)
                else:
                    self._remembered.move_to_end((model.name, key))
                    into[row] = vector
        return missing

    def keep(self, model: Pretrained, keys: list[bytes], vectors: Embeddings) -> None:
        with self._lock:
            for key, vector in zip(keys, vectors, strict=True):
                self._remembered[model.name, key] = vector.copy()
                if len(self._remembered) > self.params.remembered:
                    self._remembered.popitem(last=False)


def prepare(texts: Sequence[str | None] | pl.Series) -> list[str]:
    """What a model reads: no links, mentions or hash signs, which are a third of the tokens."""
    text = plain(pl.col("text")).str.replace_all("#", "", literal=True).str.head(MAX_CHARACTERS)
    return pl.Series("text", texts, pl.String).to_frame().select(text).to_series().to_list()


def aligned(vectors: Embeddings) -> Embeddings:
    """The multilingual model's vectors in the English space."""
    # BLAS would round a row differently in batches of different sizes.
    mapped: Embeddings = np.einsum("tm,me->te", vectors, _alignment()[:-1]) + _alignment()[-1]
    return mapped / np.linalg.norm(mapped, axis=1, keepdims=True)


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


@cache
def _alignment() -> Embeddings:
    return np.asarray(np.load(ALIGNMENT), np.float32)
