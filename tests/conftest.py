import os
import sys
from pathlib import Path

import pytest
from absl import logging as absl_logging
from filelock import FileLock
from hypothesis import settings

import hearsay  # noqa: F401  (switches telemetry off before any test imports a library)
from hearsay.encoders.files import is_on_this_machine, model_files
from hearsay.encoders.pretrained import MULTILINGUAL
from hearsay.folder import Folder
from hearsay.sources.datasets.fetch import fetch

# TensorFlow's logger closes its stream when Prefect configures logging, so that stream must not be pytest's capture.
absl_logging.get_absl_handler().python_handler.stream = sys.__stderr__

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of one folder share costly fixtures, so `make test` gives them all to one process.

    The longest folders start first, so that the two processes end together.
    """
    items.sort(key=lambda item: item.path.parent.name not in ("flows", "service"))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session", autouse=True)
def multilingual_model():
    """The sample's few foreign posts are scored only where this model is, so it must not arrive during a test."""
    if not is_on_this_machine(MULTILINGUAL, None):
        model_files(MULTILINGUAL, None)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets and real exports."""
    if not os.environ.get("HEARSAY_TEST_DATA"):
        pytest.skip("HEARSAY_TEST_DATA does not name a folder of the public data sets")
    return Path(os.environ["HEARSAY_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def fetched_data(real_data, tmp_path_factory):
    """The data/ that `hearsay fetch` writes, made once for all the processes of a test run. Only read it."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with FileLock(shared / "fetch.lock"):
        if not (data := shared / "fetched").exists():
            folder = Folder(tmp_path_factory.mktemp("fetching"))
            assert not fetch(folder, real_data).failed
            folder.data.rename(data)
    return data
