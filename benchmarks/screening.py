"""What static vectors do to the first stories. Run it in a folder where `hearsay fetch` has been run.

python -m benchmarks.screening prints a table. The Boston stream is too short to be screened by default, so the least
number of posts to read in full is lifted. The full-precision encoder shows how far the list moves for a change that
does not matter.
"""

from pathlib import Path

import numpy as np

from benchmarks.plain_encoder import PlainEncoder
from benchmarks.tables import markdown
from hearsay import params
from hearsay.analysis import verify_posts
from hearsay.encoders.cache import CachedEncoder
from hearsay.folder import Folder
from hearsay.result import Story
from hearsay.scoring.champion import load_champion
from hearsay.sources import read

TOP = 20
FOLDER, SETTINGS = Folder(Path()), params.load(Path())


def screening(share: float) -> CachedEncoder:
    changed = params.override(SETTINGS, {"encoder.in_full.posts": 1, "encoder.in_full.share": share})
    return CachedEncoder(FOLDER, changed.encoder)


def places(stories: list[Story], among: list[Story]) -> np.ndarray:
    """For each of the first `stories`, the median place of its threads in the other list."""
    place = {thread: number for number, story in enumerate(among) for thread in story["threads"]}
    return np.array([np.median([place[thread] for thread in story["threads"]]) for story in stories[:TOP]])


if __name__ == "__main__":
    posts, champion = read(FOLDER.data / "crisislex-boston.jsonl").posts, load_champion(FOLDER, SETTINGS)
    encoders = {
        "All, in int8": screening(1),
        "All, in full precision": PlainEncoder(),
        "30%": screening(0.3),
        "10%": screening(0.1),
    }
    lists = {
        name: verify_posts(posts, champion._replace(encoder=encoder), SETTINGS)["stories"]
        for name, encoder in encoders.items()
    }
    reference = lists.pop("All, in int8")
    rows = [
        {"Read in full": name}
        | {f"Still in the first {top}": str((places(reference, stories) < top).sum()) for top in (TOP, 50, 200)}
        for name, stories in lists.items()
    ]
    print(markdown(f"Of the first {TOP} stories", rows), end="")
