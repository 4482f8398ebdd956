"""A desk whose rounds the test runs itself, with a verifier that can be foreseen.

Threads are one story if their first posts begin with the same word. A post with "fake" denies its story, and one with
"?" questions it. Evidence is matched by the real models.
"""

import itertools
import subprocess
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from starlette.testclient import TestClient

from hearsay import params as settings
from hearsay.desk.checking import Checks
from hearsay.desk.running import Desk
from hearsay.desk.store import posts
from hearsay.desk.store.database import FILE, Store
from hearsay.desk.web.app import application
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder
from hearsay.scoring.champion import load_champion
from hearsay.scoring.scores import STANCE_SCHEMA, Scores
from hearsay.service.guard import Guard
from hearsay.sources import read_objects
from hearsay.sources.collectors import Collection


class Verifier:
    def __init__(self, rumour=0.9):
        self.rumour = rumour

    def predict(self, grouped, *_):
        text = pl.col("text").fill_null("")
        stance = pl.when(text.str.contains("fake")).then(pl.lit("deny"))
        stance = stance.when(text.str.contains("?", literal=True)).then(pl.lit("query")).otherwise(pl.lit("support"))
        stances = grouped.select("event", "id", stance=stance, confidence=1.0).cast(STANCE_SCHEMA)
        chances = {"rumour": self.rumour, "true": 0.0, "false": 0.5, "unverified": 0.5}
        return Scores(grouped.filter(depth=0).select("event", "thread", **chances), stances)


def by_first_word(marked, *_):
    word = pl.col("text").str.extract(r"(\w+)")
    return marked.with_columns(story=pl.col("thread").sort_by("time", "id").first().over(word))


class Shift:
    """`post` makes a post, `send` gives posts to the tip line, and `collect` stores them as a source does."""

    def __init__(self, root, changes, token, trusted):
        self.folder, self.params = Folder(root), settings.load(None, changes)
        self.token, self.trusted, self.said = token, trusted, []
        self.start, self.seconds = datetime.now(UTC) - timedelta(minutes=20), itertools.count()
        self.open()

    def open(self):
        champion = load_champion(self.folder, self.params)._replace(predictor=Verifier())
        checks = Checks(Checker.open(self.folder, self.params, champion.encoder).trusting(self.trusted))
        self.store = Store(self.folder.root / FILE)
        self.desk = Desk(self.store, self.folder, self.params, champion, checks, Collection([]), self.said.append)
        self.desk.catch_up = lambda patience: None
        self.app = application(self.desk, Guard(self.token, elsewhere=False), self.said.append)
        self.client = self.browser()

    def browser(self):
        return TestClient(self.app, base_url="http://127.0.0.1")

    def restart(self):
        self.store.close()
        self.open()

    def post(self, name, text, **more):
        time = self.start + timedelta(seconds=next(self.seconds))
        return {"id": name, "time": time.isoformat(), "text": text, **more}

    def send(self, *objects, work=True):
        self.client.post("/api/posts", json={"posts": objects}).raise_for_status()
        if work:
            self.work()

    def tell(self, **texts):
        self.send(*(self.post(name, text) for name, text in texts.items()))

    def collect(self, *objects):
        with self.store.writing() as db:
            posts.add(db, "file", read_objects(objects))
        self.work()

    def delete(self, *names, work=True):
        self.send(*({"delete": {"status": {"id_str": name}}} for name in names), work=work)

    def work(self):
        for _ in range(10):
            self.desk.update()
            if not self.ask("SELECT 1 FROM waiting UNION SELECT 1 FROM stale UNION SELECT 1 FROM removed"):
                return
        raise AssertionError("The rounds do not end")

    def ask(self, sql, *values):
        with self.store.reading() as db:
            return db.column(sql, *values)

    def stories(self):
        return {story["id"]: story for story in self.client.get("/api/stories").json()["stories"]}

    def threads(self):
        return {name: story["threads"] for name, story in self.stories().items()}

    def patch(self, story, **fields):
        return self.client.patch(f"/api/stories/{story}", json=fields).raise_for_status().json()

    def form(self, path, **fields):
        return self.client.post(path, data=fields)

    def undo(self, action):
        self.form("/undo", entry=self.ask("SELECT max(number) FROM log WHERE action = ?", action)[0]).raise_for_status()

    def on_disk(self):
        """Read by another process: closing the file in this one would drop its locks."""
        return subprocess.run(["cat", *self.folder.root.glob(f"{FILE}*")], capture_output=True, check=True).stdout


@pytest.fixture
def open_shift(tmp_path, monkeypatch):
    monkeypatch.setattr("hearsay.stories.update.with_stories", by_first_word)
    opened = []

    def opening(changes=None, token="", trusted=()):
        opened.append(Shift(tmp_path, changes, token, trusted))
        return opened[-1]

    yield opening
    for shift in opened:
        shift.store.close()
        assert not any('File "' in said for said in shift.said), shift.said


@pytest.fixture
def shift(open_shift):
    return open_shift()
