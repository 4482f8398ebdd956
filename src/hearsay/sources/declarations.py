"""The YAML files that declare formats, words and data sets."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def declared(path: str) -> dict[str, Any]:
    return yaml.load(Path(__file__).parent.joinpath(path).read_bytes(), yaml.CSafeLoader)
