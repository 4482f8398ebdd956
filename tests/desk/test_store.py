"""What the store keeps, and what it lets go."""

import random
import re
import signal
import time
from contextlib import closing

import apsw
import httpx
import pytest

from benchmarks.servers import serving
from benchmarks.timing import HEARSAY
from hearsay.desk.store import database, posts, schema, stories
from hearsay.desk.store.database import FILE, Store, back_up, reading
from hearsay.errors import HearsayError, InputError

SECRET = "Dam keeper Quillfeather lives at Zanzibar Cottage"


def test_a_killed_desk_has_all_that_it_acknowledged_and_reads_no_line_twice(tmp_path):
    def line(number):
        return f'{{"id": "f{number}", "time": "2026-03-02T06:00:0{number}Z", "text": "The dam has burst"}}\n'

    def reach(server, wanted):
        deadline = time.monotonic() + 120
        while True:
            found = httpx.get(f"{server.url}/api/stories", trust_env=False, timeout=60).json()["stories"]
            if sum(story["reach"] for story in found) >= wanted or time.monotonic() > deadline:
                return found
            time.sleep(0.2)

    file, command = tmp_path / "posts.jsonl", [*HEARSAY, "desk", "posts.jsonl"]
    file.write_text(line(1))
    with serving(command, tmp_path) as server, httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        reach(server, 1)
        with pytest.raises(InputError, match="Another desk is using"):
            Store(tmp_path / FILE)
        client.patch("/api/stories/f1", json={"status": "checking"}).raise_for_status()
        back_up(tmp_path / FILE, tmp_path / "copy.sqlite")
        tip = {"id": "tip", "time": "2026-03-02T06:01:00Z", "text": "Schools are closed"}
        client.post("/api/posts", json={"posts": [tip]}).raise_for_status()
        server.process.send_signal(signal.SIGKILL)
    with file.open("a") as growing:
        growing.write(line(2))
    with serving(command, tmp_path) as server:
        found = reach(server, 3)
    assert sorted(thread for story in found for thread in story["threads"]) == ["f1", "f2", "tip"]
    assert next(story["status"] for story in found if story["id"] == "f1") == "checking"
    assert (server.process.returncode, "Traceback" in server.log.read_text()) == (0, False)
    with closing(Store(tmp_path / "copy.sqlite")) as copy, copy.reading() as db:
        assert db.column("SELECT status FROM stories") == ["checking"]


def test_a_full_disk_is_named_and_loses_nothing(shift):
    shift.tell(a="Dam has burst")
    with shift.store.writing() as db:
        db.pragma("max_page_count", db.pragma("page_count"))
    long = [shift.post(f"p{number}", "Bridge " + "closed " * 300) for number in range(20)]
    refused = shift.client.post("/api/posts", json={"posts": long})
    assert (refused.status_code, "the disk is full" in refused.json()["error"]) == (507, True)
    assert "x" * 9000 in shift.form("/decide", id="a", note="x" * 9000).text  # shown again, to be copied
    with shift.store.writing() as db:
        db.pragma("max_page_count", 10**6)
    shift.send(*long)
    assert {name: story["reach"] for name, story in shift.stories().items()} == {"a": 1, "p0": 20}


def test_a_deleted_post_leaves_the_disk_with_its_reposts_and_the_decision_stays(shift):
    shift.send(
        shift.post("a", SECRET, author="wren"),
        shift.post("linked", f"RT @wren: {SECRET}", repost_of="a"),
        shift.post("bare", f"RT @wren: {SECRET}"),
        shift.post("b", "Dam story is fake"),
    )
    shift.patch("a", status="false")
    shift.tell(echo="Keeper of the dam lives at a cottage")
    assert b"quillfeath" in shift.on_disk()  # as the index has it

    shift.delete("a", work=False)
    assert b"uillfeath" not in shift.on_disk()
    shift.send(shift.post("a", SECRET), shift.post("late", f"RT @wren: {SECRET}", repost_of="a"))
    assert b"uillfeath" not in shift.on_disk()
    story = shift.stories()["a"]
    assert (story["status"], story["headline"], story["reach"]) == ("false", "Dam story is fake", 1)


def test_a_post_that_is_deleted_during_its_round_is_not_written_back(shift):
    shift.tell(c="Bridge closed")
    shift.send(shift.post("a", SECRET), shift.post("b", "Dam is fine?"), work=False)
    done = shift.desk._updater.prepare()
    shift.delete("a", work=False)
    shift.desk._updater.commit(done)
    assert b"uillfeath" not in shift.on_disk()
    shift.work()
    assert sorted(story["headline"] for story in shift.stories().values()) == ["Bridge closed", "Dam is fine?"]


def test_no_trace_is_left_among_many_posts_that_come_and_go(shift):
    """SQLite moves rows between pages as they change, and none of those copies may stay behind."""
    churn(shift, turns=8, each=200)


def churn(shift, turns, each):
    chance, standing = random.Random(0), {}
    for turn in range(turns):
        new = {str(n): f"q{n:06}zq" + " river" * chance.randrange(30) for n in range(turn * each, (turn + 1) * each)}
        shift.send(*(shift.post(name, text) for name, text in new.items()), work=False)
        standing |= new
        with shift.store.writing() as db:
            number = stories.numbers(db, "", standing)
            stories.place(db, "", [(name, name, number[name]) for name in new])
            unread = {"priority": 0, "verdict": "undecided", "evidence": []}
            told = {
                number[n]: {"headline": standing[n], "reason": "x" * chance.randrange(400), **unread} for n in standing
            }
            stories.set_descriptions(db, told, "model", told)
        gone = chance.sample(sorted(standing), each * 2 // 3)
        shift.delete(*gone, work=False)
        standing = {name: text for name, text in standing.items() if name not in gone}
        found = {str(int(name)) for name in re.findall(rb"q(\d{6})zq", shift.on_disk())}
        assert found == standing.keys(), len(found) - len(standing)


def test_a_deleted_account_takes_its_posts_with_it(shift):
    def commit(key, text):
        record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": shift.start.isoformat()}
        change = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": key, "record": record}
        return {"did": "did:plc:wren", "time_us": 1_772_431_200_000_000, "kind": "commit", "commit": change}

    shift.collect(commit("1", SECRET), shift.post("b", "Bridge closed"))
    closed = {"active": False, "did": "did:plc:wren", "status": "deleted"}
    shift.collect({"did": "did:plc:wren", "time_us": 1_772_431_300_000_000, "kind": "account", "account": closed})
    shift.collect(commit("2", SECRET))
    assert list(shift.stories()) == ["b"]
    assert b"uillfeath" not in shift.on_disk()


def test_retention_forgets_old_posts_and_keeps_decisions_with_their_claims(open_shift):
    shift = open_shift({"desk.retention": "1d"})
    shift.tell(a="Bridge is closed", b="Bridge shut, says Marlowe?", c=SECRET)
    shift.patch("a", status="unverified", note="Rang the council")
    with shift.store.writing() as db:
        db.remember("behind", -2 * 86_400)
    shift.tell(d="Schools are open")
    shift.desk.tidy()
    shift.work()
    assert shift.ask("SELECT id FROM posts ORDER BY id") == ["a", "d"]
    assert (shift.stories()["a"]["headline"], shift.stories()["a"]["note"]) == ("Bridge is closed", "Rang the council")
    assert b"uillfeath" not in shift.on_disk()
    assert b"arlow" not in shift.on_disk()


def test_a_store_is_migrated_in_order_and_a_later_or_foreign_one_is_left_alone(tmp_path, monkeypatch):
    path = tmp_path / FILE
    with closing(Store(path)) as store, store.writing() as db:
        db.remember("kept", 1)
    with monkeypatch.context() as later:
        later.setattr(database, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: db.execute("CREATE TABLE more (x)")])
        Store(path).close()
        with reading(path) as db:
            assert (db.recall("kept"), db.column("SELECT x FROM more"), posts.cursors(db)) == (1, [], {})
    with pytest.raises(InputError, match="Upgrade hearsay"):
        Store(path)

    with closing(apsw.Connection(str(tmp_path / "other"))) as other:
        other.execute("CREATE TABLE posts (x)")
    (tmp_path / "text").write_text("Not a database, but long enough to have a header. " * 9)
    for name, cause in {"other": "another program's", "text": "is damaged"}.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(HearsayError, match=cause):
            Store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(InputError, match="already there"):
        back_up(path, tmp_path / "text")
