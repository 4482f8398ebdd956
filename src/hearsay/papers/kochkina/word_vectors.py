"""The features of Kochkina et al. (section 4.4): a post is the mean of its words' word2vec vectors."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError


def paper_words(text: pl.Expr) -> pl.Expr:
    """Runs of letters, in lower case. Links and mentions are not removed first, as they are elsewhere in hearsay."""
    return text.fill_null("").str.to_lowercase().str.extract_all(r"\p{L}+")


def mean_word_vectors(texts: pl.Series, path: Path) -> Embeddings:
    """Words that the file lacks are skipped, and a post with none that it has is all zeros."""
    if not path.expanduser().is_file():
        raise InputError(f"There is no file {path}. Set paper.word2vec to a word2vec file, or to null.")
    vectors = _read(path.expanduser().resolve(), path.expanduser().stat().st_mtime_ns)
    pairs = pl.select(word=paper_words(pl.lit(texts))).with_row_index("post").explode("word").drop_nulls()
    numbers = np.array([vectors.key_to_index.get(word, -1) for word in pairs["word"]], dtype=np.int64)
    posts, numbers = pairs["post"].to_numpy()[numbers >= 0], numbers[numbers >= 0]
    shares = (1 / np.bincount(posts)[posts]).astype(np.float32)
    return sparse.csr_array((shares, (posts, numbers)), shape=(len(texts), len(vectors))) @ vectors.vectors


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> Any:
    """`modified` is there for the cache, which must notice a file that was written again."""
    try:
        from gensim.models import KeyedVectors
    except ImportError as error:
        raise InputError("paper.word2vec needs gensim. In a checkout, run `pip install '.[word2vec]'`.") from error
    try:
        return KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes)
    except (ValueError, EOFError, OSError) as error:
        raise InputError(
            f"{path} is not a word2vec file. Give one in the text format, or in the binary one with `.bin` in its name."
        ) from error
