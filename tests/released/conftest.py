import shutil
from pathlib import Path

import pytest

from hearsay.folder import Folder


@pytest.fixture
def released():
    return Path(__file__).parent


@pytest.fixture
def with_champion(released, tmp_path):
    """Makes a working folder whose champion is the `default` or the `paper` one."""
    return lambda kind: Folder(shutil.copytree(released / f"{kind}-champion", tmp_path / kind))
