"""Exports from other phones, languages and tools than the cases have. All the posts are fictional."""

import re

import pytest

from hearsay.errors import InputError
from hearsay.posts.table import iso

TIME, LATER = "2026-03-14T21:05:00Z", "2026-03-14T21:06:00Z"
SAID = "The dam has burst"


def rows(batch, *names):
    return batch.posts.with_columns(iso(batch.posts["time"])).select(names).rows()


@pytest.mark.parametrize(
    "start",
    [
        "2026. 3. 14. 오후 9:05 - ",
        "[26. 3. 14. 오후 9:05:00] ",
        "2026/3/14 晚上9:05 - ",
        "\u200f14\u200f/3\u200f/2026، 9:05 م - ",
        "١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م - ",
        "14.03.2026 ÖS 9:05 - ",
        "14.3.2026 klo 21.05 - ",
        "14.03.26, 9:05 abends - ",
        "2026-03-14, 21 h 05 - ",
        "[21:05, 14/03/2026] ",
        "21:05, 14/03/2026 - ",
        "14/3/69 21:05 น. - ",
        "14/3/26, 9:05 de la noche - ",
        "14/3/26, 9:05\u202fp.\xa0m. - ",
    ],
)
def test_whatsapps_clock_is_read_in_the_phones_language(read_text, start):
    batch = read_text(f'{start}Bo "Hat" Lee: {SAID}\n{start}Bo renamed the group to "Dam: news"\n')
    assert rows(batch, "time", "author", "text") == [(TIME, 'Bo "Hat" Lee', SAID)]


def test_an_unknown_word_beside_whatsapps_clock_is_not_guessed(read_text):
    with pytest.raises(InputError, match="is not a date"):
        read_text("14.03.26, 9:05 nachts - Bo: dam\n")


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("Se eliminó este mensaje.", None),
        ("no <Diese Nachricht wurde bearbeitet.>", "no"),
        ("look \u200eimage omitted", "look"),
        ("schau \u200eBild weggelassen", "schau"),
        ("ask @\u2068+1 (555) 010\u20110199\u2069 now", "ask @member now"),
        ("<3 to you all>", ...),
        ("Is this end-to-end encrypted. I heard not", ...),
        ("pasted\n[13/03/2026, 20:01:00] Cy: dam", ...),
        ("plan\n15/03/2026 at 10:00 - leave town", ...),
    ],
)
def test_whatsapps_own_words_go_and_a_members_stay(read_text, said, text):
    batch = read_text(f"14/03/2026, 21:05 - Ann: hello\n14/03/2026, 21:06 - Bo: {said}\n")
    assert batch.posts["text"].to_list()[1:] == ([said] if text is ... else [text] if text else [])


@pytest.mark.parametrize(
    "author", ["447700900123", "whatsapp:+447700900123", "Ann +44 7700 900123", "555.010.0123", "\u202a+1 555 0100123"]
)
def test_a_phone_number_is_no_author_however_it_is_wrapped(read_text, author):
    assert re.fullmatch("member [0-9a-f]{4}", read_text(f"time,from\n{TIME},{author}\n").posts["author"][0])


def test_comments_that_share_a_day_or_an_author_are_not_duplicates(read_text):
    table = "post_id,date,author,comment\np,2026-03-14,ann,dam gone\np,2026-03-14,bo,no\np,2026-03-15,ann,truly\n"
    assert sorted(read_text(table).posts["text"]) == ["dam gone", "no", "truly"]


def test_a_comment_does_not_take_its_posts_time_or_author(read_text):
    table = "post_id,post_created_at,post_author,post_text,id,date,commenter_name,body\n"
    table += f"p,{TIME},ann,{SAID},c1,2026-03-14 21:06,Bo,no\np,{TIME},ann,{SAID},c2,2026-03-14 21:06,Cy,yes\n"
    assert rows(read_text(table), "time", "author", "text") == [(LATER, "Bo", "no"), (LATER, "Cy", "yes")]


@pytest.mark.parametrize("wrap", [list, lambda comments: {"data": comments}])
def test_comments_inside_a_post_are_its_replies(read_json, wrap):
    inner = {"id": "d", "time": LATER, "text": "it has"}
    comments = [{"id": "c", "time": LATER, "text": "no", "replies": [inner]}, {"text": "when?"}]
    batch = read_json({"id": "p", "time": TIME, "text": SAID, "comments": wrap(comments)})
    assert rows(batch, "id", "parent_id") == [("p", None), ("c", "p"), ("d", "c")]
    assert batch.tally["rejected"] == 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("edited_at", "", "2026-03-14 22:00:00"),
        ("updated_at", TIME, LATER),
        ("Edit Date", "14/3/26 21:30", "15/3/26 9:00"),
    ],
)
def test_a_tables_correction_beats_the_longer_rumour(read_text, header, old, new, order):
    versions = [f"1,{TIME},{old},{SAID}\n", f"1,{TIME},{new},It holds\n"][::order]
    assert rows(read_text(f"id,date,{header},text\n" + "".join(versions)), "text") == [("It holds",)]


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
@pytest.mark.parametrize(
    ("header", "clock"), [("Date (GMT+2)", "23:05"), ("Time (CET)", "22:05"), ("Date (UTC-05:00)", "16:05")]
)
def test_a_header_may_name_the_zone(read_text, header, clock, zone):
    assert rows(read_text(f"{header},text\n2026-03-14 {clock},dam\n", timezone=zone), "time") == [(TIME,)]


@pytest.mark.parametrize(
    "table",
    [
        f"Name,Date,Hour,Message\nann,2026-03-14,21:05,{SAID}",
        f"published,title,snippet,extra_author_attributes.short_name\n{TIME},News,{SAID},ann",
        f"date,comment,caption,user\n{TIME},12,{SAID},ann",
    ],
)
def test_a_column_is_not_lost_to_a_poorer_one(read_text, table):
    assert rows(read_text(table), "time", "text", "author") == [(TIME, SAID, "ann")]


def test_addresses_are_not_taken_for_the_text_beside_sentences(read_text):
    with pytest.raises(InputError, match="--column text=review"):
        read_text(f"date,post,review\n{TIME},https://a.example/1,{SAID}\n")


def test_zero_and_an_authors_name_are_no_parents(read_text):
    table = f"id,date,user,reply_to,text\n1,{TIME},ann,0,a\n2,{TIME},bo,ann,b\n3,{TIME},cy,1,c\n"
    assert read_text(table).posts["parent_id"].to_list() == [None, None, "1"]


@pytest.mark.parametrize("visibility", ["limited", "list", "mutuals_only", "followers", "specified"])
def test_other_servers_private_posts_are_left_out(read_json, read_text, visibility):
    kinds = {"1": "unlisted", "2": visibility}
    statuses = [
        {"id": n, "created_at": TIME, "content": "a", "account": {"acct": "a"}, "visibility": v}
        for n, v in kinds.items()
    ]
    table = "id,created_at,content,visibility\n" + "".join(f"{n},{TIME},a,{v}\n" for n, v in kinds.items())
    assert rows(read_json(*statuses), "id") == rows(read_text(table), "id") == [("1",)]


def test_a_telegram_topic_is_no_parent_and_another_chat_may_hold_one(read_json):
    messages = [
        {"type": "service", "action": "topic_created"},
        {"text": "", "poll": {"question": "Has it burst?"}, "reply_to_message_id": 1},
        {"text": "no", "reply_to_message_id": 2},
        {"text": "see", "reply_to_message_id": 2, "reply_to_peer_id": "channel77"},
    ]
    timed = [{"id": n, "type": "message", "date": TIME, **message} for n, message in enumerate(messages, 1)]
    batch = read_json({"type": "public_supergroup", "id": 5, "messages": timed})
    assert rows(batch, "text", "parent_id") == [("Has it burst?", None), ("no", "5/2"), ("see", "77/2")]
    headers = [{"reply_to_msg_id": 1}, {"reply_to_msg_id": 2, "reply_to_top_id": 1}]
    common = {"date": TIME, "peer_id": {"channel_id": 5}, "message": "a"}
    batch = read_json(*({"id": n, "reply_to": {"forum_topic": True, **h}, **common} for n, h in enumerate(headers, 2)))
    assert rows(batch, "parent_id") == [(None,), ("5/2",)]
