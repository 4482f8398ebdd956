"""The peer of `textrank` and of `hearsay moments`: the paper's word graph, in networkx and pandas.

python -m benchmarks.word_graph FILE WINDOW prints the summary of every window as JSON.
"""

import heapq
import json
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

import networkx as nx

from hearsay.timeline.summaries.bags import stop_words

_MARKUP = re.compile(r"\b(?:https?://|www\.|pic\.twit)\S*|\B@\S+")
_WORD = re.compile(r"[^\W_]+")


def bag(text: str) -> set[str]:
    return set(_WORD.findall(_MARKUP.sub(" ", text.lower()))) - stop_words()


def post_scores(bags: Sequence[Collection[str]], tolerance: float = 1e-6) -> list[float]:
    weights: dict[tuple[str, str], float] = defaultdict(float)
    graph = nx.Graph()
    for words in bags:
        graph.add_nodes_from(words)
        weight = 1 / max(len(words) - 1, 1)
        for pair in combinations(sorted(words), 2):
            weights[pair] += weight
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    ranks = nx.pagerank(graph, tol=tolerance, max_iter=1000)
    return [sum(ranks[word] for word in words) for words in bags]


def top_ten(texts: Iterable[str]) -> list[int]:
    """The positions of the best posts, earliest first among equals."""
    scores = post_scores([bag(text) for text in texts])
    return heapq.nlargest(10, range(len(scores)), key=lambda post: round(scores[post], 12))


def moments(path: str, window: str) -> list[dict[str, object]]:
    import pandas as pd

    posts = pd.read_json(path, lines=True, dtype=False)
    posts["time"] = pd.to_datetime(posts["time"], utc=True, format="ISO8601")
    posts = posts.drop_duplicates("id").sort_values(["time", "id"])
    return [
        {
            "start": start.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "count": len(group),
            "summary": group.iloc[top_ten(group["text"])][["id", "text"]].to_dict("records"),
        }
        for start, group in posts.groupby(posts["time"].dt.floor(window))
    ]


if __name__ == "__main__":
    json.dump({"moments": moments(*sys.argv[1:])}, sys.stdout)
