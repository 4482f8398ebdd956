"""A text, or a pair of texts, as the tokens that a model reads."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from hearsay.encoders.pretrained import SENTENCEPIECE, Pretrained

# XLM-R's own ids. It shifts SentencePiece's by one, whose 0 is the unknown piece.
_START, _END, _UNKNOWN = 0, 2, 3


class Tokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]  # which text of a pair each is from


def load_tokenizer(model: Pretrained, path: Path) -> Callable[[Any], Tokens]:
    if model.tokenizer == SENTENCEPIECE:
        return _sentencepiece(path, model.max_tokens)
    from tokenizers import Tokenizer, Truncation

    tokenizer, truncation = Tokenizer.from_file(path).compile(), Truncation(max_length=model.max_tokens)

    def tokenise(text: str | tuple[str, str]) -> Tokens:
        encoding = tokenizer.encode(text, truncation=truncation, padding=None)
        return Tokens(encoding.ids, encoding.type_ids)

    return tokenise


def _sentencepiece(path: Path, most: int) -> Callable[[str], Tokens]:
    """The multilingual model's 250,000 pieces take 50 MB here, and 300 MB in `tokenizers`."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_proto=path.read_bytes())

    def tokenise(text: str) -> Tokens:
        ids = [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces.encode(text)[: most - 2]), _END]
        return Tokens(ids, [0] * len(ids))

    return tokenise
