"""A trained model as the start of another, and the file that keeps its weights."""

import zipfile
from pathlib import Path

import msgspec
import numpy as np

from hearsay.folder import check_format, replacing
from hearsay.scoring.champion import damaged
from hearsay.scoring.exports import Settings
from hearsay.stories.layout import Floats

FORMAT = 1
WEIGHTS = "weights.npz"


class Start(msgspec.Struct, frozen=True):
    """It holds no path, so that any worker can use it. What starts from it has also trained on its data."""

    settings: Settings
    weights: dict[str, Floats]
    title: str = ""
    events: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()


def write_weights(weights: dict[str, Floats], exported: Path) -> None:
    with replacing(exported / WEIGHTS) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, hearsay=FORMAT, **weights)


def read_start(exported: Path) -> Start:
    try:
        with (exported / WEIGHTS).open("rb") as file:
            weights = dict(np.load(file, allow_pickle=False))
        check_format(int(weights.pop("hearsay")), f"The model in {exported}", FORMAT)
        return Start(msgspec.json.decode((exported / "verifier.json").read_bytes(), type=Settings), weights)
    except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile, msgspec.DecodeError) as error:
        raise damaged(exported) from error
