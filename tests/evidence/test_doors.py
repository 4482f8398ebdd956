import csv
import io
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from typer.testing import CliRunner

import hearsay
from hearsay import params, sample, sources
from hearsay.cli import app
from hearsay.errors import InputError
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder
from hearsay.live.state import History
from hearsay.live.story_lines import StoryLines
from hearsay.scoring.champion import load_champion
from hearsay.service.answers import ENDPOINTS

START = datetime(2026, 3, 2, 6, tzinfo=UTC)
RUMOUR = "The Highfell dam has burst"
DENIAL = {"text": "The Highfell dam has not burst.", "publisher": "Ullen Water", "url": "https://water.example/1"}


def post(number, text, **more):
    return {"id": str(number), "time": (START + timedelta(minutes=number)).isoformat(), "text": text, **more}


POSTS = [post(1, RUMOUR), post(2, "All trains through Varrowmere are cancelled until Wednesday")]


def story_of(result, thread="1"):
    return next(story for story in result["stories"] if thread in story["threads"])


def run(*arguments):
    ended = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return ended.stdout


def test_with_no_evidence_stories_have_no_checks_and_no_more_models_are_loaded(tmp_path):
    code = f"""
import sys, hearsay
from hearsay.evidence.pairs import PairReader
del PairReader.relevance, PairReader.inference
[story] = hearsay.verify({POSTS[:1]!r})["stories"]
assert (story["checks"], story["basis"]) == ([], None) and not {{"feedparser", "aiohttp"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert list(tmp_path.iterdir()) == []


def test_a_verdict_reaches_the_terminal_the_page_and_the_sheet_as_text(tmp_path):
    rows = [
        DENIAL | {"publisher": "<script>alert(1)</script>\x1b[2J"},
        {
            "claim": "Trains through Varrowmere are cancelled until Wednesday",
            "rating": "Half true",
            "url": "javascript:x",
        },
    ]
    for name, lines in (("posts", POSTS), ("checks", rows)):
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
    shown = run("analyse", tmp_path / "posts", "--evidence", tmp_path / "checks", "-o", tmp_path, "-C", tmp_path)
    page = (tmp_path / "report.html").read_text()
    sheet = {row["headline"]: row for row in csv.DictReader(io.StringIO((tmp_path / "stories.csv").read_text()))}
    for output in (shown, page, sheet[RUMOUR]["reason"]):
        assert DENIAL["text"] in output and DENIAL["url"] in output
    assert "Likely false" in shown and "rated “Half true”" in shown and "\x1b" not in shown
    assert f'href="{DENIAL["url"]}"' in page and "<script>alert" not in page and "javascript:" not in page
    assert sheet[RUMOUR]["verdict"] == "likely_false"


def test_the_command_the_function_and_the_endpoint_agree(tmp_path):
    settings, body = params.load(), {"evidence": [DENIAL]}
    champion = load_champion(Folder(tmp_path), settings)
    checker = Checker.open(Folder(tmp_path), settings, champion.encoder)

    def ask(path, body):
        return ENDPOINTS[path].answer(ENDPOINTS[path].read(msgspec.json.encode(body), settings), champion, checker)

    verified = ask("/verify", body | {"posts": POSTS})
    assert verified == hearsay.verify(POSTS, evidence=[DENIAL], folder=tmp_path)
    assert (story_of(verified)["verdict"], story_of(verified, "2")["checks"]) == ("likely_false", [])
    assert {thread["id"]: thread["basis"] for thread in verified["threads"]} == {"1": "statement", "2": None}
    assert story_of(ask("/verify", {"posts": POSTS}))["checks"] == []

    (tmp_path / "checks.json").write_text(json.dumps(DENIAL))
    found = ask("/lookup", body | {"text": RUMOUR})
    assert found == json.loads(run("lookup", RUMOUR, "--evidence", tmp_path / "checks.json", "--json", "-C", tmp_path))
    assert (found["verdict"], found["checks"][0]["publisher"]) == ("likely_false", "Ullen Water")
    with pytest.raises(InputError, match="Expected `object`"):
        ask("/lookup", {"text": RUMOUR, "evidence": [str(tmp_path / "checks.json")]})


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ({"author": "UllenWater"}, "likely_false"),
        ({"author": "Ullen Water", "author_id": "77"}, "likely_false"),
        ({"author": "UllenWater", "text": "This is false.", "parent_id": "1"}, "likely_false"),
        ({"author": "UllenWater", "text": "Thank you for telling us.", "parent_id": "1"}, "undecided"),
        ({"author": "UllenWater", "author_is_name": True}, "undecided"),
        ({"author": "UllenWater@other.example"}, "undecided"),
        ({"author": "stoat", "text": f"RT @UllenWater: {DENIAL['text']}"}, "undecided"),
        ({"author": "UllenWater", "text": f"RT @stoat: {DENIAL['text']}"}, "undecided"),
    ],
)
def test_only_a_trusted_accounts_own_posts_are_statements(tmp_path, said, verdict):
    posts = [*POSTS, post(3, DENIAL["text"]) | said]
    assert story_of(hearsay.verify(posts, trust=["@ullenwater", "77"], folder=tmp_path))["verdict"] == verdict


def test_a_refuted_story_that_spreads_rises_and_a_confirmed_one_sinks(tmp_path):
    posts = POSTS + [post(number, f"RT @a: {RUMOUR}", repost_of="1") for number in range(3, 9)]
    posts.append(post(9, "Not true, this is false", parent_id="1"))
    evidence = [DENIAL | {"time": "2026-03-02T06:04:30Z"}, {"claim": POSTS[1]["text"], "rating": "True"}]
    before, after = (hearsay.verify(posts, evidence=rows, folder=tmp_path) for rows in ([], evidence))
    assert after["stories"][0]["signals"][0] == "Refuted, and 4 posts came after the correction."
    assert story_of(after)["priority"] > max(0.66, story_of(before)["priority"])
    assert story_of(after, "2")["priority"] == pytest.approx(story_of(before, "2")["priority"] / 10, abs=1e-6)


def test_a_stream_prints_a_story_again_when_its_evidence_comes_or_goes(tmp_path):
    folder, settings = Folder(tmp_path), params.load()
    champion = load_champion(folder, settings)
    lines = StoryLines(
        champion, settings, History(), Checker.open(folder, settings, champion.encoder).trusting(["rail"])
    )

    def printed(*posts):
        batch = sources.read_objects(posts)
        lines.add(batch.posts, batch.revisions)
        return {story["threads"][0]: story["verdict"] for line in lines.changes() for story in line["stories"]}

    assert printed(*POSTS) == {"1": "undecided", "2": "undecided"}
    folder.evidence.mkdir()
    (folder.evidence / "water.jsonl").write_text(json.dumps(DENIAL))
    assert printed() == {"1": "likely_false"}
    assert printed(post(3, "Trains through Varrowmere are not cancelled.", author="rail"))["2"] == "likely_false"
    assert printed({"delete": {"status": {"id_str": "3"}}})["2"] == "undecided"
    (folder.evidence / "water.jsonl").unlink()
    assert printed() == {"1": "undecided"}


def test_the_samples_evidence_settles_its_stories_rightly(tmp_path):
    posts = sample.posts().filter(event="varrowmere-flood")
    stories = hearsay.verify(posts, evidence=sample.evidence(), folder=tmp_path)["stories"]
    truth = dict(posts.select("id", "veracity").iter_rows())
    settled = {(story["verdict"], truth[story["threads"][0]]) for story in stories if story["basis"]}
    assert settled == {("likely_false", "false"), ("likely_true", "true")}
