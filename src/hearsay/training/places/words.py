"""How common each word is in lower case and with a capital, which tells "Mobile" and "Nice" from "Amatrice".

python -m hearsay.training.places.words FILE... makes the list again, with the posts in those files.
"""

import math
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor

from hearsay import sources
from hearsay.encoders.pretrained import MULTILINGUAL, SENTENCEPIECE
from hearsay.places import arrays
from hearsay.places.names import key_of
from hearsay.posts.text import plain

LONGEST = 16  # bytes


def frequencies(texts: pl.Series) -> arrays.Arrays:
    """The multilingual encoder's vocabulary has a log probability for each word in each case, in 100 languages.

    It lacks the rarer words of each, so those that the posts mostly write in lower case are added.
    """
    model = hf_hub_download(MULTILINGUAL.repository, SENTENCEPIECE, revision=MULTILINGUAL.revision)
    pieces = SentencePieceProcessor(model_file=model)
    scored = [(pieces.id_to_piece(number), pieces.get_score(number)) for number in range(len(pieces))]
    scored = [(piece[1:], score) for piece, score in scored if piece[0] == "▁"]
    written = pl.select(word=plain(pl.lit(texts)).unique().str.extract_all(r"#?\w+")).explode("word").drop_nulls()
    counts = dict(written["word"].value_counts().iter_rows())
    scored += [
        (word, max(-13, math.log(count / len(written)) - 1))
        for word, count in counts.items()
        if word.islower() and count > 1 and count > counts.get(word.title(), 0)
    ]
    levels: dict[bytes, list[int]] = defaultdict(lambda: [0, 0])
    for word, score in scored:
        if word.isalpha() and len(key := key_of(word).encode()) <= LONGEST:
            is_capital = word[0].isupper()
            levels[key][is_capital] = max(levels[key][is_capital], min(7, max(1, round(score + 15))))
    words = sorted(levels)
    return {"word": np.array(words), "frequency": np.array([8 * levels[w][0] + levels[w][1] for w in words], np.uint8)}


if __name__ == "__main__":
    arrays.save("words", frequencies(sources.read([Path(name) for name in sys.argv[1:]]).posts["text"]))
