"""Other tools' tables and the apps' own exports. All the posts are fictional."""

import io
import json
import re
import zipfile
import zlib
from pathlib import Path

import pytest

from benchmarks import payloads as made
from hearsay.errors import InputError
from hearsay.posts.table import iso
from hearsay.posts.threads import build_threads
from hearsay.sources import ReadOptions, read, read_lines, read_objects

EXPORTS = Path(__file__).parent / "cases" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_needs_no_option_but_its_zone(name):
    case = EXPECTED[name]
    batch = read(EXPORTS / name, ReadOptions(timezone=case.get("args", [None])[-1]))
    posts = batch.posts.with_columns(time=iso(batch.posts["time"])).filter(context=False)
    assert (len(posts), batch.tally["rejected"]) == (case["posts"], 0)
    for wanted in case["check"]:
        [post] = posts.filter(time=wanted["time"]).to_dicts()
        if name == "telegram-desktop.json":
            wanted = wanted | {key: f"1555000111/{wanted[key]}" for key in ("id", "parent_id") if key in wanted}
        assert {key: post[key] for key in wanted} == wanted


TIME = "2026-03-14T09:05:10Z"
SAID = "The dam has burst"


def rows(batch, *names):
    return batch.posts.select(names).rows()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("id,creation_time,text,post_owner.name,post_owner.username,parent_id", "Ann A,ann,1"),
        ("tweetId,createdAt,fullText,inReplyToUserId,user_handle,isReplyTo", "77,@ann,1"),
        ("COMMENT ID,PUBLISHED AT,COMMENT TEXT,VIDEO TITLE,AUTHOR USERNAME,PARENT COMMENT ID", "A b c,ann,1"),
        ("cid,createTimeISO,text,replyCommentTotal,uniqueId,repliesToId", "3,ann,1"),
        ("id_tweet,date_created,content_post,user_created_at,name_user,id_reply_to", "2010-01-01,ann,1"),
        ("id,timestamp_utc,text,user_name,user_screen_name,to_tweetid", "Ann A,ann,1"),
        ("id,created_at,text,description,screen_name,In Reply To", "My bio,ann,https://x.com/b/status/1"),
    ],
    ids=["Meta", "scraper", "YouTube", "TikTok", "any order", "minet", "address"],
)
def test_a_header_is_known_by_its_words(read_text, headers, cells):
    batch = read_text(f"{headers}\n2,{TIME},{SAID},{cells}\n")
    assert rows(batch, "id", "text", "author", "parent_id") == [("2", SAID, "ann", "1")]


def test_a_display_name_is_marked_as_one(read_text):
    batch = read_text("date,comment,authorName,handle\n1,a,City Police,\n2,b,City Police,citypolice\n")
    assert rows(batch, "author", "author_is_name") == [("City Police", True), ("citypolice", None)]


@pytest.mark.parametrize(
    "post",
    [
        {"id": "2", "createdAt": TIME, "text": SAID, "author": {"userName": "ann", "id": "7", "createdAt": "2010"}},
        {"id": "2", "createTime": 1773479110, "desc": SAID, "author": {"uniqueId": "ann", "nickname": "Ann A"}},
        {"cid": "2", "create_time": 1773479110, "text": SAID, "user": {"unique_id": "ann"}, "aweme_id": "9"},
        {"cid": "2", "text": SAID, "time": "2 days ago", "time_parsed": 1773479110.5, "author": "@ann"},
        {
            "items": [
                {
                    "snippet": {
                        "topLevelComment": {
                            "id": "2",
                            "snippet": {"textOriginal": SAID, "publishedAt": TIME, "authorDisplayName": "ann"},
                        }
                    }
                }
            ]
        },
        {"extractor": "youtube", "comments": [{"id": "2", "text": SAID, "timestamp": 1773479110, "author": "ann"}]},
    ],
    ids=["X scraper", "TikTok", "TikTok comment", "comment downloader", "YouTube", "yt-dlp"],
)
def test_nested_json_needs_no_options(read_json, post):
    batch = read_json(post)
    assert batch.posts.select("id", iso(batch.posts["time"]), "text", "author").rows() == [("2", TIME, SAID, "ann")]


def test_a_post_with_no_text_and_no_comments_is_no_wrapper(read_json):
    assert rows(read_json({"id": "1", "taken_at": 5, "caption": None, "comments": []}), "id") == [("1",)]


def test_a_path_names_a_nested_column(read_text):
    post = {"time": TIME, "wer": {"wie": {"heisst": "ann"}}, "text": SAID}
    assert rows(read_text(json.dumps(post), columns={"author": "wer.wie.heisst"}), "author") == [("ann",)]
    tweet = json.dumps(made.tweet_v1(1))
    assert rows(read_text(tweet, columns={"author": "user.name"}), "author") == [("Valley Watch",)]


def test_an_epoch_beats_a_local_time_and_a_header_may_say_utc(read_text):
    for table in (
        "created_at,timestamp\n2026-03-14 11:05:10,1773479110\n",
        "Date,Tweet Date (UTC)\n2026-03-14 11:05:10,2026-03-14 09:05:10\n",
    ):
        assert read_text(table, timezone="Asia/Tokyo").posts["time"].dt.epoch("s").to_list() == [1773479110]


@pytest.mark.parametrize("own", ["id", "comment_id"])
@pytest.mark.parametrize("first", [1, 10**9])
def test_comments_keep_their_own_ids_beside_their_posts(read_text, own, first):
    header, lines = f"post_id,{own},created_at,body\n", [f"p,{first + n},{n},comment {n}\n" for n in range(3)]
    assert rows(read_text(header + "".join(lines)), "id", "thread") == [(str(first + n), "p") for n in range(3)]
    assert rows(read_lines(lines[0].encode(), header=header.encode()), "id") == [(str(first),)]


def test_row_numbers_do_not_displace_the_posts_ids(read_text):
    batch = read_text("id,post_id,created_at,body,parent_id\n1,aa,5,One,\n2,bb,6,Two,aa\n")
    assert rows(batch, "id", "parent_id", "thread") == [("aa", None, None), ("bb", "aa", None)]


def test_different_posts_with_one_id_are_all_kept(read_text):
    batch = read_text("post_id,time,author,text\np,5,ann,One\np,6,bob,Two\np,6,bob,Two\np,7,cat,Three\n")
    assert batch.posts["text"].to_list() == ["One", "Two", "Three"]
    assert batch.tally["duplicates"] == 1
    assert any("same id" in note for note in batch.tally["notes"])


def test_a_text_column_that_was_not_recognised_is_named_at_every_door(read_text, tmp_path):
    table, message = f"time,Ort,Beitrag\n5,Mill Lane,{SAID}\n", "'Beitrag' looks like one.*--column text=Beitrag"
    objects = [{"time": 5, "Ort": "Mill Lane", "Beitrag": SAID}]
    for reading in (lambda: read_text(table), lambda: read(objects), lambda: read_objects(objects)):
        with pytest.raises(InputError, match=message):
            reading()
    header, _, line = table.encode().partition(b"\n")
    for piece in (read_lines(line, header=header + b"\n"), read_lines(json.dumps(objects[0]).encode())):
        assert piece.posts.is_empty()
        assert re.search(message, piece.tally["problems"][0]["reason"])
    assert rows(read_text(table, columns={"text": "Beitrag"}), "text") == [(SAID,)]
    batch = read_text(table, columns={"text": ""})
    assert (rows(batch, "text"), list(batch.ignored.values())) == ([(None,)], [["Ort", "Beitrag"]])


CHATS = {
    "Android": "14/03/2026, 09:00 - Messages and calls are end-to-end encrypted. Tap to learn more.\n"
    "14/03/2026, 09:01 - +44 7700 900123 joined using this group's invite link\n"
    "14/03/2026, 21:05 - +44 7700 900123: Dam: burst\nask @447700900456 <This message was edited>\n"
    "14/03/2026, 21:06 - Ann: <Media omitted>\n"
    "14/03/2026, 21:07 - Ann: This message was deleted\n"
    "14/03/2026, 21:08 - Ann: IMG-20260314-WA0001.jpg (file attached)\nSee https://a.example/x.\n",
    "iPhone": "[3/14/26, 9:00:00\u202fAM] Flood: \u200eMessages and calls are end-to-end encrypted.\r\n"
    "[3/14/26, 9:01:00\u202fAM] \u202a+44\xa07700\xa0900123\u202c: \u200e\u202a+44\xa07700\xa0900123\u202c joined\r\n"
    "[3/14/26, 9:05:00\u202fPM] \u202a+44\xa07700\u2011900123\u202c: Dam: burst\r\nask @\u2068+44 7700 900456\u2069\r\n"
    "\u200e[3/14/26, 9:06:00\u202fPM] ~\u202fAnn: \u200eimage omitted\r\n"
    "[3/14/26, 9:07:00\u202fPM] ~\u202fAnn: \u200eThis message was deleted.\r\n"
    "\u200e[3/14/26, 9:08:00\u202fPM] ~\u202fAnn: See https://a.example/x. \u200e<attached: 01-PHOTO.jpg>\r\n",
}


@pytest.mark.parametrize("phone", CHATS)
def test_a_whatsapp_zip_gives_what_members_said_and_no_phone_number(read_text, phone):
    batch = read_text(zipped({"_chat.txt": CHATS[phone], "01-PHOTO.jpg": b"\xff\xd8", "Ann.vcf": "TEL:+4477"}))
    assert batch.posts.select(iso(batch.posts["time"]), "text", "author", "links").rows() == [
        ("2026-03-14T21:05:00Z", "Dam: burst\nask @member", f"member {zlib.crc32(b'447700900123') % 65536:04x}", None),
        ("2026-03-14T21:08:00Z", "See https://a.example/x.", "Ann", "https://a.example/x"),
    ]
    assert (batch.tally["rejected"], len(batch.tally["problems"])) == (4, 1)


@pytest.mark.parametrize("number", ["+1 (555) 010-0123", "(555) 010-0123", "07700 900123", "15550100123@c.us"])
def test_a_phone_number_is_no_author_in_any_table(read_text, number):
    [(author,), (numbered,)] = rows(read_text(f"time,sender\n1,{number}\n2,783214567\n"), "author")
    assert re.fullmatch("member [0-9a-f]{4}", author)
    assert numbered == "783214567"


def test_telegrams_forwards_are_reposts_and_one_to_one_chats_stay_private(read_text):
    def chat(number, kind, *messages):
        timed = [{"id": 1 + n, "type": "message", "date": TIME, "from": "A", **m} for n, m in enumerate(messages)]
        return {"name": "Chat", "type": kind, "id": number, "messages": timed}

    gone = {"text": "Leave town", "forwarded_from": None}
    chats = [
        chat(1, "public_channel", {"text": SAID}, {"type": "service", "action": "pin_message", "text": ""}),
        chat(2, "private_group", {"text": [SAID], "forwarded_from": "A"}, gone, gone),
        chat(3, "personal_chat", {"text": "I live at 4 Mill Lane"}),
    ]
    export = {"about": "", "contacts": {"list": [{"phone_number": "+1", "date": TIME}]}, "chats": {"list": chats}}
    batch = read_text(zipped({"DataExport/result.json": json.dumps(export, indent=1)}))
    assert batch.posts["id"].to_list() == ["1/1", "2/1", "2/2", "2/3"]
    assert sorted(build_threads(batch.posts).select("text", "reposts").rows()) == [("Leave town", 2), (SAID, 1)]
    assert "private posts: 1" in str(batch.tally["problems"])


def test_telethons_ids_and_links_are_unique_across_channels(read_json):
    lines = [json.loads(line) for line in (EXPORTS / "telethon-two-channels.jsonl").read_text().splitlines()]
    forward = lines[2] | {"id": 42, "fwd_from": {"from_id": {"channel_id": 111}, "channel_post": 41}}
    assert rows(read_json(*lines, forward), "id", "parent_id", "repost_of") == [
        ("111/41", None, None),
        ("111/42", "111/41", None),
        ("222/41", None, None),
        ("222/42", None, "111/41"),
    ]


def test_xs_archive_gives_its_tweets_and_not_its_messages_or_deleted_tweets(read_text):
    tweets = (EXPORTS / "tweets.js").read_text()
    parts = {
        "data/account.js": 'window.YTD.account.part0 = [{"account" : {"username" : "ann", "createdAt" : "2010"}}]',
        "data/tweets.js": tweets,
        "data/deleted-tweets.js": tweets.replace("YTD.tweets", "YTD.deleted_tweets").replace("19000", "18000"),
        "data/direct-messages.js": 'window.YTD.direct_messages.part0 = [{"createdAt": 5, "text": "secret"}]',
        "assets/js/main.js": "!function(){}",
    }
    batch = read_text(zipped(parts))
    assert rows(batch, "author", "url") == [
        ("ann", f"https://x.com/ann/status/1900000000000000{n}") for n in (101, 203)
    ]
    assert batch.tally["problems"] == []


def test_a_mastodon_archive_gives_only_what_was_public(read_text):
    outbox = json.loads((EXPORTS / "mastodon-outbox.json").read_text())
    first, second = outbox["orderedItems"]
    public = {"to": ["https://www.w3.org/ns/activitystreams#Public"], "cc": []}
    boost = first | public | {"id": "boost", "type": "Announce", "object": "https://b.example/9"}
    note = second | {"to": [], "cc": [], "object": second["object"] | {"id": "note to self"}}
    outbox["orderedItems"] = [first | public, second | {"to": ["https://social.example/followers"]}, boost, note]
    actor = {"id": "https://social.example/users/a", "inbox": "x", "published": TIME, "summary": "I like the river"}
    batch = read_text(zipped({"outbox.json": json.dumps(outbox), "actor.json": json.dumps(actor)}))
    assert rows(batch, "id", "repost_of") == [("boost", "https://b.example/9"), (first["object"]["id"], None)]
    assert "private posts: 2" in str(batch.tally["problems"])
