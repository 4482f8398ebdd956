"""Vectors for passages and headlines. Each text's language is settled alone, whatever else is embedded."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.encoders.files import is_on_this_machine, model_files
from hearsay.encoders.pretrained import MULTILINGUAL
from hearsay.errors import HearsayError
from hearsay.evidence.wording import language
from hearsay.posts.language import LANGUAGES

FOREIGN_SHARE = 0.1  # of the texts, from which the multilingual model is worth its download


def embed(texts: Sequence[str], encoder: Encoder) -> tuple[Embeddings, NDArray[np.bool_]]:
    """Also whether each is understood. A text in a language that no model reads is only near its own copies."""
    columns = {"text": texts, "lang": list(map(language, texts)), "event": [None] * len(texts)}
    marked, vectors = encoder.encode(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
    return vectors, marked["unjudgeable"].is_null().to_numpy()


def fetch_multilingual(texts: Sequence[str], encoder: Encoder) -> None:
    """A stream's stray posts are not worth the model, but texts that the user has chosen are."""
    if (encoder.params.languages, encoder.params.folder) != ("auto", None) or is_on_this_machine(MULTILINGUAL, None):
        return
    if sum(language(text) in LANGUAGES for text in texts) > FOREIGN_SHARE * len(texts):
        with suppress(HearsayError):  # they are then matched as copies only
            model_files(MULTILINGUAL, None)
