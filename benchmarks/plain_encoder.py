"""The encoder as it is usually run: in fp32, in padded batches, in arrival order."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
import polars as pl
from tokenizers import Padding, Tokenizer, Truncation

from hearsay.encoders.encoder import Embeddings, Encoded, Progress, prepare
from hearsay.encoders.files import download
from hearsay.encoders.pretrained import ENGLISH, TOKENIZER
from hearsay.params import load
from hearsay.posts.language import route

BATCH = 32  # the default of sentence-transformers


class PlainEncoder:
    """It reads the same cleaned text as hearsay's, and ONNX Runtime gives it every core."""

    def __init__(self) -> None:
        self.params = load(None, {"encoder.in_full.share": 1}).encoder
        self.session = onnxruntime.InferenceSession(download(ENGLISH, "onnx/model.onnx"))
        self.tokenizer = Tokenizer.from_file(str(download(ENGLISH, TOKENIZER))).compile()

    def encode(self, posts: pl.DataFrame, progress: Progress | None = None) -> Encoded:
        """Every language goes through the English model, which spares this peer the slower one."""
        return Encoded(posts.with_columns(route(posts)), self.embed(posts["text"]))

    def embed(self, texts: Sequence[str]) -> Embeddings:
        texts = prepare(texts)
        return np.concatenate([self._batch(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)])

    def _batch(self, texts: list[str]) -> Embeddings:
        encoded = self.tokenizer.encode_batch(
            texts, truncation=Truncation(max_length=ENGLISH.max_tokens), padding=Padding()
        )
        ids = np.array([text.ids for text in encoded], np.int64)
        mask = np.array([text.attention_mask for text in encoded], np.int64)
        (tokens,) = self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
        total = np.einsum("ptw,pt->pw", tokens, mask.astype(np.float32))
        return total / np.linalg.norm(total, axis=1, keepdims=True)
