"""Which of a table's headers holds which column of the posts table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from hearsay.errors import InputError
from hearsay.posts.table import SCHEMA
from hearsay.sources.ledger import Ledger, NotPostsError, quoted

Chosen = dict[str, list[str]]

# Best first, as TAGS, twarc-csv, 4CAT, twitwi, rtweet, snscrape, Pushshift and spreadsheets write them.
# `badge` is X's tick, which may have been bought. `title` and `link_id` are Reddit's.
_ALIASES = {
    "id": "id_str tweet_id status_id post_id comment_id message_id id",
    "time": "created_at time created_utc unix_timestamp timestamp_utc timestamp datetime date_time posted_at "
    "published_at tweet_created_at tweet_time post_date created_time created date_posted published date",
    "text": "extended_tweet.full_text note_tweet.text full_text text tweet_text raw_content body selftext content "
    "message post_text tweet",
    "title": "title",
    "parent_id": "parent_id in_reply_to_status_id_str in_reply_to_status_id referenced_tweets.replied_to.id "
    "in_reply_to_tweet_id in_reply_to_id reply_to_status_id reply_to_id to_tweetid",
    "thread": "thread conversation_id_str conversation_id thread_id",
    "link_id": "link_id",
    "quote_of": "quote_of quoted_status_id_str quoted_status_id referenced_tweets.quoted.id quoted_tweet_id quoted_id",
    "repost_of": "repost_of retweeted_status.id_str retweeted_status_id referenced_tweets.retweeted.id "
    "retweeted_tweet_id retweet_status_id retweeted_id retweet_id",
    "author": "author author.username user.screen_name from_user user_screen_name screen_name author_handle username "
    "handle user",
    "author_followers": "author_followers author.public_metrics.followers_count user_followers_count user_followers "
    "followers_count followers",
    "badge": "author.verified user_verified verified",
    "badge_type": "author.verified_type verified_type",
    "lang": "lang language language_guess",
    "url": "url status_url tweet_url post_url permalink link",
    "rumour": "rumour rumor",
}


def spelling(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation. A unit or zone in brackets is no part of one."""
    return re.sub(r"\(utc\)|[\W_]+", "", header.casefold())


# `author_verified` and the badge are spelt alike without their punctuation, so the badge's header keeps its dot.
_DOTTED = "author.verified"
ALIASES = {name: _ALIASES.get(name, name).split() for name in [*SCHEMA, *_ALIASES]}
_RANKS = {
    alias if alias == _DOTTED else spelling(alias): (name, rank)
    for name, aliases in ALIASES.items()
    for rank, alias in enumerate(aliases)
}


def choose(headers: Iterable[str], named: Mapping[str, str]) -> Chosen:
    """The headers of each column, best first. A later one fills the blanks of an earlier one."""
    return _choose(tuple(headers), tuple(named.items()))


@lru_cache(maxsize=256)
def _choose(headers: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> Chosen:
    given: Chosen = {}
    for name, wanted in named:
        if name not in SCHEMA:
            raise InputError(f"--column {name}={wanted} names no column of posts. Use one of {', '.join(SCHEMA)}.")
        if found := [header for header in headers if header == wanted or spelling(header) == spelling(wanted) != ""]:
            given[name] = [wanted] if wanted in found else found[:1]
    taken = {header for found in given.values() for header in found}
    keys = {header: _DOTTED if header.strip().lower() == _DOTTED else spelling(header) for header in headers}
    chosen: Chosen = {}
    for (name, _), header in sorted((_RANKS[key], header) for header, key in keys.items() if key in _RANKS):
        if header not in taken:
            chosen.setdefault(name, []).append(header)
    chosen |= given
    if "title" in chosen and "selftext" not in keys.values():  # only Reddit's title is a part of the text
        chosen.setdefault("text", chosen["title"])
        del chosen["title"]
    return {name: chosen[name] for name in ALIASES if name in chosen}


def is_posts_table(chosen: Chosen) -> bool:
    """Whether the table is hearsay's own, whose text is plain already, and not another tool's export."""
    return all(spelling(chosen.get(name, [name])[0]) == name for name in ("time", "text"))


def header_score(cells: Sequence[str], named: Mapping[str, str]) -> int:
    """How much a row looks like a header of posts."""
    return len(choose(cells, named))


def check(headers: Sequence[str], chosen: Chosen, ledger: Ledger) -> None:
    """Refuse a table that lacks a time, or a column that the user named."""
    found = ", ".join(quoted(header) for header in headers[:20]) + (", …" if len(headers) > 20 else "") or "none"
    for name, wanted in ledger.options.columns.items():
        if not any(spelling(header) == spelling(wanted) for header in chosen.get(name, [])):
            raise NotPostsError(
                f"{ledger.where()} has no column {quoted(wanted)} for --column {name}. Its columns are {found}."
            )
    if "time" not in chosen:
        raise NotPostsError(
            f"{ledger.where()} has no time column, and every post needs a time. Its columns are {found}. "
            "If these are posts, name the column with --column time=HEADER."
        )


def describe(chosen: Chosen) -> str:
    shown = {"link_id": "thread", "badge": "author_verified", "title": "text"}
    return ", ".join(
        name if headers == [name] else f"{shown.get(name, name)}={' or '.join(headers)}"
        for name, headers in chosen.items()
        if name != "badge_type"
    )
