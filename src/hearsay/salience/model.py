"""The salience model: a linear one, for whether a post is informative, its kind, and whether it is a rumour."""

import io
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.errors import InputError
from hearsay.folder import check_format, shipped
from hearsay.posts.table import KINDS
from hearsay.posts.text import in_slices
from hearsay.salience.features import BITS, runs

FORMAT = 1
FILE = "salience.npz"
OUTPUTS = ("informative", *KINDS, "rumour")
_BYTES_AT_ONCE = 100_000  # keeps the arrays of characters in the processor's cache

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class SalienceModel:
    """Each array of weights has a row for each output."""

    buckets: NDArray[np.uint32]
    run_weights: NDArray[np.int8]
    run_scales: Floats
    traits: NDArray[np.str_]
    trait_weights: Floats
    biases: Floats

    def kinds(self, features: pl.DataFrame) -> Floats:
        """The chance of each of KINDS, a row for each post."""
        outputs = self.log_odds(features, *KINDS).T
        odds = np.exp(outputs - outputs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def to_bytes(self) -> bytes:
        archive = io.BytesIO()
        np.savez(archive, format=FORMAT, **{name: getattr(self, name) for name in self.__dataclass_fields__})
        return archive.getvalue()

    @cached_property
    def _tables(self) -> NDArray[np.int8]:
        tables = np.zeros((len(self.biases), 1 << BITS), np.int8)
        tables[:, self.buckets] = self.run_weights
        return tables

    def log_odds(self, features: pl.DataFrame, *names: str) -> Floats:
        """A row for each of these OUTPUTS, and a column for each post."""
        wanted = [OUTPUTS.index(name) for name in names]
        sums = np.zeros((len(wanted), len(features)), np.float32)
        for start, bodies in in_slices(features["body"], _BYTES_AT_ONCE):
            lengths, buckets = runs(bodies)
            for row, output in enumerate(wanted):
                weights = self._tables[output].take(buckets).sum(axis=0, dtype=np.int32)
                totals = np.add.reduceat(weights, np.cumsum(lengths) - lengths)
                sums[row, start : start + len(lengths)] = totals / np.sqrt(lengths)
        # Not a matrix product, whose rounding would depend on the other posts.
        outputs = sums * self.run_scales[wanted, None] + self.biases[wanted, None]
        traits = features[self.traits.tolist()].to_numpy().T
        for trait, weights in zip(traits, self.trait_weights[wanted].T, strict=True):
            outputs += weights[:, None] * trait
        return outputs


@cache
def load(path: str | None = None) -> SalienceModel:
    """The model in this file, or the shipped one."""
    file = Path(path) if path else shipped("models") / FILE
    try:
        with np.load(file, allow_pickle=False) as stored:
            check_format(stored["format"].item(), str(file), FORMAT)
            return SalienceModel(**{name: stored[name] for name in SalienceModel.__dataclass_fields__})
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{file} is not a readable salience model. Restore it, or if summaries.salient.model names it, set that "
            "to one that `hearsay run` wrote, or to null for the shipped one."
        ) from error
