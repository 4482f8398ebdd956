"""Which posts the verifier cannot judge: it was trained on English words alone."""

import re

import polars as pl
import pycld2

from hearsay.posts.text import plain

NO_WORDS = "The post has no words to judge."
NOT_ENGLISH = "The post is not in English, the only language that the model was trained on."

# Under this length CLD2 takes 8% of PHEME's English posts for another language, and above it 0.1%.
FEWEST_WORDS = 4
_READ_CHARACTERS = 1000
# CLD2 calls some plain English Scots, and `un` is its answer when it cannot tell.
_TAKEN_FOR_ENGLISH = {"en", "sco", "un"}
# CLD2 takes some short posts in these languages for English, such as "accidente de tren en España".
_ROMANCE = re.compile(
    r"\b(de|la|el|en|que|los|las|del|por|con|una|un|se|su|para|es|al|y|em|da|dos|das|uma|não|il|di|che|della"
    r"|le|les|des|du|et|est|une|pour|dans)\b"
)
_ENGLISH = re.compile(r"\b(the|of|in|to|and|is|for|on|at|with|are|was|it|this|that|my|from|by|after|you|i)\b")
# Twitter's tags for "undetermined", "no language" and posts of only hashtags, mentions or media.
_NO_TAG = r"^(|und|zxx|art|mul|q[a-t][a-z])$"
_ENGLISH_TAG = r"^(en|eng|english)([-_]|$)"


def unjudgeable(threaded: pl.DataFrame) -> pl.Series:
    """For each post, the reason why it gets no scores, or null.

    `lang` is believed where it is given, except that no tag makes another script English.
    """
    text, tag = pl.col("text"), pl.col("lang").fill_null("").str.to_lowercase()
    posts = threaded.select(plain(text).str.head(_READ_CHARACTERS), tag).select(
        letters=text.str.count_matches(r"\p{L}"),
        latin=text.str.count_matches(r"\p{Latin}"),
        has_words=text.str.contains(r"[\p{L}\p{N}]"),
        tagged=~pl.col("lang").str.contains(_NO_TAG),
        english=pl.col("lang").str.contains(_ENGLISH_TAG),
        # CLD2 refuses control characters, and hashtags are often in another language than their post.
        prose=text.str.replace_all(r"#\w+|\p{C}", " "),
    )
    reasons: list[str | None] = []
    for letters, latin, has_words, tagged, english, prose in posts.iter_rows():
        if not has_words:
            reasons.append(NO_WORDS)
        elif 2 * latin < letters or not (english if tagged else _reads_as_english(prose)):
            reasons.append(NOT_ENGLISH)
        else:
            reasons.append(None)
    return pl.Series("unjudgeable", reasons, pl.String)


def _reads_as_english(prose: str) -> bool:
    if len(prose.split()) < FEWEST_WORDS:
        return True
    romance, english = (len(set(words.findall(prose.lower()))) for words in (_ROMANCE, _ENGLISH))
    if romance >= 2 * english + 2:
        return False
    _, _, languages = pycld2.detect(prose, isPlainText=True, bestEffort=True)
    return languages[0][1] in _TAKEN_FOR_ENGLISH
