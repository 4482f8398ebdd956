"""X's API v2: pages and stream messages with their `includes`, and tweets that twarc has flattened.

Newer responses say `post` wherever older ones say `tweet`.
"""

from collections.abc import Mapping
from typing import Any

from hearsay.sources.platforms.shapes import DELETIONS, Fields, Notice, Post, Shape, has, holds, unescaped
from hearsay.sources.platforms.twitter_v1 import address

_MARKS = ("referenced_tweets", "referenced_posts", "edit_history_tweet_ids", "edit_history_post_ids")
_NOTHING: Mapping[Any, Any] = {}
_NESTED_MARKS = ("public_metrics", "note_tweet", "note_post")


class Metrics(Fields):
    followers_count: int | None = None


class User(Fields):
    id: str | int | None = None
    username: str | None = None
    verified: bool | None = None
    verified_type: str | None = None
    public_metrics: Metrics | None = None


class Note(Fields):
    text: str | None = None


class Tweet(Fields):
    id: str | int
    type: str | None = None  # how another tweet refers to this one
    text: str | None = None
    created_at: str | None = None
    author_id: str | int | None = None
    author: User | None = None
    conversation_id: str | int | None = None
    lang: str | None = None
    note_tweet: Note | None = None
    note_post: Note | None = None
    referenced_tweets: "list[Tweet] | None" = None
    referenced_posts: "list[Tweet] | None" = None
    edit_history_tweet_ids: list[str | int] | None = None
    edit_history_post_ids: list[str | int] | None = None
    public_metrics: Metrics | None = None


class Flattened(Tweet):
    def __post_init__(self) -> None:
        older = self.public_metrics or self.edit_history_tweet_ids or self.referenced_tweets or self.note_tweet
        newer = self.edit_history_post_ids or self.referenced_posts or self.note_post
        if self.text is None or not (older or newer or (self.author and self.author.username)):
            raise ValueError("a tweet has text and fields of its own")


class Includes(Fields):
    users: list[User] | None = None
    tweets: list[Tweet] | None = None
    posts: list[Tweet] | None = None


class Page(Fields):
    data: list[Tweet] | Tweet
    includes: Includes


def _read_page(page: Page) -> list[Post]:
    users = {user.id: user for user in page.includes.users or ()}
    included = {tweet.id: tweet for tweet in page.includes.tweets or page.includes.posts or ()}
    tweets = page.data if isinstance(page.data, list) else [page.data]
    return [_post(tweet, users, included, context=False) for tweet in tweets] + [
        _post(tweet, users, included, context=True) for tweet in included.values()
    ]


def _read_flattened(tweet: Tweet, context: bool = False) -> list[Post]:
    posts = [_post(tweet, _NOTHING, _NOTHING, context)]
    for other in tweet.referenced_tweets or tweet.referenced_posts or ():
        if other.created_at:
            posts += _read_flattened(other, context=True)
    return posts


def _post(tweet: Tweet, users: Mapping[Any, User], included: Mapping[Any, Tweet], context: bool) -> Post:
    post = Post(str(tweet.id), tweet.created_at, _text(tweet))
    post.context, post.lang = context, tweet.lang
    post.thread = str(tweet.conversation_id) if tweet.conversation_id else None
    if user := tweet.author or users.get(tweet.author_id):
        post.author, post.badge, post.badge_type = user.username, user.verified, user.verified_type
        post.author_followers = user.public_metrics.followers_count if user.public_metrics else None
    post.url = address(post)
    for other in tweet.referenced_tweets or tweet.referenced_posts or ():
        if other.type == "replied_to":
            post.parent_id = str(other.id)
        elif other.type == "quoted":
            post.quote_of = str(other.id)
        elif other.type in ("retweeted", "reposted"):
            post.repost_of, post.text = str(other.id), _text(included.get(other.id, other)) or post.text
    if post.repost_of:
        post.thread = post.parent_id = post.quote_of = None
    return post


def _text(tweet: Tweet) -> str | None:
    note = tweet.note_tweet or tweet.note_post
    return (note and note.text) or tweet.text


def _is_flattened(value: Mapping[str, Any]) -> bool:
    return has(value, "id", "text") and (
        any(isinstance(value.get(mark), list) and value[mark] for mark in _MARKS)
        or any(holds(value, mark) for mark in _NESTED_MARKS)
        or (holds(value, "author", "username") and has(value, "created_at"))
    )


def _is_deletion(value: Mapping[str, Any]) -> bool:
    """From the compliance stream."""
    return holds(value, "delete") and holds(value["delete"], "tweet", "id")


def _is_empty_page(value: Mapping[str, Any]) -> bool:
    return bool(value) and value.keys() <= {"meta", "errors", "__twarc", "title", "detail", "type", "status"}


NAME = "X v2"
SHAPES = (
    Shape(NAME, lambda value: has(value, "data") and holds(value, "includes"), Page, _read_page, unescaped),
    Shape(NAME, _is_flattened, Flattened, _read_flattened, unescaped),
    Shape(NAME, _is_deletion, None, lambda value: [Notice(DELETIONS, str(value["delete"]["tweet"]["id"]))]),
    Shape(NAME, _is_empty_page, None, lambda _: [Notice("rate-limit and other notices")]),
)
