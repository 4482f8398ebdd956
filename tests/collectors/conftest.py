import json
import socket
import time

import polars as pl
import pytest

from hearsay.sources import collectors
from hearsay.sources.collectors import Collection, bluesky, feeds, files, mastodon


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch):
    """Short waits, and no address but loopback's."""
    look_up, elsewhere = socket.getaddrinfo, []

    def loopback_only(host, *rest, **more):
        if host != "127.0.0.1":
            elsewhere.append(host)
            raise OSError("not loopback")
        return look_up(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(collectors, "FIRST_PAUSE", 0.02)
    monkeypatch.setattr(bluesky, "BATCH_SECONDS", 0.05)
    monkeypatch.setattr(mastodon, "ROUND_SECONDS", 0.1)
    monkeypatch.setattr(feeds, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(files, "LOOK_SECONDS", 0.02)
    yield
    assert not elsewhere


@pytest.fixture
def server():
    """Starts a server, and closes it after the test."""
    started = []
    yield lambda kind, *given: started.append(kind(*given)) or started[-1]
    for one in started:
        one.close()


class Store:
    """Keeps what a collection gives, as the desk would. `rows` has every row, so a doubled post shows."""

    def __init__(self):
        self.rows, self.deleted, self.cursors, self.said, self.collection = [], [], {}, [], None
        self.rejected = 0

    def start(self, *names):
        """Batches that were not taken before are lost, as in a kill."""
        self.stop()
        self.collection = Collection(names, say=self.said.append)
        held = [(row["id"], row["updated"], row["author_id"], row["context"]) for row in self.rows]
        self.collection.start(json.loads(json.dumps(self.cursors)), held)
        return self

    def stop(self):
        if self.collection:
            self.collection.stop()

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, (self.texts, self.said)
            if taken := self.collection.take(0.02):
                name, batch = taken
                self.rows += batch.posts.with_columns(pl.col("updated").dt.epoch("us")).to_dicts()
                self.deleted += [*batch.revisions.posts, *batch.revisions.accounts]
                self.rejected += batch.tally["rejected"]
                self.cursors[name] = batch.cursor
        return self

    def until_text(self, text):
        return self.until(lambda: text in self.texts)

    def column(self, name):
        return [row[name] for row in self.rows]

    @property
    def texts(self):
        return self.column("text")

    @property
    def health(self):
        return self.collection.health()[0]


@pytest.fixture
def store():
    store = Store()
    yield store
    store.stop()
