"""Twitter's API v1.1: tweets from its REST endpoints, and its stream's messages."""

from collections.abc import Mapping
from typing import Any

from hearsay.sources.platforms.shapes import (
    DELETIONS,
    Fields,
    Found,
    Notice,
    Post,
    Shape,
    exact_id,
    has,
    holds,
    unescaped,
)

Number = str | int | float | None

_STREAM_NOTICES = {"limit", "warning", "disconnect", "scrub_geo", "status_withheld", "user_withheld", "friends"}


class User(Fields):
    screen_name: str | None = None
    verified: bool | None = None
    verified_type: str | None = None
    is_blue_verified: bool | None = None
    ext_is_blue_verified: bool | None = None
    followers_count: int | None = None


class Extended(Fields):
    full_text: str | None = None


class Tweet(Fields):
    created_at: str | None = None
    user: User | None = None
    id_str: str | None = None
    id: Number = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: Extended | None = None
    in_reply_to_status_id_str: str | None = None
    in_reply_to_status_id: Number = None
    conversation_id_str: str | None = None
    quoted_status_id_str: str | None = None
    quoted_status_id: Number = None
    quoted_status: "Tweet | None" = None
    retweeted_status: "Tweet | None" = None
    lang: str | None = None


class Outer(Tweet):
    def __post_init__(self) -> None:
        if self.created_at is None or (self.text is None and self.full_text is None):
            raise ValueError("a tweet has a time and text")
        if not (self.user or self.retweeted_status or self.extended_tweet):
            raise ValueError("a tweet has a user")


def read_tweet(tweet: Tweet, context: bool = False) -> list[Post]:
    """The tweet, and then those inside it."""
    post = Post(
        tweet.id_str or exact_id(tweet.id),
        tweet.created_at,
        (tweet.extended_tweet and tweet.extended_tweet.full_text) or tweet.full_text or tweet.text,
        context=context,
        lang=tweet.lang,
    )
    if user := tweet.user:
        post.author, post.author_followers, post.badge = user.screen_name, user.followers_count, user.verified
        post.badge_type = "blue" if user.is_blue_verified or user.ext_is_blue_verified else user.verified_type
    post.url = address(post)
    if tweet.retweeted_status:
        inside = read_tweet(tweet.retweeted_status, context=True)
        post.repost_of, post.text = inside[0].id, inside[0].text or post.text
        return [post, *inside]
    inside = read_tweet(tweet.quoted_status, context=True) if tweet.quoted_status else []
    post.parent_id = tweet.in_reply_to_status_id_str or exact_id(tweet.in_reply_to_status_id)
    post.quote_of = inside[0].id if inside else tweet.quoted_status_id_str or exact_id(tweet.quoted_status_id)
    post.thread = tweet.conversation_id_str
    return [post, *inside]


def address(post: Post) -> str | None:
    return post.id and f"https://x.com/{post.author or 'i'}/status/{post.id}"


class Deleted(Fields):
    id_str: str | None = None
    id: Number = None


class Deletion(Fields):
    status: Deleted


class DeleteMessage(Fields):
    delete: Deletion


def _read_deletion(message: DeleteMessage) -> list[Found]:
    return [Notice(DELETIONS, message.delete.status.id_str or exact_id(message.delete.status.id))]


def _is_tweet(value: Mapping[str, Any]) -> bool:
    nested = any(holds(value, key) for key in ("user", "retweeted_status", "extended_tweet"))
    return nested and (has(value, "created_at", "text") or has(value, "created_at", "full_text"))


def _is_notice(value: Mapping[str, Any]) -> bool:
    return len(filled := [key for key in value if value[key] is not None]) == 1 and filled[0] in _STREAM_NOTICES


NAME = "Twitter v1.1"
SHAPES = (
    Shape(NAME, _is_tweet, Outer, read_tweet, unescaped),
    Shape(NAME, lambda value: holds(value, "delete", "status"), DeleteMessage, _read_deletion, rare=True),
    Shape(NAME, _is_notice, None, lambda _: [Notice("rate-limit and other notices")]),
)
