"""Vectors for passages and headlines. Each text's language is settled alone, whatever else is embedded."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.encoders.files import is_on_this_machine, model_files
from hearsay.encoders.pretrained import MULTILINGUAL
from hearsay.errors import HearsayError
from hearsay.evidence.wording import language
from hearsay.posts.language import LANGUAGES

FOREIGN_SHARE = 0.1  # of the texts, from which the multilingual model is worth its download


def embed(texts: Sequence[str], encoder: Encoder) -> tuple[Embeddings, list[str | None]]:
    """Also the language of each, or None if no model reads it. Such a text is only near its own copies."""
    columns = {"text": texts, "lang": list(map(language, texts)), "event": [None] * len(texts)}
    marked, vectors = encoder.encode(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)))
    return vectors, marked.select(pl.when(pl.col("unjudgeable").is_null()).then("lang")).to_series().to_list()


def fetch_multilingual(texts: Sequence[str], encoder: Encoder) -> None:
    """A stream's stray posts are not worth the model, but texts that the user has chosen are."""
    if (encoder.params.languages, encoder.params.folder) != ("auto", None) or is_on_this_machine(MULTILINGUAL, None):
        return
    if sum(language(text) in LANGUAGES for text in texts) > FOREIGN_SHARE * len(texts):
        with suppress(HearsayError):  # they are then matched as copies only
            model_files(MULTILINGUAL, None)
