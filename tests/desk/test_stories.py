"""Stories, and the decisions that stay with them."""

from datetime import timedelta

import msgspec
import pytest

from hearsay.desk import labels
from hearsay.errors import HearsayError

DAM = "Dam at Highfell has burst and the valley is flooding"
BRIDGE = "Bridge on Mill Lane is closed to all traffic"


def test_posts_become_stories_with_a_status_an_owner_and_a_note(shift):
    shift.tell(a=DAM, b="Dam gone, they say", c=BRIDGE)
    shift.send(shift.post("d", "Is it?", parent_id="a"), shift.post("e", None, repost_of="a"))
    story = shift.stories()["a"]
    assert (story["threads"], story["reach"], story["questions"]) == (["a", "b"], 4, 1)
    assert (story["status"], story["owner"], story["note"]) == ("new", None, None)
    assert story["model"] == shift.desk.champion.manifest.title

    decided = shift.patch("a", status="false", owner="Ana", note="The engineers say no", by="Ben")
    assert (decided["verdict"], decided["basis"], decided["reason"]) == ("likely_false", "desk", "Marked false by Ben.")
    assert shift.patch("a", owner=None)["note"] == "The engineers say no"
    first = shift.client.get("/api/stories?limit=1").json()
    second = shift.client.get(first["next"]).json()
    assert {first["stories"][0]["id"], second["stories"][0]["id"], second["next"]} == {"a", "c", None}

    for path, body, status in [("a", {"status": "maybe"}, 422), ("a", {"colour": 1}, 422), ("z", {"note": ""}, 404)]:
        assert shift.client.patch(f"/api/stories/{path}", json=body).status_code == status


def test_events_may_share_ids_and_an_id_may_be_an_address(shift):
    shift.send(shift.post("1", DAM, event="flood"), shift.post("1", BRIDGE, event="fire"), shift.post("at://x/y", DAM))
    assert "Several events" in shift.client.patch("/api/stories/1", json={"note": "x"}).json()["error"]
    assert shift.patch("1?event=fire", status="checking")["headline"] == BRIDGE
    assert shift.patch("at%3A%2F%2Fx%2Fy", status="ignored")["event"] is None
    assert shift.ask("SELECT status FROM stories ORDER BY event") == ["ignored", "checking", "new"]


def test_a_decision_and_its_headline_stay_through_growth_forgetting_and_a_restart(open_shift):
    shift = open_shift({"live.history": 10})
    shift.tell(a=DAM, c=BRIDGE)
    shift.patch("a", status="unverified")
    shift.tell(**{f"n{number}": f"Noise{number} about the weather" for number in range(30)})
    shift.send(shift.post("b", "Dam burst, everyone"), *(shift.post(f"r{n}", None, repost_of="b") for n in range(3)))
    shift.restart()
    shift.send(shift.post("late", "That is fake", parent_id="c"), shift.post("d", "Dam again"))
    stories = shift.stories()
    assert (stories["a"]["status"], stories["a"]["headline"]) == ("unverified", DAM)
    assert (stories["a"]["threads"], stories["a"]["reach"]) == (["a", "b", "d"], 6)
    assert (stories["c"]["reach"], stories["c"]["denials"]) == (2, 1)


def test_a_merge_brings_the_decision_and_the_id_along_and_can_be_undone(shift):
    shift.tell(a=DAM, c=BRIDGE)
    shift.patch("c", status="unverified", note="Rang the council", by="Ana")
    shift.patch("a", owner="Ben")
    shift.form("/merge", id="a", other="c").raise_for_status()
    shift.tell(d="Bridge shut, I hear")
    merged = shift.client.get("/api/stories/c").json()
    assert (merged["id"], merged["threads"], merged["merged"]) == ("a", ["a", "c", "d"], ["c"])
    assert (merged["status"], merged["decided_by"], merged["owner"]) == ("unverified", "Ana", "Ben")
    assert "Rang the council" in shift.client.get("/story?id=a").text

    shift.undo("merge")
    shift.work()
    stories = shift.stories()
    assert (stories["a"]["status"], stories["a"]["note"], stories["a"]["headline"]) == ("new", None, DAM)
    assert (stories["c"]["status"], stories["c"]["threads"]) == ("unverified", ["c"])


def test_stories_that_were_settled_differently_are_not_merged(shift):
    shift.tell(a=DAM, c=BRIDGE)
    shift.patch("a", status="false")
    shift.patch("c", status="true")
    assert "settled in different ways" in shift.form("/merge", id="a", other="c").text
    assert shift.threads() == {"a": ["a"], "c": ["c"]}


def test_a_split_holds_against_the_model_until_it_is_undone(shift):
    shift.tell(a=DAM, b="Dam tours are cancelled", c="Dam has burst!")
    shift.form("/split", id="a", thread=["b"]).raise_for_status()
    shift.restart()
    shift.tell(d="Dam has burst at Highfell, the valley is flooding")
    assert shift.threads() == {"a": ["a", "c", "d"], "b": ["b"]}
    assert shift.stories()["b"]["headline"] == "Dam tours are cancelled"
    assert "split off 1 thread" in shift.client.get("/story?id=b").text
    assert shift.client.get("/story?id=a&words=high").text.count('type="checkbox"') == 0
    assert shift.client.get("/story?id=a&words=highfell").text.count('type="checkbox"') == 2
    shift.undo("split")
    assert shift.threads() == {"a": ["a", "b", "c", "d"]}


def test_what_a_person_does_during_a_round_wins_over_it(shift):
    shift.tell(a=DAM, b="Dam tours are cancelled", c=BRIDGE)
    shift.send(shift.post("d", "Sad", parent_id="b"), shift.post("e", "Bridge shut"), work=False)
    updater = shift.desk._updater
    done = updater.prepare()
    shift.form("/split", id="a", thread=["b"])
    shift.form("/merge", id="a", other="c")
    updater.commit(done)
    shift.work()
    assert shift.threads() == {"a": ["a", "c", "e"], "b": ["b"]}
    assert shift.stories()["b"]["reach"] == 2


def test_a_decision_on_a_reply_follows_it_to_the_post_that_it_answers(shift):
    shift.send(shift.post("reply", "Bridge is down too", parent_id="first"), shift.post("a", DAM))
    shift.patch("reply", status="checking")
    shift.send(shift.post("first", "Dam news", parent_id="a"))
    assert {name: (story["status"], story["reach"]) for name, story in shift.stories().items()} == {
        "a": ("checking", 3)
    }


def test_two_people_editing_at_once_lose_nothing(shift):
    shift.tell(a=DAM)
    ben = shift.browser()
    ben.post("/sign-in", data={"name": "Ben"})
    shift.patch("a", status="unverified", owner="Ana", note="No answer yet", by="Ana")
    opened_before = {"id": "a", "seen": 0, "owner": "", "was_owner": ""}
    told = ben.post("/decide", data={**opened_before, "status": "ignored", "note": "Looks like noise"}).text
    assert "Someone was quicker" in told
    story = shift.stories()["a"]
    assert (story["status"], story["owner"], story["note"]) == ("unverified", "Ana", "Looks like noise")
    assert shift.ask("SELECT value FROM log WHERE action = 'note'") == ["No answer yet", "Looks like noise"]
    shift.undo("note")
    shift.undo("status")
    assert (shift.stories()["a"]["note"], shift.stories()["a"]["status"]) == ("No answer yet", "new")


def test_a_decision_marks_the_claim_when_it_comes_again_and_a_wrong_match_stays_rejected(shift):
    shift.tell(a="Wow, look at this", c=BRIDGE)
    shift.patch("a", status="false", claim="The Highfell dam has burst", by="Ana")
    shift.tell(b="Highfell dam has burst")
    again = shift.stories()["b"]
    assert (again["verdict"], again["basis"], again["checks"][0]["publisher"]) == ("likely_false", "desk", "Ana")
    assert (shift.stories()["a"]["checks"], shift.stories()["c"]["verdict"]) == ([], "undecided")

    shift.form("/reject", id="b", check=again["checks"][0]["id"]).raise_for_status()
    assert (shift.stories()["b"]["checks"], shift.stories()["b"]["verdict"]) == ([], "undecided")
    shift.restart()
    shift.tell(d="Highfell dam has burst, run")
    assert shift.stories()["b"]["checks"] == []


def test_a_typed_statement_settles_the_stories_that_are_there_until_it_is_removed(shift):
    shift.tell(a="Highfell dam has burst", c=BRIDGE)
    shift.form("/statements", text="The Highfell dam has not burst.", publisher="Ullen Water").raise_for_status()
    shift.work()
    assert {name: story["basis"] for name, story in shift.stories().items()} == {"a": "statement", "c": None}
    shift.undo("statement")
    shift.work()
    assert shift.stories()["a"]["verdict"] == "undecided"


def test_a_trusted_account_counts_when_collected_and_never_through_the_tip_line(open_shift):
    shift = open_shift(trusted=["police"])
    denial = "The Highfell dam has not burst."
    shift.send(shift.post("a", "Highfell dam has burst"), shift.post("forged", denial, author="police"))
    assert shift.stories()["a"]["verdict"] == "undecided"

    for page in "/story?id=forged", "/thread?id=forged", "/search?q=police":
        assert "police (unconfirmed)" in shift.client.get(page).text

    real = shift.post("real", f"Update: {denial}", author="police")
    shift.collect(real)
    assert [check["id"] for check in shift.stories()["a"]["checks"]] == ["real"]
    shift.send({**real, "text": "Update: it has burst", "updated": (shift.start + timedelta(hours=1)).isoformat()})
    assert shift.ask("SELECT text FROM posts WHERE id = 'real'") == [real["text"]]
    shift.delete("real", "forged", work=False)
    assert b"has not burst" not in shift.on_disk()
    shift.work()
    assert shift.stories()["a"]["verdict"] == "undecided"


def test_stories_go_on_while_evidence_cannot_be_matched(shift, monkeypatch):
    def offline(*_, **__):
        raise HearsayError("The model could not be downloaded.")

    monkeypatch.setattr("hearsay.evidence.checker.Checker.apply", offline)
    shift.tell(a=DAM)
    assert shift.stories()["a"]["headline"] == DAM
    assert "could not be downloaded" in shift.client.get("/").text


def test_an_edit_replaces_the_words_whichever_comes_first(shift):
    first = shift.post("a", "Dam: 40 missing", updated=shift.start.isoformat())
    edit = {**first, "text": "Dam: 4 missing", "updated": (shift.start + timedelta(minutes=1)).isoformat()}
    for version in first, edit, first:
        shift.send(version)
    assert (shift.stories()["a"]["headline"], shift.stories()["a"]["reach"]) == ("Dam: 4 missing", 1)
    assert "<mark>" not in shift.client.get("/search?q=40").text


def test_a_new_champion_scores_the_stories_and_each_score_names_its_model(shift, monkeypatch):
    shift.tell(a=DAM)
    old, before = shift.desk.champion, shift.stories()["a"]["priority"]
    new = old._replace(manifest=msgspec.structs.replace(old.manifest, version="2"), predictor=type(old.predictor)(0.1))
    monkeypatch.setattr("hearsay.desk.running.find_champion", lambda folder: (None, new.manifest))
    monkeypatch.setattr("hearsay.desk.running.load_champion", lambda folder, params: new)
    shift.desk._next_look = 0
    shift.work()
    shift.patch("a", status="unverified")
    assert shift.stories()["a"]["model"] == new.manifest.title
    scores = labels.scores(shift.store.path)
    assert scores["model"].to_list() == [old.manifest.title, new.manifest.title]
    assert scores["priority"][1] < scores["priority"][0] == pytest.approx(before)
    assert (scores["decided"] > scores["time"]).all()


def test_a_damaged_champion_is_named_and_the_old_one_goes_on(shift):
    (shift.folder.models).mkdir()
    (shift.folder.models / "manifest.json").write_text('{"hearsay": 1, "na')
    shift.tell(a=DAM)
    assert "manifest.json is damaged" in shift.client.get("/").text
    assert shift.stories()["a"]["model"] == shift.desk.champion.manifest.title


def test_decisions_are_labels_on_the_first_posts_of_their_threads(shift):
    shift.tell(a=DAM, b="Dam gone", c=BRIDGE, d="Lunch was good")
    shift.send(shift.post("e", "Oh", parent_id="a"), shift.post("f", "RT @x: Sharks in town", repost_of="absent"))
    for story, status in {"a": "unverified", "c": "not_rumour", "d": "ignored", "absent": "unverified"}.items():
        shift.patch(story, status=status)
    labelled = labels.labelled_posts(shift.store.path)
    assert {name: tuple(rest) for name, *rest in labelled.select("id", "rumour", "veracity").iter_rows()} == {
        **dict.fromkeys(["a", "b", "absent"], (True, "unverified")),
        **dict.fromkeys(["d", "e", "f"], (None, None)),
        "c": (False, None),
    }


def test_posts_with_scattered_dates_do_not_hold_up_the_stories(shift, monkeypatch):
    monkeypatch.setattr("hearsay.live.state.MOST_OPEN_WINDOWS", 2)
    shift.send(*(shift.post(str(year), DAM, time=f"{year}-01-01T00:00:00Z") for year in (2009, 2090, 2091, 2092)))
    assert shift.stories()["2009"]["reach"] == 4
    for path in "/", "/story?id=2009", "/report":
        shift.client.get(path).raise_for_status()


def test_a_post_that_breaks_the_model_is_passed_over(shift):
    verifier = shift.desk.champion.predictor
    predict = verifier.predict
    verifier.predict = lambda grouped, *rest: 1 / 0 if "bad" in grouped["id"] else predict(grouped, *rest)
    shift.send(shift.post("a", DAM), shift.post("bad", "Odd"), shift.post("c", BRIDGE), work=False)
    for _ in range(3):
        with pytest.raises(ZeroDivisionError):
            shift.work()
        if shift.said:
            break
    shift.work()
    assert shift.threads() == {"a": ["a"], "c": ["c"]}


def test_a_decision_does_not_mark_stories_that_share_only_the_event_with_it(shift):
    news = [
        "un forte terremoto ha colpito l'Italia il 20 maggio",
        "ultime notizie sul terremoto in Italia",
        "il terremoto in Italia ha fatto crollare molte case",
    ]
    shift.tell(a="Un indovino aveva predetto il terremoto in Italia del 20 maggio")
    shift.tell(**{f"n{number}": f"N{number}: {text}" for number, text in enumerate(15 * news)})
    shift.patch("a", status="false")
    shift.tell(b="Dicono che un indovino aveva predetto il terremoto del 20 maggio in Italia")
    assert {name for name, story in shift.stories().items() if story["verdict"] == "likely_false"} == {"a", "b"}
