"""Sentence vectors from all-MiniLM-L6-v2, in int8.

The int8 file picks its scales from whatever it is given, so in a batch a text's vector would depend
on its neighbours. Each text therefore runs alone, and the cores work on different texts. That also
spares all padding, and costs 3% against perfectly sorted batches.
"""

import hashlib
import io
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.errors import HearsayError, InputError
from hearsay.folder import write_atomically
from hearsay.lookahead import map_ahead
from hearsay.params.encoder import EncoderParams
from hearsay.posts.text import plain

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
NETWORK = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
SHA256 = {
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
WIDTH = 384
# The length that the model was trained on.
MAX_TOKENS = 128
# Far more characters than MAX_TOKENS tokens cover: the rest need not be tokenised.
MAX_CHARACTERS = 2000

# A caller has at most this many texts waiting for each core, so a large job cannot hold up a small one.
_WAITING = 8
_SHARD = 8192
_STORED = np.dtype([("key", "V16"), ("vector", "<f4", WIDTH)])

Embeddings = NDArray[np.float32]  # a row for each text


class Encoder:
    """Texts to unit vectors. It loads on first need, and threads may share it."""

    name = f"all-MiniLM-L6-v2-int8-{REVISION[:7]}-{MAX_TOKENS}"

    def __init__(self, params: EncoderParams) -> None:
        self._params = params
        self._threads = params.threads or cores()
        self._pool = ThreadPoolExecutor(self._threads, thread_name_prefix="encoder")
        self._lock = threading.Lock()
        self._remembered: OrderedDict[bytes, Embeddings] = OrderedDict()
        self._network: _Network | None = None
        self.embedded = 0
        """How many texts have gone through the network."""

    def embed(self, texts: Sequence[str | None] | pl.Series) -> Embeddings:
        """One row for each text, whatever else is in `texts`."""
        return self.embed_prepared(prepare(texts))

    def embed_prepared(self, texts: Sequence[str]) -> Embeddings:
        """As `embed`, for texts that came from `prepare`."""
        vectors = np.empty((len(texts), WIDTH), np.float32)
        missing: dict[str, list[int]] = {}
        with self._lock:
            for row, text in enumerate(texts):
                if (key := _key(text)) in self._remembered:
                    self._remembered.move_to_end(key)
                    vectors[row] = self._remembered[key]
                else:
                    missing.setdefault(text, []).append(row)
        # Longest first, so that the cores finish together.
        waiting = sorted(missing, key=len, reverse=True)
        if waiting:
            made = map_ahead(self._pool, self._load().run, waiting, _WAITING * self._threads)
            for text, vector in zip(waiting, made, strict=True):
                vectors[missing[text]] = vector
                self._remember(text, vector)
        return vectors

    def _remember(self, text: str, vector: Embeddings) -> None:
        with self._lock:
            self.embedded += 1
            self._remembered[_key(text)] = vector
            if len(self._remembered) > self._params.remembered:
                self._remembered.popitem(last=False)

    def _load(self) -> "_Network":
        with self._lock:
            if self._network is None:
                self._network = _Network(encoder_files(self._params))
            return self._network


class _Network:
    def __init__(self, files: dict[str, Path]) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(files[NETWORK], options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(files[TOKENIZER])).compile()
        self._truncation = Truncation(max_length=MAX_TOKENS)

    def run(self, text: str) -> Embeddings:
        encoding = self._tokenizer.encode(text, truncation=self._truncation, padding=None)
        ids = np.array([encoding.ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        total: Embeddings = self._session.run(None, inputs)[0][0].sum(axis=0)
        total /= np.linalg.norm(total)
        return total


def prepare(texts: Sequence[str | None] | pl.Series) -> list[str]:
    """What the network reads: no links, mentions or hash signs, which are a third of the tokens."""
    text = plain(pl.col("text")).str.replace_all("#", "", literal=True).str.head(MAX_CHARACTERS)
    return pl.Series("text", texts, pl.String).to_frame().select(text).to_series().to_list()


def embed_cached(encoder: Encoder, texts: Sequence[str | None] | pl.Series, cache_dir: Path) -> Embeddings:
    """As `encoder.embed`, keeping vectors in `cache_dir` by content. A killed run keeps its work."""
    directory = cache_dir / f"v1-{encoder.name}"
    prepared = prepare(texts)
    missing: dict[bytes, list[int]] = {}
    for row, text in enumerate(prepared):
        missing.setdefault(_key(text), []).append(row)

    vectors = np.empty((len(prepared), WIDTH), np.float32)
    for path in sorted(directory.glob("[!.]*.npy")):  # drafts start with a dot
        shard = np.load(path, mmap_mode="r")
        for key, vector in zip(shard["key"].tolist(), np.asarray(shard["vector"]), strict=True):
            if rows := missing.pop(key, None):
                vectors[rows] = vector

    keys = list(missing)
    for start in range(0, len(keys), _SHARD):
        batch = keys[start : start + _SHARD]
        shard = np.empty(len(batch), _STORED)
        shard["key"] = batch
        shard["vector"] = encoder.embed_prepared([prepared[missing[key][0]] for key in batch])
        for key, vector in zip(batch, shard["vector"], strict=True):
            vectors[missing[key]] = vector
        stored = io.BytesIO()
        np.save(stored, shard)
        name = hashlib.blake2b(b"".join(batch), digest_size=8).hexdigest()
        write_atomically(directory / f"{name}.npy", stored.getvalue())
    return vectors


def encoder_files(params: EncoderParams) -> dict[str, Path]:
    """Where the encoder's files are. Only a file that is not yet on this machine is requested."""
    if params.folder is None:
        return {name: download(name) for name in SHA256}
    files = {name: Path(params.folder).expanduser() / name for name in SHA256}
    for name, path in files.items():
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != SHA256[name]:
            raise InputError(
                f"{path} is missing or is not the file that hearsay's models were trained with. "
                f"Copy {name} from {REPOSITORY} at revision {REVISION}, or set encoder.folder to null."
            )
    return files


def download(name: str) -> Path:
    """One file of the encoder's repository, through Hugging Face's cache."""
    from huggingface_hub import hf_hub_download

    try:
        # With a commit as the revision, a cached file is returned without any request.
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except OSError as error:
        raise HearsayError(
            f"The encoder {REPOSITORY} could not be downloaded from Hugging Face. Connect to the "
            f"network once, or put {NETWORK} and {TOKENIZER} in a folder and name it in "
            "params.yaml as encoder.folder."
        ) from error


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
