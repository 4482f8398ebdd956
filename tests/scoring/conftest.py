from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from hearsay import params as settings
from hearsay.folder import Folder
from hearsay.posts.table import conform
from hearsay.scoring.champion import load_champion

START = datetime(2026, 3, 2, 4, tzinfo=UTC)


@pytest.fixture(scope="session")
def params():
    return settings.load()


@pytest.fixture(scope="session")
def shipped(params, tmp_path_factory):
    return load_champion(Folder(tmp_path_factory.mktemp("no-champion")), params)


@pytest.fixture(scope="session")
def posts_of():
    """A posts table from texts or dicts. Ids count from "0", and posts are a minute apart."""

    def make(*posts):
        rows = [
            {"id": str(number), "time": START + timedelta(minutes=number), "event": "flood"}
            | ({"text": post} if isinstance(post, str) else post)
            for number, post in enumerate(posts)
        ]
        return conform(pl.DataFrame(rows, infer_schema_length=None))

    return make
