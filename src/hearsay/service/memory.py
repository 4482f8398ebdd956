"""Giving back what a large request has freed, which glibc and Polars' jemalloc would keep for each thread apart."""

from typing import Any, NamedTuple

import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.encoders.heap import trim
from hearsay.scoring.scores import Predictor, Scores

# Read as a process starts. See mallopt(3) and jemalloc(3).
ALLOCATORS = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "1000000",
    "NUMPY_MADVISE_HUGEPAGE": "0",
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:0,muzzy_decay_ms:0,narenas:1",
}


class Trimming(NamedTuple):
    """A predictor that first has the heap trimmed of the texts that were embedded."""

    predictor: Predictor

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: Any) -> Scores:
        trim()
        return self.predictor.predict(threaded, embeddings, *context)
