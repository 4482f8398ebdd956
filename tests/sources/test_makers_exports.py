"""Tables under the headers that each tool writes, and what a table may say beside its posts. All are fictional."""

import io
import json
from datetime import date, datetime, time

import polars as pl
import pytest

from hearsay.errors import InputError
from hearsay.posts.table import iso
from hearsay.posts.threads import build_threads
from hearsay.sources import read
from hearsay.sources.labels import apply_labels

TIME, EPOCH, SAID = "2026-03-14T21:05:00Z", 1773522300, "The dam has burst"
FIRST, SECOND = "1900000000000000101", "1900000000000000203"
PAGE = f"https://twitter.com/ann/statuses/{SECOND}"


def rows(batch, *names):
    return batch.posts.with_columns(iso(batch.posts["time"])).select(names).rows()


def table(cells, unused=""):
    """One row. The `unused` columns hold a number, which is wrong wherever it is read."""
    return pl.DataFrame([dict.fromkeys(filter(None, unused.split(",")), "7") | cells]).write_csv()


TOOLS = {
    "Meltwater": (
        {"Date": "2026-03-14", "Time": "21:05", "URL": PAGE, "Author Name": "Ann A", "Author Handle": "@ann"}
        | {"Title": "", "Opening Text": SAID, "Hit Sentence": SAID},
        "Document ID,Input Name,Keywords,Source Name,Source Domain,Content Type,Reach,Shares,Quotes,Replies,Comments",
        {"id": SECOND},
    ),
    "Meltwater, older": (
        {"Date": "14-Mar-2026 09:05PM", "URL": PAGE, "Hit Sentence": SAID, "Influencer": "@ann", "Time": "9:05 PM"}
        | {"Alternate Date Format": "Mar 14, 2026", "Twitter Id": '"55"', "Tweet Id": f'"{SECOND}"'},
        "Source,Reach,Twitter Social Echo,Twitter Client,Twitter Bio,Twitter Following,Document Tags",
        {"id": SECOND},
    ),
    "Brandwatch": (
        {"Date": "2026-03-14 21:05:00.0", "Added": "2026-03-15 01:00:00.0", "Url": PAGE, "Author": "ann"}
        | {"Full Name": "ann (Ann A)", "Full Text": SAID, "Thread Id": "0", "Thread Created Date": "2026-03-01"}
        | {"X Reply to": PAGE.replace(SECOND, FIRST), "Expanded URLs": "https://a.example/1, https://a.example/2"},
        "Query Id,Title,Account Type,Thread Author,Thread Entry Type,Resource Id,Status,Original Url,Page Type Name",
        {"id": SECOND, "parent_id": FIRST, "thread": None, "links": "https://a.example/1 https://a.example/2"},
    ),
    "CrowdTangle, Instagram": (
        {"Account": "Ann A", "User Name": "ann", "Post Created": "2026-03-14 22:05:00 CET", "Description": SAID}
        | {"Post Created Date": "2026-03-14", "Post Created Time": "22:05:00", "URL": "https://i.example/p/a"},
        "Type,Total Interactions,Likes,Comments,Views,Title,Sponsor Id,Sponsor Name",
        {"id": "https://i.example/p/a"},
    ),
    "Meta Content Library": (
        {"id": "2", "creation_time": "2026-03-14T21:05:00+00:00", "text": SAID, "post_owner.username": "ann"}
        | {"mcl_url": "https://m.example/2", "link_attachment.link": "https://a.example/1", "shared_post_id": "1"},
        "content_type,link_attachment.caption,link_attachment.name,match_type,post_owner.type,surface.id,surface.name",
        {"id": "2", "quote_of": "1", "url": "https://m.example/2", "links": "https://a.example/1"},
    ),
    "NodeXL": (
        {"Vertex 1": "ann", "Tweet": SAID, "Tweet Date (UTC)": "3/14/2026 21:05", "Date": "3/14/2026"}
        | {"Time": "21:05:00", "Imported ID": SECOND, "Unified Twitter ID": FIRST, "Retweet ID": FIRST},
        "Vertex 2,ID,Visibility,Relationship,In-Reply-To User ID,Retweeted,Retweet Count,Imported Tweet Type,Place ID",
        {"id": SECOND, "repost_of": FIRST},
    ),
    "minet, X": (
        {"id": SECOND, "timestamp_utc": EPOCH, "local_time": "2026-03-14T22:05:00", "user_screen_name": "ann"}
        | {"text": SAID, "to_tweetid": FIRST, "collection_time": "2026-04-01T10:00:00", "retweeted_id": ""},
        "to_username,to_userid,source_url,user_url,user_timestamp_utc,retweeted_user_id,quoted_timestamp_utc",
        {"parent_id": FIRST, "repost_of": None, "url": None},
    ),
    "minet, YouTube": (
        {"video_id": "v", "comment_id": "Ug2", "author_name": "ann", "author_channel_id": "UC1"}
        | {"text": SAID, "published_at": TIME, "updated_at": TIME, "parent_comment_id": "Ug1"},
        "like_count,reply_count",
        {"id": "Ug2", "parent_id": "Ug1", "thread": "v", "author_id": "UC1"},
    ),
    "YouTube Data Tools": (
        {"id": "Ug2", "publishedAt": "2026-03-14 21:05:00", "authorName": "ann", "isReplyTo": "Ug1"}
        | {"text": 'The <a href="https://a.example">dam</a> has burst'},
        "replyCount,likeCount,authorChannelUrl,isReply,isReplyToName",
        {"parent_id": "Ug1"},
    ),
    "academictwitteR, tidy": (
        {"tweet_id": SECOND, "user_username": "ann", "text": SAID, "created_at": TIME, "user_protected": "FALSE"}
        | {"sourcetweet_type": "quoted", "sourcetweet_id": FIRST},
        "in_reply_to_user_id,user_created_at,user_pinned_tweet_id,sourcetweet_text,sourcetweet_author_id",
        {"id": SECOND, "quote_of": FIRST, "parent_id": None},
    ),
    "Talkwalker": (
        {"url": PAGE, "indexed": "15/03/26 01:00:00", "published": "14/03/26 21:05:00", "content": SAID}
        | {"extra_author_attributes.short_name": "ann", "parent_url": PAGE.replace(SECOND, FIRST)},
        "title,display_url,extra_author_attributes.name",
        {"id": SECOND, "parent_id": FIRST},
    ),
    "twint": (
        {"id": SECOND, "date": "2026-03-15", "time": "02:35:00", "timezone": "+0530", "username": "ann", "tweet": SAID}
        | {"reply_to": "[]"},
        "name,place,user_rt_id,user_rt,retweet_date",
        {"parent_id": None},
    ),
    "Twitter Web Exporter": (
        {"id": SECOND, "created_at": "2026-03-15 05:05:00 +08:00", "full_text": SAID, "screen_name": "ann"}
        | {"in_reply_to": "null", "retweeted_status": FIRST, "quoted_status": "null"},
        "name,profile_image_url,retweet_count,retweeted",
        {"repost_of": FIRST, "quote_of": None},
    ),
    "Apify, TikTok": (
        {"id": "2", "text": SAID, "createTime": EPOCH, "createTimeISO": TIME, "authorMeta/name": "ann"},
        "authorMeta/nickName,musicMeta/musicAuthor,diggCount,commentCount",
        {"author_is_name": None},
    ),
    "TikTok's comments": (
        {"cid": "3", "aweme_id": "1", "reply_id": "2", "reply_to_reply_id": "0", "create_time": EPOCH, "text": SAID}
        | {"user.unique_id": "ann"},
        "digg_count",
        {"id": "3", "parent_id": "2", "thread": "1"},
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_table_gives_its_post_and_nothing_from_its_other_columns(read_text, tool):
    cells, unused, wanted = TOOLS[tool]
    wanted = {"time": TIME, "text": SAID, "author": "ann"} | wanted
    assert rows(read_text(table(cells, unused)), *wanted) == [tuple(wanted.values())]


def test_youtubes_videos_are_posts(read_json):
    found = {"id": {"videoId": "v"}, "snippet": {"publishedAt": TIME, "title": SAID, "channelTitle": "ann"}}
    assert rows(read_json({"items": [found]}), "text", "url") == [(SAID, "https://www.youtube.com/watch?v=v")]


def test_telegrams_default_export_says_which_to_choose(read_text):
    with pytest.raises(InputError, match=r"is a web page.*Export as JSON"):
        read_text('<!DOCTYPE html>\n<html><div class="text">dam</div></html>')


@pytest.mark.parametrize(
    ("headers", "when"),
    [
        ("Fecha de publicación;Nombre de usuario;Mensaje", "sábado, 14 de marzo de 2026 a las 9:05 p. m."),
        ("Data;Autor;Conteúdo", "14 de mar. de 2026 às 21:05"),
        ("Date et heure;Auteur;Texte", "samedi 14 mars 2026 à 21h05"),
        ("Datum;Uhrzeit;Absender;Nachricht", "14.03.2026;21.05"),
        ("Zeitstempel;Benutzername;Inhalt", "14. März 2026 um 21:05 Uhr"),
        ("Дата;Автор;Текст", "14 марта 2026 г., 21:05"),
        ("发布时间;作者;内容", "2026年3月14日 下午9:05"),
        ("날짜;작성자;내용", "2026. 3. 14 오후 9:05:00"),
        ("date;time;author;text", "14/3/2569;9:05 p.m."),
    ],
)
def test_headers_and_dates_may_be_in_another_language(read_text, headers, when):
    assert rows(read_text(f"{headers}\n{when};ann;{SAID}\n"), "time", "author", "text") == [(TIME, "ann", SAID)]


def test_excel_saves_a_label_in_its_own_language(read_text):
    assert read_text("time;rumour\n1;WAHR\n2;FAUX\n").posts["rumour"].to_list() == [True, False]


@pytest.mark.parametrize("given", [None, "Asia/Tokyo"])
def test_each_row_may_name_its_zone(read_text, given):
    clocks = {"Europe/Paris": "22:05", "UTC": "21:05", "-0500": "16:05", "BRT": "18:05", "(GMT+02:00) Cairo": "23:05"}
    lines = [f"2026-03-14 {clock},{zone},Pacific/Guam\n" for zone, clock in clocks.items()] + [f"{TIME},Mars,\n"]
    batch = read_text("date,timezone,user_timezone\n" + "".join(lines), timezone=given)
    assert rows(batch, "time") == [(TIME,)] * 6


@pytest.mark.parametrize("stated", ["India Standard Time", "IST"])
def test_a_zone_that_is_unknown_or_has_several_meanings_is_asked_for(read_text, stated):
    for export in (f"date,time_zone\n2026-03-15 02:35,{stated}\n", "Date (IST)\n2026-03-15 02:35\n"):
        with pytest.raises(InputError, match="--timezone must say which zone"):
            read_text(export)
        assert rows(read_text(export, timezone="Asia/Kolkata"), "time") == [(TIME,)]


def test_a_headers_zone_holds_for_serial_and_typed_dates(read_text):
    frame = pl.DataFrame({"Date (GMT+2)": [datetime(2026, 3, 14, 23, 5)]})
    frame.write_excel(book := io.BytesIO())
    for batch in (read_text("Date (GMT+2),text\n46095.961805556,a\n"), read_text(book.getvalue()), read(frame)):
        assert rows(batch, "time") == [(TIME,)]


def test_rtweets_times_are_utc_wherever_they_are_shown(read_text):
    export = "status_id,created_at,screen_name,reply_to_status_id\nx1,2026-03-14 21:05:00,ann,\n"
    assert rows(read_text(export, timezone="Asia/Tokyo"), "time") == [(TIME,)]


@pytest.mark.parametrize("cells", ["46095,21:05:00", "46095,0.878472222", "2026-03-14,0.878472222", "20260314,21:05"])
def test_a_date_takes_its_clock_however_a_spreadsheet_saved_them(read_text, cells):
    assert rows(read_text(f"date,time\n{cells}\n"), "time") == [(TIME,)]


def test_an_hour_is_a_clock(read_text):
    assert rows(read_text("date,hour\n2026-03-14,21\n"), "time") == [("2026-03-14T21:00:00Z",)]


def test_a_members_message_is_not_its_chats(read_json):
    sent = {"id": 5, "date": TIME, "text": SAID, "chat": {"id": -100123, "username": "police"}}
    batch = read_json(sent | {"from_user": {"username": "ann"}}, sent | {"id": 6, "from_user": {"id": 9}})
    assert rows(batch, "id", "author") == [("-100123/5", "ann"), ("-100123/6", None)]


def test_an_edit_under_a_new_handle_is_still_an_edit(read_text):
    export = f"id,time,author,author_id,text,updated\n1,5,ann,7,{SAID},\n1,6,ann_b,7,It holds,{TIME}\n"
    assert rows(read_text(export), "text") == [("It holds",)]


def test_a_case_number_is_no_parent(read_text):
    assert rows(read_text("id,time,reference_id\n1,5,2\n2,6,1\n"), "parent_id") == [(None,), (None,)]


def test_a_typed_date_takes_its_typed_clock():
    assert rows(read(pl.DataFrame({"date": [date(2026, 3, 14)], "time": [time(21, 5)]})), "time") == [(TIME,)]


@pytest.mark.parametrize(
    "export",
    [
        f"date,timestamp\n2026-03-14 21:05,{EPOCH + 4000}\n",
        f"date,time,epoch\n14/03/2026,21:05,{EPOCH + 5 * 86400}\n",
        "created_at,published_at\n2026-03-16T10:00:07Z,2026-03-14 21:05\n",
        "timestamp,date\n45,2026-03-14 21:05\n",
        f"date,timestamp\n2026-03-15,{EPOCH}\n",
    ],
    ids=["scraped", "scraped, with a clock", "stored", "place in a video", "the same"],
)
def test_the_time_of_collection_is_not_the_posts(read_text, export):
    assert rows(read_text(export), "time") == [(TIME,)]


def test_the_day_of_an_event_is_not_its_posts_time(read_text):
    export = f"created_at,date,created_at_y\n{TIME},2026-03-01,{EPOCH - 70}\n2026-03-15T08:00:00Z,2026-03-01,{EPOCH}\n"
    assert rows(read_text(export), "time")[0] == (TIME,)


def test_two_times_that_are_years_apart_are_a_question(read_text):
    with pytest.raises(InputError, match=r"'timestamp' and 'date' are years apart.*--column time="):
        read_text(f"date,timestamp\n2019-03-14 21:05,{EPOCH}\n")


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (["26/03/14"], "2026-03-14"),
        (["26/03/24", "26/03/25"], "2026-03-24"),
        (["14/03/26"], "2026-03-14"),
        (["26/03/25"], "2025-03-26"),
        (["25/03/14", "26/03/14"], "2014-03-25"),
    ],
)
def test_a_chats_year_may_come_first(read_text, days, first):
    batch = read_text("".join(f"{day}, 21:05 - Ann: {SAID}\n" for day in days))
    assert rows(batch, "time")[0] == (f"{first}T21:05:00Z",)


def test_a_tables_year_is_first_only_if_its_dates_show_it(read_text):
    assert rows(read_text("date\n26/03/14 21:05\n26/03/15 21:05\n"), "time")[0] == (TIME,)
    assert rows(read_text("date\n24/08/16 21:05\n"), "time") == [("2016-08-24T21:05:00Z",)]


@pytest.mark.parametrize("headers", ["channel,id,date,text,reply_to", "chat_id,message_id,time,text,reply_to_msg_id"])
def test_a_reply_stays_in_its_chat(read_text, headers):
    batch = read_text(f"{headers}\na,1,{TIME},{SAID},\nb,1,{TIME},Shop open,\nb,2,{TIME},No,1\nc,3,{TIME},Yes,1\n")
    assert rows(batch, "id", "parent_id") == [("a/1", None), ("b/1", None), ("b/2", "b/1"), ("c/3", "c/1")]


def test_the_posts_tables_own_ids_are_kept_beside_a_channel(read_text):
    batch = read_text(f"id,time,text,parent_id,channel\n1,{TIME},a,,sms\n2,{TIME},b,1,web\n")
    assert rows(batch, "id", "parent_id") == [("1", None), ("2", "1")]


def test_a_sheet_from_before_the_chat_was_read_finds_its_post(read_text, tmp_path):
    (tmp_path / "stories.csv").write_text("story,threads,rumour,veracity\n41,41,yes,\n")
    posts = read_text(f"chat,id,date,text\nnews,41,{TIME},{SAID}\n").posts
    assert apply_labels(posts, tmp_path / "stories.csv").select("id", "rumour").rows() == [("news/41", True)]


def test_a_forward_in_a_table_is_a_repost(read_text):
    export = f"id,date,body,author_forwarded_from_name\n1,{EPOCH},{SAID},\n2,{EPOCH + 9},{SAID},Tarn News\n"
    assert build_threads(read_text(export).posts).select("id", "reposts").rows() == [("1", 1)]


@pytest.mark.parametrize(
    "headers",
    [
        "post_id,post_text,post_author,comment_id,comment_text,comment_author",
        "post_id,text,author,comment_id,comment_body,commenter_name",
        "video_id,caption,username,comment_id,comment,comment_author",
        "post_id,selftext,post_author,comment_id,body,author",
    ],
)
def test_a_blank_comment_does_not_take_its_posts_words_or_author(read_text, headers):
    lines = [f"p,{SAID},ann,{cells},{EPOCH + n}\n" for n, cells in enumerate([",,", "c1,no,bo", "c2,,"])]
    batch = read_text(f"{headers},created_utc\n" + "".join(lines))
    assert rows(batch, "id", "text", "author") == [("p", SAID, "ann"), ("c1", "no", "bo"), ("c2", None, None)]


def test_an_analysts_comment_is_not_a_posts_text(read_text):
    assert rows(read_text(f"time,text,comment\n1,{SAID},\n2,,only a picture\n"), "text") == [(SAID,), (None,)]


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [("is_deleted", "True", "False"), ("deleted_at", TIME, ""), ("removed", "1", "0"), ("user_protected", "yes", "no")],
)
def test_a_row_that_is_marked_deleted_or_private_is_left_out(read_text, header, yes, no):
    export = f"id,time,text,{header}\n1,{TIME},{SAID},{yes}\n2,{TIME},Shop open,{no}\n"
    batch = read_text(export)
    assert (rows(batch, "id"), batch.tally["rejected"]) == ([("2",)], 1)
    assert len(read_text(export, columns={"deleted": "", "private": ""}).posts) == 2


def test_a_deleted_row_takes_its_earlier_copy_and_not_another_events_post(read_text):
    assert rows(read_text("id,time,deleted\n1,5,\n1,5,true\n2,6,\n"), "id") == [("2",)]
    assert rows(read_text("id,time,event,deleted\n1,5,fire,\n1,5,flood,true\n"), "event") == [("fire",)]


USES = ["replied_to", "quoted", "retweeted"]


@pytest.mark.parametrize(
    "columns",
    [
        {"referenced_id": [FIRST] * 3, "referenced_type": USES},
        {"referenced_tweets/0/id": [FIRST] * 3, "referenced_tweets/0/type": USES},
        {"original_tweet_id": [FIRST] * 3, "tweet_type": ["Reply", "Quote", "Retweet"]},
        {"referenced_tweets": [json.dumps([{"type": use, "id": FIRST}]) for use in USES]},
        {"referenced_tweets": [f"[<ReferencedTweet id={FIRST} type={use}>]" for use in USES]},
    ],
)
def test_a_reference_is_a_reply_a_quote_or_a_repost_by_its_type(read_text, columns):
    batch = read_text(pl.DataFrame({"created_at": [1, 2, 3], **columns}).write_csv())
    links = rows(batch, "parent_id", "quote_of", "repost_of")
    assert links == [(FIRST, None, None), (None, FIRST, None), (None, None, FIRST)]


def test_the_parent_of_a_retweet_is_what_it_reposts(read_text):
    batch = read_text(f"id,time,text,type,parent_id\n1,1,Really?,reply,{FIRST}\n2,2,The dam has burst,Retweet,{FIRST}")
    assert rows(batch, "parent_id", "repost_of") == [(FIRST, None), (None, FIRST)]


def test_a_chats_table_may_have_only_times(read_text):
    assert rows(read_text(f"channel,id,date\nnews,41,{TIME}\n"), "id") == [("news/41",)]
