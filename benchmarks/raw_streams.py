"""How well rumours are found in posts that no model trains on: python -m benchmarks.raw_streams

The data sets are in the folder that HEARSAY_TEST_DATA names. Boston's known rumours are model-labelled.
"""

import json
import re
from collections.abc import Iterator
from datetime import timedelta

import polars as pl
from sklearn.metrics import roc_auc_score

import hearsay
from benchmarks.evidence_data import BOSTON, data
from hearsay.evaluation.measures import TOP_STORIES
from hearsay.posts.table import conform
from hearsay.result import Story

LANGUAGES = {"english": "en", "spanish": "es", "arabic": "ar", "dutch": "nl"}


def known_rumours(posts: pl.DataFrame, rumours: list[dict[str, str]]) -> Iterator[str]:
    stories = hearsay.verify(posts)["stories"]
    for order, ranked in (("priority", stories), ("reach", sorted(stories, key=lambda story: -story["reach"]))):
        ranks = {rumour["name"]: _first_headline(ranked, rumour["pattern"]) for rumour in rumours}
        found = sum(rank <= TOP_STORIES for rank in ranks.values())
        yield f"Known rumours that head a top-{TOP_STORIES} story, by {order}: {found} of {len(ranks)}. Ranks: {ranks}"


def denials(posts: pl.DataFrame, rumours: list[dict[str, str]]) -> Iterator[str]:
    """Each rumour's statement is posted an hour after the middle one of its posts."""
    added = [
        {
            "id": rumour["name"],
            "event": posts["event"][0],
            "text": rumour["statement"],
            "time": posts.filter(pl.col("text").str.contains(f"(?i){rumour['pattern']}"))["time"].median()
            + timedelta(hours=1),
        }
        for rumour in rumours
    ]
    result = hearsay.verify(pl.concat([posts, conform(pl.DataFrame(added))]))
    threads, stories = ({each["id"]: each for each in result[name]} for name in ("threads", "stories"))
    texts, shown = dict(posts.select("id", "text").iter_rows()), {}
    for rumour in rumours:
        thread = threads[rumour["name"]]
        others = [texts[name] for name in stories[thread["story"]]["threads"] if name in texts]
        tells_it = 2 * sum(bool(re.search(rumour["pattern"], text, re.I)) for text in others) > len(others)
        shown[rumour["name"]] = f"{thread['stance'][thread['id']]}{'' if tells_it else ', elsewhere'}"
    yield f"Statements that deny a story which mostly tells their rumour: {list(shown.values()).count('deny')}. {shown}"


def worth_checking() -> Iterator[str]:
    for name, code in LANGUAGES.items():
        path = data(f"checkthat-2022/CT22_{name}_1A_checkworthy_dev_test.tsv")
        table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).with_row_index("id")
        # The files give no times, so the posts are a day apart.
        posts = table.select(
            pl.col("id").cast(pl.String),
            text="tweet_text",
            lang=pl.lit(code),
            time=pl.datetime(2021, 1, 1) + pl.duration(days="id"),
        )
        scored = pl.DataFrame(hearsay.verify(posts, timezone="UTC")["threads"], ["id", "priority"])
        both = posts.with_columns(table["class_label"] == "1").join(scored, on="id")
        ours, length = (
            roc_auc_score(both["class_label"], by) for by in (both["priority"], both["text"].str.len_chars())
        )
        yield f"Worth checking, AUC in {name.title()}: {ours:.3f}; by a post's length {length:.3f}"


def _first_headline(stories: list[Story], pattern: str) -> int:
    ranks = (rank for rank, story in enumerate(stories, 1) if re.search(pattern, story["headline"], re.I))
    return next(ranks, len(stories) + 1)


if __name__ == "__main__":
    boston, known = hearsay.read(data(BOSTON)), json.loads(data("known-rumours.json").read_bytes())["rumours"]
    for lines in (known_rumours(boston, known), denials(boston, known), worth_checking()):
        print(*lines, sep="\n", flush=True)
