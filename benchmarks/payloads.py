"""Invented posts in each platform's own JSON, with the fields and bulk of the real thing. The tests use them too."""

from datetime import UTC, datetime, timedelta
from typing import Any

Payload = dict[str, Any]

START = datetime(2026, 3, 2, 4, 10, tzinfo=UTC)
FIRST_ID = 1_185_940_123_456_789_001
TEXT = "The river is over the lower bridge at Varrowmere and the school on Mill Lane is being cleared, says the council"
BIO = "Local news, weather and trains from the Varrow valley. Views my own. Tips welcome by direct message."
PICTURE = "https://images.example/profile_images/1251951950163255299/cxSX369n_normal.jpg"


def tweet_id(number: int) -> str:
    return str(FIRST_ID + number)


def time(number: int) -> datetime:
    return START + timedelta(seconds=number)


def _iso(number: int) -> str:
    return time(number).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def tweet_v1(number: int, text: str = TEXT, **fields: Any) -> Payload:
    colours = ("background", "link", "sidebar_border", "sidebar_fill", "text")
    user = {
        **{"id": number, "id_str": str(number), "name": "Valley Watch", "screen_name": f"valley{number}"},
        **{"location": "Varrowmere", "url": None, "description": BIO, "created_at": "Thu Dec 25 05:12:43 +0000 2008"},
        **dict.fromkeys(("protected", "verified", "geo_enabled", "is_translator", "default_profile"), False),
        **{f"{count}_count": 4671 for count in ("followers", "friends", "listed", "favourites", "statuses")},
        **{f"profile_{part}_color": "C0DEED" for part in colours},
        **{f"profile_{part}_url{s}": PICTURE for part in ("image", "background_image") for s in ("", "_https")},
        **dict.fromkeys(("utc_offset", "time_zone", "lang", "following", "follow_request_sent", "notifications")),
    }
    return {
        "created_at": time(number).strftime("%a %b %d %H:%M:%S +0000 %Y"),
        **{"id": int(tweet_id(number)), "id_str": tweet_id(number), "text": text, "truncated": False, "user": user},
        "source": '<a href="https://app.example" rel="nofollow">Twitter Web App</a>',
        **{f"in_reply_to_{part}": None for part in ("status_id", "status_id_str", "user_id", "user_id_str")},
        **dict.fromkeys(("in_reply_to_screen_name", "geo", "coordinates", "place", "contributors")),
        **{f"{count}_count": 0 for count in ("quote", "reply", "retweet", "favorite")},
        "entities": {
            "hashtags": [{"text": "flood", "indices": [3, 9]}],
            "urls": [],
            "user_mentions": [],
            "symbols": [],
        },
        **{"is_quote_status": False, "favorited": False, "retweeted": False, "lang": "en"},
        **fields,
    }


def user_v2(number: int, **fields: Any) -> Payload:
    return {
        **{"id": str(number), "name": "Valley Watch", "username": f"valley{number}", "description": BIO, "url": ""},
        **{"created_at": _iso(0), "protected": False, "verified": False, "profile_image_url": PICTURE},
        "public_metrics": {f"{count}_count": 4671 for count in ("followers", "following", "tweet", "listed")},
        **fields,
    }


def tweet_v2(number: int, text: str = TEXT, **fields: Any) -> Payload:
    return {
        **{"id": tweet_id(number), "text": text, "created_at": _iso(number), "author_id": str(number), "lang": "en"},
        **{"conversation_id": tweet_id(number), "edit_history_tweet_ids": [tweet_id(number)]},
        **{"source": "Twitter Web App", "possibly_sensitive": False, "reply_settings": "everyone"},
        "public_metrics": {f"{count}_count": 0 for count in ("retweet", "reply", "like", "quote")},
        "entities": {"annotations": [{"start": 38, "end": 47, "probability": 0.98, "normalized_text": "Varrowmere"}]},
        **fields,
    }


def at_uri(number: int, collection: str = "post") -> str:
    return f"at://did:plc:{number:024}/app.bsky.feed.{collection}/3m7h{number:09}"


def bluesky_record(number: int, text: str = TEXT, **fields: Any) -> Payload:
    facet = {"features": [{"$type": "app.bsky.richtext.facet#tag", "tag": "flood"}], "index": {"byteEnd": 9}}
    return {"$type": "app.bsky.feed.post", "createdAt": _iso(number), "text": text, "facets": [facet]} | {
        "langs": ["en"],
        **fields,
    }


def jetstream(number: int, record: Payload | None, collection: str = "post") -> Payload:
    """With no record, a deletion."""
    did, name, rkey = at_uri(number, collection).split("/")[2:]
    commit = {"rev": rkey, "operation": "create" if record else "delete", "collection": name, "rkey": rkey}
    made = {"record": record, "cid": "bafyrei" + "a" * 52} if record else {}
    seen = int(time(number + (1 if record else 2)).timestamp())
    return {"did": did, "time_us": seen * 10**6, "kind": "commit", "commit": commit | made}


def bluesky_view(number: int, record: Payload, **fields: Any) -> Payload:
    author = {"did": at_uri(number).split("/")[2], "handle": f"valley{number}.example", "displayName": "Valley Watch"}
    author |= {"avatar": PICTURE, "viewer": {"muted": False, "blockedBy": False}, "labels": [], "createdAt": _iso(0)}
    return {
        **{"uri": at_uri(number), "cid": "bafyrei" + "a" * 52, "author": author, "record": record},
        **{f"{count}Count": 0 for count in ("bookmark", "reply", "repost", "like", "quote")},
        **{"indexedAt": _iso(number + 1), "viewer": {"threadMuted": False, "embeddingDisabled": False}, "labels": []},
        **fields,
    }


def mastodon(number: int, content: str = f"<p>{TEXT}</p>", **fields: Any) -> Payload:
    home = f"https://social.example/@valley{number}"
    account = {
        **{"id": str(number), "username": f"valley{number}", "acct": f"valley{number}", "display_name": "Valley Watch"},
        **dict.fromkeys(("locked", "bot", "discoverable", "indexable", "group", "hide_collections", "noindex"), False),
        **{"created_at": _iso(0), "note": f"<p>{BIO}</p>", "url": home, "uri": home, "last_status_at": "2026-03-02"},
        **dict.fromkeys(("avatar", "avatar_static", "header", "header_static"), PICTURE),
        **{f"{count}_count": 4671 for count in ("followers", "following", "statuses")},
        **{"emojis": [], "roles": [], "fields": [{"name": "Site", "value": home, "verified_at": _iso(0)}]},
    }
    return {
        **{"id": tweet_id(number), "created_at": _iso(number), "content": content, "account": account},
        **{"sensitive": False, "spoiler_text": "", "visibility": "public", "language": "en"},
        **dict.fromkeys(("uri", "url"), f"{home}/{tweet_id(number)}"),
        **dict.fromkeys(("in_reply_to_id", "in_reply_to_account_id", "edited_at", "reblog", "quote", "card", "poll")),
        **{f"{count}_count": 0 for count in ("replies", "reblogs", "favourites")},
        **{"media_attachments": [], "mentions": [], "tags": [], "emojis": [], "application": {"name": "Web"}},
        **fields,
    }


def reddit_comment(name: str, number: int, body: str = TEXT, **fields: Any) -> Payload:
    flair = ("background_color", "css_class", "template_id", "text", "text_color")
    flags = "archived author_premium can_gild collapsed edited is_submitter locked no_follow score_hidden stickied"
    return {
        **{"id": name, "body": body, "created_utc": int(time(number).timestamp()), "author": f"valley{number}"},
        **{"link_id": "t3_pq1", "parent_id": "t3_pq1", "permalink": f"/r/varrow/comments/pq1/the_bridge/{name}/"},
        **{f"author_flair_{part}": None for part in flair},
        **dict.fromkeys(flags.split(), False),
        **dict.fromkeys(("associated_award", "collapsed_reason", "comment_type", "distinguished", "top_awarded_type")),
        **dict.fromkeys(("controversiality", "gilded", "score", "total_awards_received", "retrieved_utc"), 0),
        **{"subreddit": "varrow", "subreddit_id": "t5_mouw", "subreddit_type": "public", "author_fullname": "t2_zl1"},
        **{"all_awardings": [], "gildings": {}, "treatment_tags": [], "author_flair_richtext": []},
        **fields,
    }
