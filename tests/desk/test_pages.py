"""Search, alerts, the report and who may use the desk, as requests see them."""

import csv
import io
import json
import re
import threading
from dataclasses import replace
from html import unescape
from http.server import BaseHTTPRequestHandler, HTTPServer

import polars as pl
import pytest
from markdown_it import MarkdownIt

from hearsay.desk import webhooks
from hearsay.desk.running import Desk
from hearsay.errors import HearsayError, InputError
from hearsay.sources import read_objects
from hearsay.sources.collectors import Collection

MARKUP = '=cmd() <img src=x onerror="alert(1)"> <!channel> [here](//evil.example) *b* & {{ 7 * 7 }}'


def alerts(shift):
    return shift.ask("SELECT id || ': ' || reason FROM alerts JOIN stories ON stories.number = story")


def test_search_reads_words_in_any_script_and_the_log(shift):
    shift.tell(
        a="Flooding near the Café Ullen", b="東京で大きな地震があった", c="Ullen is calm, no flood", d="बांध टूट गया"
    )
    shift.patch("c", note="Rang the harbourmaster")

    def found(words):
        page = shift.client.get("/search", params={"q": words})
        return ["".join(re.findall("<mark>(.*?)</mark>", post)) for post in page.text.split('class="post"')[1:]]

    assert found("FLOOD cafe") == ["FloodingCafé"]
    assert found('"no flood", 地震') == ["no flood", "地震"]
    assert found("टूट") == ["टूट"]
    assert found('NEAR( "') == ["near"]
    assert "Rang the harbourmaster" in shift.client.get("/search?q=harbourmaster").text
    assert shift.client.get("/search?q=*").status_code == 422


def test_a_search_goes_on_in_pages_that_leave_no_post_out(shift):
    shift.tell(**{f"n{number}": f"News{number} of the flood" for number in range(25)})
    first = shift.client.get("/search?q=flood").text
    second = shift.client.get(unescape(re.search('href="([^"]*)">Earlier posts', first)[1])).text
    assert (first.count("<mark>"), second.count("<mark>"), "Earlier posts" in second) == (20, 5, False)


def test_a_story_alerts_once_when_it_is_watched_doubted_or_spreading(shift):
    shift.form("/watch", q="sewage, burst main").raise_for_status()
    shift.tell(a="Water has sewage in it", b="Dam has burst", c="Bridge closed", d="Lunch was good")
    for turn in range(2):
        doubts = [shift.post(f"b{turn}{n}", text, parent_id="b") for n, text in enumerate(["fake", "so fake", "Eh?"])]
        reposts = [shift.post(f"{story}{turn}{n}", None, repost_of=story) for story in "ac" for n in range(9)]
        shift.send(*doubts, *reposts, shift.post(f"s{turn}", "Water: more sewage"))
    assert sorted(alerts(shift)) == [
        "a: Watched words: “sewage, burst main”",
        "b: Doubted: 3 posts deny or question it",
        "c: Spreading fast: 10 posts in an hour",
    ]


def test_a_hoax_that_grows_out_of_news_that_has_had_its_alert_gets_its_own(shift):
    def spread(name, text):
        shift.send(shift.post(name, text), *(shift.post(f"{name}{n}", None, repost_of=name) for n in range(4)))

    with shift.store.writing() as db:
        db.remember("behind", 600)
    spread("a", "Child hurt on Mill Lane, police say")
    with shift.store.writing() as db:
        db.remember("behind", 0)
    shift.seconds = iter(range(900, 999))
    spread("b", "Child was badly hurt down on Mill Lane this morning")
    spread("c", "Child hurt on Mill Lane was the daughter of mayor Ada Quill")
    assert shift.threads() == {"a": ["a", "b"], "c": ["c"]}
    assert [alert[:17] for alert in alerts(shift)] == ["a: Spreading fast", "c: Spreading fast"]
    shift.undo("split")
    shift.send(shift.post("again", None, repost_of="c"))
    assert shift.threads() == {"a": ["a", "b", "c"]}


def test_an_alert_quotes_the_watched_post_and_goes_with_it_in_a_split(shift):
    shift.tell(a="Water is high", b="Water is very high")
    shift.form("/watch", q="sewage")
    shift.tell(c="Water is full of sewage")
    shift.patch("a", claim="The river is high")
    assert "Water is full of sewage" in shift.client.get("/stories?list=alerts").text
    shift.form("/split", id="a", thread=["c"])
    assert alerts(shift) == ["c: Watched words: “sewage”"]


def test_a_story_alerts_by_its_priority_beside_the_others_whatever_the_models_scale(shift):
    shift.desk.champion.predictor.rumour = pl.when(pl.col("text").str.contains("Lunch")).then(0.001).otherwise(0.01)
    shift.tell(a="Dam has burst", b="Lunch was good", **{f"n{number}": f"News{number} of note" for number in range(5)})
    shift.send(*(shift.post(f"{story}{n}", None, repost_of=story) for story in "ab" for n in range(9)))
    assert alerts(shift) == ["a: Spreading fast: 10 posts in an hour"]


@pytest.fixture
def channel(monkeypatch):
    """A local webhook, which gives the answers in `statuses` first."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses = [], []
        for name in "SLACK", "TEAMS":
            monkeypatch.setenv(f"HEARSAY_{name}_WEBHOOK", f"http://127.0.0.1:{server.server_port}/{name}-hush")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_a_webhook_gets_each_alert_once_as_text_even_after_a_refusal(shift, channel):
    slack, teams = webhooks.from_environment()

    def deliver(webhook):
        webhook.deliver(shift.store, lambda event, story: f"http://desk.example/{story}")

    deliver(slack), deliver(teams)
    shift.form("/watch", q="cmd")
    shift.tell(a=MARKUP)
    channel.statuses.append(429)
    with pytest.raises(HearsayError, match="answered 429") as refused:
        deliver(slack)
    shift.restart()
    for webhook in slack, teams, slack, teams:
        deliver(webhook)

    (_, again), (_, to_slack), (path, to_teams) = channel.received
    assert (again, path) == (to_slack, "/TEAMS-hush")
    assert "<" not in to_slack["text"]
    assert to_slack["blocks"][0]["text"]["type"] == "plain_text"
    assert MARKUP in unescape(to_slack["blocks"][0]["text"]["text"])
    [run] = to_teams["attachments"][0]["content"]["body"][0]["inlines"]
    assert (run["type"], MARKUP in run["text"]) == ("TextRun", True)
    assert "hush" not in str(refused.value)
    assert b"hush" not in shift.on_disk()


def test_the_report_says_what_is_open_settled_and_still_spreading(shift):
    shift.tell(
        a="Dam has burst", b="Bridge is closed", c="Sharks seen in town", d="Sharks? That is fake", e="Lunch was good"
    )
    with shift.store.writing() as db:
        db.remember("behind", 600)
    shift.patch("a", status="false", note="The engineer walked it", by="Ana")
    shift.patch("b", status="checking", owner="Ben")
    with shift.store.writing() as db:
        db.remember("behind", 0)
    shift.seconds = iter(range(900, 999))
    shift.send(shift.post("f", "Dam has burst!"), shift.post("g", "This is fake", parent_id="a"))
    shift.form("/assess", text="The river is falling.")

    opening, happened, open_rumours, settled, spreading, _ = shift.client.get("/report.md").text.split("\n## ")
    assert "From 7 posts" in opening and "The river is falling." in opening
    assert re.findall("“(\\w+).*\\. (.*)\\.", open_rumours) == [
        ("Bridge", "Being checked (Ben)"),
        ("Sharks", "Not checked yet"),
    ]
    assert re.search(r"\*\*False:\*\* “Dam has burst” Decided by Ana at .*: The engineer walked it", settled)
    assert "“Dam has burst” (False)" in happened
    assert "Posted 1 time since it was refuted" in spreading
    assert "Dam" not in shift.client.get("/report.md?from=2020-01-01T00:00&to=2020-01-02T00:00").text
    assert shift.client.get("/report?from=yesterday").status_code == 422


def test_posts_and_names_stay_text_in_every_page_and_export(shift):
    shift.send(shift.post(MARKUP, MARKUP, author=MARKUP, url="javascript:alert(1)", event=MARKUP))
    shift.client.post("/sign-in", data={"name": MARKUP})
    story = {"id": MARKUP, "event": MARKUP}
    shift.form("/decide", **story, status="unverified", owner=MARKUP, note=MARKUP).raise_for_status()
    shift.form("/assess", text=MARKUP)
    for path in "/", "/stories", "/story", "/thread", "/search", "/log", "/report":
        page = shift.client.get(path, params={**story, "q": "onerror"}).raise_for_status().text
        assert "&lt;img" in page and "<img" not in page and "javascript:" not in page, path

    rendered = MarkdownIt().render(shift.client.get("/report.md").text)
    assert set(re.findall(r"<(\w+)", rendered)) == {"h1", "h2", "p", "ul", "li"}
    assert f"“{MARKUP}”" in unescape(rendered)
    [row] = csv.DictReader(io.StringIO(shift.client.get("/decisions.csv").content.decode("utf-8-sig")))
    assert [row[name] for name in ("headline", "owner", "decided_by", "status")] == [*[f"'{MARKUP}"] * 3, "unverified"]
    assert '"=' not in shift.client.get("/log.csv").text


def test_other_sites_and_other_names_for_loopback_are_refused(shift):
    shift.tell(a="Dam has burst")
    foreign = {"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert shift.client.post("/decide", data={"id": "a", "status": "true"}, headers=foreign).status_code == 403
    assert shift.client.get("/api/stories", headers={"Host": "other.example"}).status_code == 403
    assert shift.client.post("/api/posts", content='{"posts": []}').status_code == 415
    assert shift.stories()["a"]["status"] == "new"
    away = shift.client.post("/sign-in", data={"name": "Ana", "back": "//other.example"}, follow_redirects=False)
    assert away.headers["location"] == "/"


def test_with_a_token_people_sign_in_and_programs_send_it(open_shift):
    shift = open_shift(token="sesame")
    client = shift.client
    assert (client.get("/readyz").status_code, client.get("/api/stories").status_code) == (200, 401)
    for path in "/api/stories", "/decisions.csv":
        assert client.get(path, headers={"Authorization": "Bearer guess"}).status_code == 401
        assert client.get(path, headers={"Authorization": "Bearer sesame"}).raise_for_status().url.path == path
    for path in "/", "/report.md", "/decisions.csv":
        assert client.get(path).url.path == "/sign-in"
    assert client.post("/watch", data={"q": "dam"}).url.path == "/sign-in"
    assert client.post("/sign-in", data={"name": "Ana", "token": "guess"}).status_code == 401
    assert client.post("/sign-in", data={"name": " ", "token": "sesame"}).status_code == 422
    assert client.post("/sign-in", data={"name": "Ana", "token": "sesame", "back": "/log"}).url.path == "/log"
    client.post("/watch", data={"q": "dam"})
    assert shift.ask("SELECT who FROM log") == ["Ana"]

    shift.token = "changed"
    shift.restart()
    shift.client.cookies = client.cookies
    assert shift.client.get("/").url.path == "/sign-in"


def test_now_shows_each_person_what_is_new_since_their_last_visit(shift):
    def new(name):
        page = shift.client.post("/sign-in", data={"name": name}).text
        shift.client.post("/sign-out")
        return sorted(re.findall(r">(\w+) news<", page.partition('id="new"')[2].partition('id="in-hand"')[0]))

    shift.tell(a="Dam news")
    assert new("Ana") == ["Dam"]
    shift.tell(b="Bridge news")
    assert (new("Ben"), new("Ana"), new("Ana")) == (["Bridge", "Dam"], ["Bridge"], [])
    shift.patch("a", status="unverified")
    assert new("Cat") == ["Bridge"]


def test_a_replay_is_kept_out_of_a_store_that_has_other_posts(shift, tmp_path):
    shift.collect(shift.post("a", "Dam has burst"))
    (tmp_path / "old.jsonl").touch()
    replay = Collection([f"replay:{tmp_path / 'old.jsonl'}"])
    with pytest.raises(InputError, match="A replay needs a store to itself"):
        Desk(shift.store, shift.folder, shift.params, shift.desk.champion, None, replay, print)


def test_a_fast_replay_waits_for_its_stories_so_that_no_alert_is_missed(shift):
    burst = [shift.post(f"a{n}", "Dam has burst", time=f"2020-03-02T06:0{n}:00Z") for n in range(6)]
    batch = read_objects([*burst, shift.post("b", "Lunch was good", time="2020-03-02T12:00:00Z")])
    batches = iter([("replay:old.jsonl", replace(batch, cursor=7))])
    shift.desk.collection.take = lambda seconds: next(batches, None)
    shift.desk.take(), shift.desk.take()
    assert shift.ask("SELECT posts || ' ' || cursor FROM sources") == ["6 6"]
    shift.work()
    shift.desk.take()
    assert shift.ask("SELECT posts || ' ' || cursor FROM sources") == ["7 7"]
    assert alerts(shift) == ["a0: Spreading fast: 6 posts in an hour"]
    assert "Replay: <time>2 Mar 2020, 12:0" in shift.client.get("/").text
