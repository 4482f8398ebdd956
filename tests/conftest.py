import os
from pathlib import Path

import pytest
from hypothesis import settings

import hearsay  # noqa: F401  (switches telemetry off before any test imports a library)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets and real exports."""
    if not os.environ.get("HEARSAY_TEST_DATA"):
        pytest.skip("HEARSAY_TEST_DATA does not name a folder of the public data sets")
    return Path(os.environ["HEARSAY_TEST_DATA"]).resolve()
