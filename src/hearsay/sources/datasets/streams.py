"""Raw streams with hearsay's own labels, which are model-labelled. docs/labels.md defines them."""

import re
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import polars as pl

from hearsay.errors import InputError
from hearsay.posts.table import KEY, conform
from hearsay.sources import read

LABELS = Path(__file__).with_name("labels")
WRITTEN = "model-written"  # the event of the fictional posts
IDRISI_EVENTS = """california_wildfires_2018 canada_wildfires_2016 cyclone_idai_2019 ecuador_earthquake_2016
greece_wildfires_2018 hurricane_florence_2018 hurricane_harvey_2017 hurricane_irma_2017 hurricane_maria_2017
hurricane_matthew_2016 italy_earthquake_aug_2016 midwestern_us_floods_2019 pakistan_earthquake_2019
srilanka_floods_2017""".split()  # noqa: SIM905
_IDRISI_FILE = re.compile(rf"LMR/data/EN/gold-random-json/({'|'.join(IDRISI_EVENTS)})/(?:train|dev)\.jsonl$")


def build(paths: list[Path]) -> pl.DataFrame:
    """From IDRISI's archive, and then CrisisLex's files."""
    posts = pl.concat([read(paths[1:]).posts, read(_idrisi(paths[0])).posts])
    return pl.concat([with_labels(posts), _written()]).drop("url")


def with_labels(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.update(pl.read_csv(LABELS / "posts.csv", infer_schema=False).drop("pool"), on=KEY)


def labelled_claims() -> pl.DataFrame:
    """`event`, `id`, and a number for the `claim` that the post makes or disputes."""
    return pl.read_csv(LABELS / "claims.csv", infer_schema=False)


def _idrisi(archive: Path) -> list[dict[str, object]]:
    rows = []
    try:
        with tarfile.open(archive, "r|*") as members:
            for member in members:
                if (named := _IDRISI_FILE.search(member.name)) and (file := members.extractfile(member)):
                    rows += [
                        {
                            "event": named[1],
                            "id": str(post["tweet_id"]),
                            "time": post["created_at"],
                            "text": post["text"],
                        }
                        for post in msgspec.json.Decoder().decode_lines(file.read())
                    ]
    except (tarfile.TarError, EOFError, msgspec.DecodeError) as error:
        raise InputError(f"{archive} is damaged ({error}). Copy or download it again.") from error
    return rows


def _written() -> pl.DataFrame:
    posts = pl.read_csv(LABELS / "written.tsv", separator="\t", quote_char=None, infer_schema=False).with_row_index(
        "id"
    )
    return conform(
        posts.with_columns(event=pl.lit(WRITTEN), time=datetime(2026, 1, 1, tzinfo=UTC) + pl.duration(hours="id"))
    )
