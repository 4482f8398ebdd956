"""One event's posts, kept in threads as they come, change and go."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.posts.reposts import originals
from hearsay.posts.revisions import Revisions
from hearsay.posts.threads import build_threads
from hearsay.stories.links import HELD, Link, Links, Post, Row, to_posts, to_rows, to_table

_LAT = HELD.names().index("lat")

# For rows of a threaded table: `unjudgeable` and `multilingual` as a table, and their vectors.
Encode = Callable[[pl.DataFrame], tuple[pl.DataFrame, Iterable[Embeddings]]]


@dataclass(slots=True, eq=False)
class Node:
    """A row of the threaded table: a post that is no repost, or an absent original `rebuilt` from its reposts."""

    id: str
    time: int
    text: str | None
    row: Row
    thread: str
    parent: str | None
    depth: int
    rebuilt: bool
    reposts: set[str] = field(default_factory=set)
    unjudgeable: str | None = None
    multilingual: bool = False
    quoted: bool = False  # as evidence on its story
    vector: Embeddings = field(init=False)


class Touched(NamedTuple):
    """The threads that began, changed or ended, the thread of each post that was placed, and the posts that went."""

    threads: set[str]
    placed: dict[str, str]
    deleted: list[str]


class HeldThreads:
    def __init__(self) -> None:
        self.posts: dict[str, Post] = {}
        self.nodes: dict[str, Node] = {}
        self.threads: dict[str, dict[str, Node]] = {}
        self.reach: Counter[str] = Counter()  # of each thread
        self._originals: dict[str, Node] = {}  # of each repost
        self._links = Links()

    def update(self, posts: pl.DataFrame, deleted: Collection[str], encode: Encode) -> Touched:
        """A post takes the place of the held one with its id. The reposts of a deleted post go with it."""
        disturbed: list[Link] = []
        gone = self.posts.keys() & deleted
        gone.update(*(self.nodes[name].reposts for name in gone if name not in self._originals))
        for name in gone:
            disturbed += self._links.led_by(self.posts[name])
            self._links.remove(self.posts.pop(name))
        new = [post for post in to_posts(posts) if not self._is_same(post)] if len(posts) else []
        for post in new:
            if before := self.posts.get(post.id):
                disturbed += self._links.led_by(before)
                self._links.remove(before)
            self.posts[post.id] = post
            self._links.add(post)

        loose = self._loosened(new, disturbed)
        nodes_before = {name: self.nodes[name] for name in loose if name in self.nodes}
        touched = self._detach(loose | gone)
        placed = self._place(loose & self.posts.keys(), nodes_before, encode)
        return Touched(touched | set(placed.values()), placed, sorted(gone.difference(self.posts)))

    def forget(self, thread: str, keep: int = 0) -> None:
        """All of a thread, or all but its first post and the latest `keep`."""
        names = {name for node in self.threads[thread].values() for name in (node.id, *node.reposts)}
        if keep:
            in_time = sorted(names & self.posts.keys(), key=lambda name: self.posts[name].time)
            source = self.nodes[thread]
            first = next((name for name in in_time if name in source.reposts), thread) if source.rebuilt else thread
            names -= {thread, first, *in_time[-keep:]}
            names |= {repost for name in names if name in self.nodes for repost in self.nodes[name].reposts}
        self._detach(names)
        for name in names & self.posts.keys():
            self._links.remove(self.posts.pop(name))

    def thread_of(self, post: str) -> str | None:
        """A repost's thread is its original's."""
        node = self._originals.get(post) or self.nodes.get(post)
        return node.thread if node else None

    def latest(self, thread: str) -> int:
        nodes = self.threads[thread].values()
        return max(max([node.time, *(self.posts[name].time for name in node.reposts)]) for node in nodes)

    def table(self, posts: Iterable[str]) -> pl.DataFrame:
        return to_table([self.posts[name].row for name in sorted(posts)])

    def concerned(self, revisions: Revisions) -> set[str]:
        """The posts that these may change."""
        links: list[Link] = [*revisions.posts, *revisions.places, *revisions.first_ids]
        links += ((account,) for account in (*revisions.accounts, *revisions.places))
        return {post.id for link in links for post in self._links.holding(link)}

    def _is_same(self, post: Post) -> bool:
        """A post may come again with only a count changed, as an original does inside each of its reposts."""
        held = self.posts.get(post.id)
        if not held or (held.time, held.text, held.roles) != (post.time, post.text, post.roles):
            return False
        if held.row[_LAT] != post.row[_LAT]:  # its story shows the coordinates, which may have been withdrawn
            return False
        held.row = post.row
        if post.id not in self._originals:
            self.nodes[post.id].row = post.row
        return True

    def _loosened(self, new: list[Post], disturbed: list[Link]) -> set[str]:
        """The posts and nodes whose places may change with the `new` posts and the leaders of `disturbed` links."""
        loose, seen, waiting = set[str](), set[Link](), list(new)
        while waiting or disturbed:
            if waiting:
                if (post := waiting.pop()).id not in loose:
                    loose.add(post.id)
                    disturbed += self._links.led_by(post)
            elif (link := disturbed.pop()) not in seen:
                seen.add(link)
                waiting += (post for post in self._links.holding(link) if link in post.names)
                if isinstance(link, str) and (node := self.nodes.get(link)):
                    waiting += (self.posts[name] for name in (link, *node.reposts) if name in self.posts)
                    disturbed += self.threads.get(link, ())
        return loose | (self.nodes.keys() & seen)

    def _detach(self, names: set[str]) -> set[str]:
        touched, nodes = set(), self.nodes.keys() & names
        for name in self._originals.keys() & names:
            node = self._originals.pop(name)
            node.reposts.remove(name)
            self.reach[node.thread] -= 1
            touched.add(node.thread)
            if node.rebuilt and not node.reposts and len(self.threads[node.thread]) == 1:
                nodes.add(node.id)
        for name in nodes:
            thread = self.nodes.pop(name).thread
            del self.threads[thread][name]
            self.reach[thread] -= 1
            touched.add(thread)
            if not self.threads[thread]:
                del self.threads[thread], self.reach[thread]
        return touched

    def _place(self, loose: set[str], before: dict[str, Node], encode: Encode) -> dict[str, str]:
        if not loose:
            return {}
        posts = self.table(self._with_leaders(loose))
        reposts = originals(posts)
        threaded = build_threads(posts, reposts)
        original_of = dict(reposts.select("id", "original").iter_rows())
        # The leaders keep the places that they have.
        threaded = threaded.filter(pl.Series([name not in self.nodes for name in threaded["id"]], dtype=pl.Boolean))
        columns = threaded.select("id", pl.col("time").to_physical(), "text", "parent_id").iter_rows()
        placed, unread = {}, {}
        for number, (row, (name, time, text, parent)) in enumerate(zip(to_rows(threaded), columns, strict=True)):
            above = self.nodes.get(parent)
            thread, depth = (above.thread, above.depth + 1) if above else (name, 0)
            rebuilt = name in original_of or name not in self.posts
            node = self.nodes[name] = Node(name, time, text, row, thread, parent, depth, rebuilt)
            self.threads.setdefault(thread, {})[name] = node
            self.reach[thread] += 1
            placed[name] = thread
            if name in before and before[name].text == text:
                old = before[name]
                node.unjudgeable, node.multilingual, node.vector = old.unjudgeable, old.multilingual, old.vector
            else:
                unread[number] = node
        if unread:
            marks, vectors = encode(threaded[list(unread)])
            for node, mark, vector in zip(unread.values(), marks.iter_rows(), vectors, strict=True):
                node.unjudgeable, node.multilingual = mark
                node.vector = vector.copy()  # or one row would keep its whole batch in memory
        for name in sorted(loose & original_of.keys()):
            node = self._originals[name] = self.nodes[original_of[name]]
            node.reposts.add(name)
            self.reach[node.thread] += 1
            placed[name] = node.thread
        return placed

    def _with_leaders(self, loose: set[str]) -> set[str]:
        """A leader that is a repost stands for its original, so that is needed too."""
        needed, waiting = set(loose), list(loose)
        while waiting:
            for leader in map(self._links.leader, self.posts[waiting.pop()].names):
                if leader.id not in needed:
                    needed.add(leader.id)
                    waiting += [leader.id] * (leader.id in self._originals)
        return needed


def as_threaded(nodes: Sequence[Node]) -> tuple[pl.DataFrame, Embeddings]:
    """The threaded table of nodes that are `in_order`, and their vectors. A thread's first post must be among them."""
    present = {node.id for node in nodes}
    parents = [node.parent if node.parent is None or node.parent in present else node.thread for node in nodes]
    threaded = to_table([node.row for node in nodes]).with_columns(
        thread=pl.Series([node.thread for node in nodes], dtype=pl.String),
        parent_id=pl.Series(parents, dtype=pl.String),
        reposts=pl.Series([len(node.reposts) for node in nodes], dtype=pl.Int64),
        depth=pl.Series([node.depth for node in nodes], dtype=pl.Int64),
        multilingual=pl.Series([node.multilingual for node in nodes], dtype=pl.Boolean),
        unjudgeable=pl.Series([node.unjudgeable for node in nodes], dtype=pl.String),
    )
    return threaded, np.array([node.vector for node in nodes], np.float32)


def in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.thread, node.depth, node.time, node.id))
