"""The pretrained models, each pinned to a revision and to the checksums of its files."""

from typing import NamedTuple

TOKENIZER, CONFIG, WEIGHTS = "tokenizer.json", "config.json", "model.safetensors"
SENTENCEPIECE = "sentencepiece.bpe.model"
PUBLISHED_NETWORK = "onnx/model_quantized.onnx"


class Pretrained(NamedTuple):
    repository: str
    revision: str
    sha256: dict[str, str]
    megabytes: int  # to download
    max_tokens: int
    subfolder: str  # of `encoder.folder`

    @property
    def name(self) -> str:
        return f"{self.repository.partition('/')[2]}-int8-{self.revision[:7]}-{self.max_tokens}"

    @property
    def tokenizer(self) -> str:
        return SENTENCEPIECE if SENTENCEPIECE in self.sha256 else TOKENIZER

    @property
    def is_published_in_int8(self) -> bool:
        """If not, hearsay converts it."""
        return PUBLISHED_NETWORK in self.sha256


ENGLISH = Pretrained(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        PUBLISHED_NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    megabytes=24,
    max_tokens=128,
    subfolder="",
)
MULTILINGUAL = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        CONFIG: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        SENTENCEPIECE: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    max_tokens=128,
    subfolder="paraphrase-multilingual-MiniLM-L12-v2",
)
# One logit for a query and a passage: how well the passage answers.
RERANKER = Pretrained(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    {
        CONFIG: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
        TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    },
    megabytes=92,
    max_tokens=256,
    subfolder="ms-marco-MiniLM-L6-v2",
)
# Three logits for a premise and a hypothesis: contradiction, entailment and neutral.
ENTAILMENT = Pretrained(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    {
        CONFIG: "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        TOKENIZER: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        WEIGHTS: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
    megabytes=290,
    max_tokens=128,
    subfolder="nli-deberta-v3-xsmall",
)
