"""Which encoder reads each post, by its language, or why none can."""

import re
from functools import lru_cache

import polars as pl
import pycld2

from hearsay.posts.text import plain

NO_WORDS = "The post has no words to judge."
UNKNOWN_LANGUAGE = "The post is in {}, which the model cannot read."

# Those that the multilingual encoder was trained on, from its model card.
LANGUAGES = re.findall(
    r"\w+",
    "ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl pl pt ro ru "
    "sk sl sq sr sv th tr uk ur vi zh",
)
# Older codes, which CLD2 and Twitter use, and near relatives.
_SAME = {"iw": "he", "in": "id", "no": "nb", "nn": "nb", "bs": "hr", "sco": "en", "eng": "en", "english": "en"}
# CLD2 gives these for posts in commoner languages far more often than rightly, such as Corsican for Italian.
_MISTAKEN = ["bh", "co", "gn", "ia", "ie", "jw", "la", "oc", "rm", "sa", "su", "tlh", "vo", "war"]
_UNREAD = {
    code: UNKNOWN_LANGUAGE.format(name.replace("_", " ").title())
    for name, code in pycld2.LANGUAGES
    if code not in {"en", *LANGUAGES, *_MISTAKEN}
}
_FOREIGN = "mul"  # not English, and no more is known
# Twitter's tags for "undetermined", "no language" and posts of only hashtags, mentions or media.
_NO_TAG = re.compile("|un|und|zxx|art|mul|q[a-t][a-z]")

# Under this length CLD2 takes too many English posts for another language.
_FEWEST_WORDS = 4
# From this length it is surer than a tag, which on Mastodon and Bluesky is often just the account's setting.
_WORDS_TO_OVERRULE = 8
_READ_CHARACTERS = 1000
# CLD2 misses many short posts in the Romance languages, and takes "accidente de tren en España" for English.
_ROMANCE_WORDS = (
    "de la el en que los las del por con una un se su para es al y em da dos das uma não il di che della è "
    "le les des du et est une pour dans"
)
_ENGLISH_WORDS = "the of in to and is for on at with are was it this that my from by after you i"
_ROMANCE, _ENGLISH = set(_ROMANCE_WORDS.split()), set(_ENGLISH_WORDS.split())

_text, _foreign = pl.col("text"), pl.col("multilingual")
_OPENING = plain(_text).str.head(_READ_CHARACTERS)
_TRAITS = [
    # CLD2 refuses control characters, and hashtags are often in another language than their post.
    _text.str.replace_all(r"#\w+|\p{C}", " "),
    pl.col("lang"),
    (2 * _text.str.count_matches(r"\p{Latin}") >= _text.str.count_matches(r"\p{L}")).alias("is_latin"),
    _text.str.contains(r"[\p{L}\p{N}]").alias("has_words"),
]
_MULTILINGUAL = pl.coalesce(_foreign, _foreign.mean().over("event") > 1 / 3, False) & pl.col("unjudgeable").is_null()


def route(posts: pl.DataFrame) -> pl.DataFrame:
    """For each post, whether the `multilingual` encoder reads it, and why it is `unjudgeable` if neither can.

    A post whose language cannot be told goes with its event: it is English unless a third of the other posts are not.
    """
    foreign: list[bool | None] = []
    reasons: list[str | None] = []
    for prose, tag, is_latin, has_words in posts.select(_OPENING, "lang").select(_TRAITS).iter_rows():
        language = _language(prose, _code(tag), is_latin) if has_words else None
        foreign.append(language != "en" if language else None)
        reasons.append(_UNREAD.get(language) if has_words else NO_WORDS)
    routes = [pl.Series("multilingual", foreign, pl.Boolean), pl.Series("unjudgeable", reasons, pl.String)]
    return pl.DataFrame([posts["event"], *routes]).select(_MULTILINGUAL, "unjudgeable")


def _language(prose: str, tag: str | None, is_latin: bool) -> str | None:
    if not is_latin:
        return next((code for code in (tag, _detect(prose)) if code not in (None, "en")), _FOREIGN)
    words = prose.lower().split()
    if len(words) < (_WORDS_TO_OVERRULE if tag else _FEWEST_WORDS):
        return tag
    if len(_ROMANCE.intersection(words)) >= 2 * len(_ENGLISH.intersection(words)) + 2:
        return _FOREIGN
    return _detect(prose) or tag


def _detect(prose: str) -> str | None:
    return _code(pycld2.detect(prose, isPlainText=True)[2][0][1])


@lru_cache(maxsize=1024)
def _code(tag: str | None) -> str | None:
    """`pt-BR` as `pt`. It is None for a tag that names no language."""
    code = re.split("[-_]", (tag or "").strip().lower())[0]
    return None if _NO_TAG.fullmatch(code) else _SAME.get(code, code)
