"""The linear map from the multilingual model's vectors to the English model's, fitted on English posts alone.

python -m hearsay.training.alignment FILE... makes it again from the posts in those files.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay import params, sources
from hearsay.encoders.encoder import ALIGNMENT, Embeddings, Encoder, prepare, text_key
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL
from hearsay.posts.language import route

TEXTS = 8000
_RIDGE = 3e-5


def fit(source: Embeddings, target: Embeddings) -> NDArray[np.float64]:
    """A matrix with its offset as a last row.

    Least squares shrinks each canonical direction by its correlation, which draws all mapped posts together.
    This shrinks by the square root, so unrelated posts stay further apart, and translations are as near.
    """
    x, y = source - source.mean(axis=0, dtype=np.float64), target - target.mean(axis=0, dtype=np.float64)
    left, correlations, right = np.linalg.svd(_spread(x, -1) @ (x.T @ y / len(x)) @ _spread(y, -1))
    matrix = _spread(x, -1) @ (left * np.sqrt(correlations)) @ right @ _spread(y, 1)
    return np.vstack([matrix, target.mean(axis=0) - source.mean(axis=0) @ matrix])


def _spread(centred: NDArray[np.float64], power: int) -> NDArray[np.float64]:
    """A power of the covariance's square root."""
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return np.asarray(axes * (variances + _RIDGE) ** (power / 2) @ axes.T)


if __name__ == "__main__":
    posts = sources.read([Path(name) for name in sys.argv[1:]]).posts
    english = posts.with_columns(route(posts)).filter(~pl.col("multilingual"), pl.col("unjudgeable").is_null())
    texts = sorted(set(prepare(english["text"])), key=text_key)[:TEXTS]
    encoder = Encoder(params.load(Path()).encoder)
    np.save(ALIGNMENT, fit(encoder.run(MULTILINGUAL, texts), encoder.run(ENGLISH, texts)).astype(np.float16))
    print(f"Wrote {ALIGNMENT} from {len(texts):,} of {len(english):,} English posts.")
