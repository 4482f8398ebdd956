import json

import polars as pl
import pytest

from benchmarks import payloads as made
from benchmarks.payloads import at_uri, bluesky_record, tweet_id
from hearsay.posts.threads import build_threads
from hearsay.sources import read, read_lines, read_objects


def rows(reading, *names):
    return reading.posts.select(names).rows()


def test_a_retweet_has_the_whole_plain_text_and_its_original_is_context(read_json):
    original = made.tweet_v1(1, "Bridge &amp; mi…", extended_tweet={"full_text": "Bridge &amp; mill &lt;shut&gt;"})
    reading = read_json(made.tweet_v1(2, "RT @valley1: Bridge &amp;…", retweeted_status=original))
    assert rows(reading, "id", "text", "repost_of", "context") == [
        (tweet_id(1), "Bridge & mill <shut>", None, True),
        (tweet_id(2), "Bridge & mill <shut>", tweet_id(1), False),
    ]
    assert (reading.tally["read"], reading.tally["kept"]) == (1, 1)


def test_a_post_that_was_collected_is_not_context_or_a_duplicate(read_json):
    reading = read_json(made.tweet_v1(2, "Really?", quoted_status=made.tweet_v1(1)), made.tweet_v1(1))
    assert rows(reading, "context", "quote_of") == [(False, None), (False, tweet_id(1))]
    assert reading.tally["duplicates"] == 0


def test_an_event_and_labels_may_be_added_to_a_platforms_object(read_json):
    quote = made.tweet_v1(3, quoted_status=made.tweet_v1(2), event="flood", veracity=False)
    assert rows(read_json(made.tweet_v1(1), quote), "event", "veracity") == [
        (None, None),
        ("flood", None),
        ("flood", "false"),
    ]


def test_a_rounded_numeric_id_beside_id_str_is_ignored(read_json):
    links = {"in_reply_to_status_id": 1.18594e18, "in_reply_to_status_id_str": tweet_id(1)}
    reading = read_json(made.tweet_v1(2, id=1.18594e18, **links))
    assert rows(reading, "id", "parent_id", "url") == [
        (tweet_id(2), tweet_id(1), f"https://x.com/valley2/status/{tweet_id(2)}")
    ]


@pytest.mark.parametrize("word", ["tweet", "post"])
def test_a_v2_page_and_its_flattened_form_agree(read_json, word):
    referenced, note = f"referenced_{word}s", f"note_{word}"
    source = made.tweet_v2(1, "Bridge…", **{note: {"text": "Bridge &amp; mill shut"}})
    reply = made.tweet_v2(
        2, "No", conversation_id=tweet_id(1), **{referenced: [{"type": "replied_to", "id": tweet_id(1)}]}
    )
    retweet = made.tweet_v2(3, "RT @valley1: Bri…", **{referenced: [{"type": "retweeted", "id": tweet_id(1)}]})
    users = [made.user_v2(number) for number in (1, 2, 3)]
    paged = read_json({"data": [reply, retweet], "includes": {"users": users, f"{word}s": [source]}})
    assert rows(paged, "text", "author", "parent_id", "thread", "repost_of", "context") == [
        ("Bridge & mill shut", "valley1", None, tweet_id(1), None, True),
        ("No", "valley2", tweet_id(1), tweet_id(1), None, False),
        ("Bridge & mill shut", "valley3", None, None, tweet_id(1), False),
    ]
    flattened = [
        tweet | {"author": user, referenced: [tweet[referenced][0] | source | {"author": users[0]}]}
        for tweet, user in zip((reply, retweet), users[1:], strict=True)
    ]
    assert read_json(*flattened).posts.equals(paged.posts)


def test_a_v2_page_with_no_expansions_is_read(read_json):
    bare = {"id": "2", "text": "A &amp; B", "created_at": "2026-03-02T04:10:00.000Z", "conversation_id": "1"}
    reading = read_json({"data": [bare], "meta": {"result_count": 1}}, {"meta": {"result_count": 0}})
    assert rows(reading, "id", "text", "thread") == [("2", "A & B", "1")]


@pytest.mark.parametrize(
    ("year", "badge", "verified"),
    [
        (2021, {"verified": True}, True),
        (2024, {"verified": True}, None),
        (2021, {"verified": True, "verified_type": "blue"}, None),
        (2024, {"verified": True, "verified_type": "business"}, None),
        (2024, {"verified": True, "verified_type": "government"}, True),
        (2024, {"verified": False, "verified_type": "none"}, False),
        (2021, {"verified": None}, None),
    ],
)
def test_a_badge_that_can_be_bought_verifies_nobody(read_json, read_text, year, badge, verified):
    time = f"{year}-03-02T04:10:00.000Z"
    assert rows(read_json(made.tweet_v2(1, created_at=time, author=made.user_v2(1, **badge))), "author_verified") == [
        (verified,)
    ]
    table = pl.DataFrame({"created_at": time} | {f"author.{name}": value for name, value in badge.items()})
    assert rows(read_text(table.write_csv()), "author_verified") == [(verified,)]


def test_jetstream_replies_quotes_and_reposts_are_linked(read_json):
    link = {"uri": at_uri(1)}
    reading = read_json(
        made.jetstream(1, bluesky_record(1, "A &amp; B, as typed")),
        made.jetstream(2, bluesky_record(2, reply={"root": link, "parent": link})),
        made.jetstream(3, bluesky_record(3, embed={"record": {"record": link}, "media": {}})),
        made.jetstream(4, {"createdAt": "2026-03-02T04:10:04Z", "subject": link}, "repost"),
        made.jetstream(5, bluesky_record(5, embed={"record": {"uri": at_uri(9, "generator")}})),
    )
    assert rows(reading, "parent_id", "quote_of", "repost_of") == [
        (None, None, None),
        (at_uri(1), None, None),
        (None, at_uri(1), None),
        (None, None, at_uri(1)),
        (None, None, None),
    ]
    assert rows(reading, "text", "url")[0] == (
        "A &amp; B, as typed",
        "https://bsky.app/profile/did:plc:000000000000000000000001/post/3m7h000000001",
    )


def test_a_bluesky_post_from_the_future_is_dated_when_it_was_seen(read_json):
    reading = read_json(made.jetstream(1, bluesky_record(1, createdAt="2099-01-01T00:00:00Z")))
    assert rows(reading, "time") == [(made.time(2),)]


def test_a_bluesky_thread_gives_its_parents_and_replies(read_json):
    def node(number, above=None, **fields):
        reply = {"reply": {"root": {"uri": at_uri(1)}, "parent": {"uri": at_uri(above)}}} if above else {}
        return {"post": made.bluesky_view(number, bluesky_record(number, **reply)), **fields}

    missing = {"uri": at_uri(9), "notFound": True}
    reading = read_json({"thread": node(2, 1, parent=node(1), replies=[node(3, 2, replies=[node(4, 3)]), missing])})
    assert build_threads(reading.posts)["depth"].to_list() == [0, 1, 2, 3]
    assert (reading.tally["kept"], reading.tally["rejected"]) == (4, 1)


def test_a_repost_in_a_bluesky_feed_counts_when_it_was_reposted(read_json):
    by = {"did": "did:plc:b", "handle": "b.example", "verification": {"verifiedStatus": "valid"}}
    item = {"post": made.bluesky_view(1, bluesky_record(1)), "reason": {"by": by, "indexedAt": "2026-03-02T04:10:09Z"}}
    assert rows(read_json({"feed": [item], "cursor": "x"}), "time", "context", "repost_of", "author_verified") == [
        (made.time(1), True, None, None),
        (made.time(9), False, at_uri(1), True),
    ]


def test_mastodons_html_becomes_plain_text(read_json):
    link = '<a href="https://a.example/x"><span class="invisible">https://</span>a.example/x</a>'
    original = made.mastodon(1, f"<p>Mill &amp; bridge<br />&lt;b&gt; {link}</p><p>Stay in</p>", spoiler_text="Flood")
    text = "Flood\n\nMill & bridge\n<b> https://a.example/x\n\nStay in"
    quote = made.mastodon(3, f'<p class="quote-inline">RE: {link}</p><p>No</p>', quote={"quoted_status": original})
    context = {"ancestors": [made.mastodon(2, "", reblog=original)], "descendants": [quote]}
    assert rows(read_json(context), "text", "repost_of", "quote_of", "context", "author_verified") == [
        (text, None, None, True, None),
        (text, tweet_id(1), None, False, None),
        ("No", None, tweet_id(1), False, None),
    ]


@pytest.mark.parametrize("parent", ["t1_haflpmt", int("haflpmt", 36), str(int("haflpmt", 36))])
def test_reddit_replies_join_their_parent_and_thread(read_json, read_text, parent):
    submission = {"id": "pq1", "title": "Bridge shut", "selftext": "A &amp; B", "created_utc": 1772424600.0}
    comments = [
        made.reddit_comment("haflpmt", 1, "[removed]", parent_id=None, author="[deleted]"),
        made.reddit_comment("haflq00", 2, "&gt; shut", parent_id=parent),
    ]
    expected = [
        ("pq1", None, "pq1", "Bridge shut\n\nA & B"),
        ("haflpmt", "pq1", "pq1", None),
        ("haflq00", "haflpmt", "pq1", "> shut"),
    ]
    names = ("id", "parent_id", "thread", "text")
    assert rows(read_json(submission, *comments), *names) == expected

    def listing(kind, *things):
        return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": thing} for thing in things]}}

    nested = comments[0] | {"replies": listing("t1", comments[1] | {"replies": ""})}
    assert rows(read_json([listing("t3", submission), listing("t1", nested)]), *names) == expected
    table = pl.DataFrame([submission, *comments]).select(
        "id", "created_utc", "title", "selftext", "body", "link_id", "parent_id"
    )
    assert rows(read_text(table.write_csv()), *names) == expected


DELETIONS = {
    "v1.1": (made.tweet_v1(1), {"delete": {"status": {"id": 1.18594e18, "id_str": tweet_id(1)}}}),
    "v2": (made.tweet_v2(1), {"data": {"delete": {"tweet": {"id": tweet_id(1)}, "event_at": "2026-03-02T05:00:00Z"}}}),
    "Bluesky": (made.jetstream(1, bluesky_record(1)), made.jetstream(1, None)),
    "Mastodon": (
        {"event": "update", "payload": json.dumps(made.mastodon(1))},
        {"event": "delete", "payload": tweet_id(1)},
    ),
}


@pytest.mark.parametrize("platform", DELETIONS)
def test_a_deleted_post_is_not_shown_whichever_comes_first(read_json, platform):
    post, deletion = DELETIONS[platform]
    for objects in ((post, deletion), (deletion, post)):
        reading = read_json(*objects, made.tweet_v1(5))
        assert rows(reading, "id") == [(tweet_id(5),)]
        assert (reading.tally["read"], reading.tally["rejected"]) == (3, 2)


def test_a_deleted_post_does_not_come_back_through_its_retweets(read_json):
    retweet = made.tweet_v1(2, retweeted_status=made.tweet_v1(1))
    assert rows(read_json(retweet, DELETIONS["v1.1"][1], made.tweet_v1(5)), "id") == [(tweet_id(5),)]


def test_what_is_not_a_post_is_counted_and_is_no_reason_to_refuse(read_text):
    others = [
        {"limit": {"track": 12}},
        {"title": "Too Many Requests", "status": 429},
        made.jetstream(2, {"subject": {"uri": at_uri(1)}}, "like"),
        made.jetstream(3, {"subject": "did:plc:b"}, "follow"),
        {"did": "did:plc:b", "time_us": 1, "kind": "identity"},
    ]
    cut_off = json.dumps(made.tweet_v1(2, "Café"), ensure_ascii=False).encode().partition(b"\xa9")[0]
    lines = "\n".join(["", *map(json.dumps, [*others, made.tweet_v1(1)]), " ", ""]).encode()
    tally = read_text(lines + cut_off).tally
    assert (tally["read"], tally["kept"], tally["rejected"]) == (9, 1, 8)
    assert [(problem["line"], problem["reason"]) for problem in tally["problems"]] == [
        (9, "it is cut off"),
        (None, "blank lines: 2"),
        (None, "rate-limit and other notices: 2"),
        (None, "likes, follows and other events that are not posts: 3"),
    ]


def test_half_of_a_surrogate_pair_costs_one_character(read_json):
    reading = read_json(made.tweet_v1(1, "wave \ud83c"), {"id": "2", "time": 1772424602, "text": "\udf0a wave 🌊"})
    assert rows(reading, "text") == [("wave \ufffd",), ("\ufffd wave 🌊",)]


def test_another_apps_nested_user_does_not_make_its_posts_tweets(read_json):
    reading = read_json(
        {"id": "2", "created_at": 5, "body": "Bridge down", "parent_id": "1", "user": {"name": "ana"}},
        {"id": "3", "timestamp": 6, "text": "Which?", "parent_id": "2", "author": {"username": "ben"}},
    )
    assert rows(reading, "text", "parent_id", "url") == [("Bridge down", "1", None), ("Which?", "2", None)]


def test_a_malformed_object_is_rejected_with_the_field_at_fault():
    [problem] = read_objects([made.tweet_v1(1), made.tweet_v1(2, created_at="soon")]).tally["problems"]
    assert (problem["line"], problem["reason"]) == (2, "time 'soon' is not a date")


def test_a_client_librarys_datetimes_and_a_frame_of_objects_are_read():
    expected = read([made.mastodon(1)]).posts
    assert read([made.mastodon(1, created_at=made.time(1))]).posts.equals(expected)
    assert read(pl.DataFrame([made.mastodon(1)])).posts.equals(expected)


def test_a_piece_of_a_stream_keeps_its_order_and_survives_anything():
    objects = [made.tweet_v1(9), {"id": "a", "time": 5}, made.jetstream(1, None), made.mastodon(3)]
    reading = read_lines(b'oops\n{"text":"\xe9"}\n[1,2,3]\n' + "\n".join(map(json.dumps, objects)).encode())
    assert rows(reading, "id") == [(tweet_id(9),), ("a",), (tweet_id(3),)]
    assert (list(reading.revisions.posts), reading.tally["rejected"]) == ([at_uri(1)], 6)
    assert read_lines(b"").posts.is_empty()


def test_a_piece_of_a_growing_csv_is_read_under_its_header():
    reading = read_lines(b'b;9;"two\nlines";maybe\nc;soon;;\na;5;one;\n', header=b"id;time;text;rumour\n")
    assert rows(reading, "id", "text") == [("b", "two\nlines"), ("a", "one")]
    assert reading.tally["problems"][0]["line"] == 3
    assert read_lines(b"", header=b"id;time\n").posts.is_empty()


def test_objects_from_a_request_are_never_taken_for_paths(tmp_path):
    (tmp_path / "secret.csv").write_text("time,text\n1,secret\n")
    reading = read_objects([{"time": 1, "text": "open"}, str(tmp_path / "secret.csv")])
    assert rows(reading, "text") == [("open",)]
