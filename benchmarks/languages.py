"""How well the languages share one vector space. Run it in a folder where `hearsay fetch` has been run.

python -m benchmarks.languages prints the tables of docs/languages.md.
"""

from pathlib import Path

import numpy as np
import polars as pl
from msgspec.structs import replace

from benchmarks.tables import Cells, markdown
from hearsay import params
from hearsay.encoders.encoder import Embeddings, Encoder, prepare
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL
from hearsay.folder import Folder
from hearsay.posts.text import copy_key
from hearsay.sources import read

# Fictional claims, model-written in ten languages.
TRANSLATIONS = Path(__file__).with_name("translations.tsv")
EVENTS = "Italy|Spain|Brazil|Guatemala"
POSTS_A_SIDE = 130
NEIGHBOURS = 5


def translations(encoder: Encoder) -> list[Cells]:
    claims = pl.read_csv(TRANSLATIONS, separator="\t")
    english, others = claims["en"].to_list(), claims.drop("en").unpivot()["value"].to_list()
    tagged = claims.drop("en").unpivot(variable_name="lang", value_name="text").with_columns(event=None)
    designs = {
        "The English model alone": (encoder.run(ENGLISH, others), encoder.run(ENGLISH, english)),
        "hearsay": (encoder.encode(tagged).embeddings, encoder.embed(english)),
        "The multilingual model alone": (encoder.run(MULTILINGUAL, others), encoder.run(MULTILINGUAL, english)),
    }
    is_own = np.tile(np.eye(len(claims), dtype=bool), (claims.width - 1, 1))
    rows = []
    for name, (translated, original) in designs.items():
        cosines = translated @ original.T
        figures = {
            "Cosine with its original": cosines[is_own].mean(),
            "With another claim": cosines[~is_own].mean(),
            "Nearest is its original": (cosines.argmax(axis=1) == is_own.argmax(axis=1)).mean(),
        }
        rows.append({"Encoder": name} | {heading: f"{figure:.2f}" for heading, figure in figures.items()})
    return rows


def mixing(encoder: Encoder) -> list[Cells]:
    """In events with as many English posts as others, the share of a post's neighbours that are on its own side."""
    posts = encoder.mark(read(Folder(Path()).data / "crisislex.jsonl").posts).filter(
        pl.col("event").str.contains(EVENTS),
        pl.col("unjudgeable").is_null(),
        copy_key(pl.col("text")).is_first_distinct(),
    )
    shares: dict[str, list[list[float]]] = {"hearsay": [], "The multilingual model alone": []}
    for event in posts.sample(fraction=1, shuffle=True, seed=0).partition_by("event"):
        side = min(POSTS_A_SIDE, *event["multilingual"].value_counts()["count"])
        event = event.group_by("multilingual").head(side)
        foreign = event["multilingual"].to_numpy()
        designs = encoder.encode(event).embeddings, encoder.run(MULTILINGUAL, prepare(event["text"]))
        for found, vectors in zip(shares.values(), designs, strict=True):
            means = np.where(foreign[:, None], vectors[foreign].mean(axis=0), vectors[~foreign].mean(axis=0))
            found.append([_own_side(vectors, foreign), _own_side(vectors - means, foreign)])
    headings = "As encoded", "Less each side's mean"
    return [
        {"Encoder": name}
        | {heading: f"{share:.2f}" for heading, share in zip(headings, np.mean(found, 0), strict=True)}
        for name, found in shares.items()
    ]


def _own_side(vectors: Embeddings, foreign: np.ndarray) -> float:
    cosines = vectors @ vectors.T / np.linalg.norm(vectors, axis=1)
    np.fill_diagonal(cosines, -np.inf)
    return (foreign[np.argsort(-cosines)[:, :NEIGHBOURS]] == foreign[:, None]).mean()


if __name__ == "__main__":
    encoder = Encoder(replace(params.load(Path()).encoder, languages="all"))
    print(markdown("Translations", translations(encoder)) + markdown("Neighbours", mixing(encoder)), end="")
