"""The files in data/: named arrays in one zstd frame, so that reading one parses nothing."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

DATA = Path(__file__).with_name("data")

Arrays = dict[str, NDArray[Any]]


def load(name: str) -> Arrays:
    with zstandard.open(DATA / f"{name}.zst", "rb") as file:
        return {str(array): np.lib.format.read_array(file) for array in np.lib.format.read_array(file)}


def save(name: str, arrays: Arrays) -> None:
    content = io.BytesIO()
    for array in (np.array(list(arrays)), *arrays.values()):
        np.lib.format.write_array(content, array)
    (DATA / f"{name}.zst").write_bytes(zstandard.compress(content.getvalue(), 15))
