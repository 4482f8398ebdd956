import json
from urllib.parse import parse_qs, urlsplit

import pytest
from typer.testing import CliRunner

from hearsay import params
from hearsay.cli import app
from hearsay.encoders.encoder import Encoder
from hearsay.errors import HearsayError, InputError
from hearsay.evidence import store, updating
from hearsay.evidence.checker import Checker
from hearsay.evidence.reading import read_file
from hearsay.folder import Folder

SETTINGS = params.load()
LIMITS = SETTINGS.evidence


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "work")


def wordings(folder):
    return [entry.wording for path in store.files(folder) for entry in read_file(path).entries]


def feed(*titles):
    items = "".join(f"<item><guid>{title}</guid><title>{title}</title></item>" for title in titles)
    return f'<rss version="2.0"><channel><title>Police</title>{items}</channel></rss>'.encode()


def page(*claims, token=None):
    listed = [{"text": claim, "claimReview": [{"textualRating": "False"}]} for claim in claims]
    return 200, {}, json.dumps({"claims": listed} | ({"nextPageToken": token} if token else {})).encode()


def test_the_commands_add_list_look_up_and_remove(folder, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments), "-C", str(folder.root)], catch_exceptions=False).stdout

    (tmp_path / "Our checks.csv").write_text("claim,rating\nThe Highfell dam has burst,Falso\n")
    run("evidence", "add", tmp_path / "Our checks.csv")
    [listed] = json.loads(run("evidence", "list", "--json"))["files"]
    assert (listed["name"], listed["fact_checks"], listed["statements"]) == ("our-checks.jsonl", 1, 0)
    assert run("lookup", "Highfell dam has burst!").startswith("Likely false")
    run("evidence", "remove", "our-checks")
    assert "no evidence" in run("lookup", "Highfell dam has burst!")
    assert not [path for path in folder.evidence.rglob("*") if path.is_file() and b"Highfell" in path.read_bytes()]


def test_a_file_replaces_its_own_copy_and_never_another_of_its_name(folder, tmp_path):
    for parent, claim in (("a", "A flood"), ("b", "A fire"), ("a", "A great flood")):
        (tmp_path / parent).mkdir(exist_ok=True)
        (tmp_path / parent / "checks.csv").write_text(f"claim\n{claim}\n")
        updating.add(folder, str(tmp_path / parent / "checks.csv"), LIMITS)
    assert sorted(wordings(folder)) == ["A fire", "A great flood"]
    with pytest.raises(InputError, match="does not name one file"):
        store.remove(folder, "../../a/checks.csv")


def test_a_feed_keeps_its_old_items_and_what_it_had_when_it_fails(folder, site):
    site.answers = [(200, {"ETag": "1"}, feed("One", "Two")), (304, {}, b""), (200, {}, feed("Two", "Three"))]
    site.answers.append((200, {}, b"<html>Down for repairs</html>"))
    assert updating.add(folder, site.address, LIMITS).new == 2
    outcomes = [outcome for _ in range(3) for outcome in updating.update(folder, LIMITS)]
    assert [(outcome.new, bool(outcome.error)) for outcome in outcomes] == [(0, False), (1, False), (0, True)]
    assert site.requests[1].headers["If-None-Match"] == "1"
    assert wordings(folder) == ["One", "Two", "Three"]


def test_a_row_that_has_gone_from_a_published_table_is_dropped(folder, site):
    site.answers = [(200, {}, b"claim\nOne\nTwo\n"), (200, {}, b"claim\nTwo\n")]
    updating.add(folder, site.address, LIMITS)
    list(updating.update(folder, LIMITS))
    assert wordings(folder) == ["Two"]


def test_a_search_is_paged_and_its_key_is_never_kept_or_shown(folder, site, monkeypatch):
    address = f"{site.address}/v1alpha1/claims:search?query=dam&key=pasted-secret"
    monkeypatch.delenv(updating.KEY, raising=False)
    with pytest.raises(InputError, match=updating.KEY):
        updating.add(folder, address, LIMITS)
    monkeypatch.setenv(updating.KEY, "own-secret")
    site.answers = [page("One", token="next"), (503, {}, b""), page("Two"), (403, {}, b"own-secret is wrong")]
    updating.add(folder, address, LIMITS)
    assert wordings(folder) == ["One", "Two"]
    assert parse_qs(urlsplit(site.requests[2].path).query) == {
        "query": ["dam"],
        "pageSize": ["100"],
        "pageToken": ["next"],
    }
    assert site.requests[2].headers["X-Goog-Api-Key"] == "own-secret"
    [refused] = updating.update(folder, LIMITS)
    assert "403" in refused.error and "secret" not in refused.error
    assert not [path for path in folder.root.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]


def test_the_key_goes_to_no_other_host(folder, monkeypatch):
    monkeypatch.setenv(updating.KEY, "own-secret")
    monkeypatch.setattr(updating, "fetch", lambda *_, **__: pytest.fail("a request was made"))
    with pytest.raises(InputError, match="sent only to"):
        updating.add(folder, "https://checks.example/v1alpha1/claims:search?query=dam", LIMITS)


def test_the_index_is_kept_grows_by_what_is_new_and_is_made_again_if_damaged(folder):
    def embedded():
        encoder = Encoder(SETTINGS.encoder)
        assert len(Checker.open(folder, SETTINGS, encoder).indexes()[0]) == path.read_text().count("\n") - 1
        return encoder.embedded

    folder.evidence.mkdir(parents=True)
    (path := folder.evidence / "checks.csv").write_text("claim\nA flood\nA fire\n")
    assert (embedded(), embedded()) == (2, 0)
    path.write_text("claim\nA storm\nA flood\nA fire\n")
    assert embedded() == 1
    store.index_of(path).write_bytes(store.index_of(path).read_bytes()[:500])
    assert embedded() == 3


def test_posts_that_merely_lie_in_the_folder_are_not_believed(folder, checker):
    folder.evidence.mkdir(parents=True)
    (folder.evidence / "tweets.csv").write_text("created_at,text,author\n2026-03-02,The dam has burst,stoat\n")
    opened = Checker.open(folder, SETTINGS, checker.matcher.encoder)
    assert opened.indexes() == [] and "tweets.csv" in opened.problems()[0]


def test_a_list_of_origins_from_a_later_release_or_a_damaged_one_is_named(folder):
    folder.evidence.mkdir(parents=True)
    for content, message in (('{"hearsay": 2}', "Upgrade"), ("{", "damaged")):
        (folder.evidence / ".origins.json").write_text(content)
        with pytest.raises(HearsayError, match=message):
            store.origins(folder)
