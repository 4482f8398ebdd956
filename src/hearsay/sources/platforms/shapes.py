"""The formats that shapes.yaml declares: which objects each one takes, and their rows."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import msgspec
import numpy as np
import polars as pl

from hearsay.posts.table import REFERENCES
from hearsay.sources.declarations import declared
from hearsay.sources.platforms.paths import NOTHING, Found

# These are true where a path leads to anything.
FLAGS = ("bought", "forwarded", "private", "other", "deleted", "restored", "closed", "reopened", "unplaced")
ADDED = ("event", "stance", "rumour", "veracity", "story")  # what a user may add to a platform's object
_JOINED = ("links", "images", "versions", "point")  # these take every value, and not only the first
_OF_THE_ORIGINAL = ("text", "warning", "lang", "links")  # what a repost takes from the post inside it
_EMBEDDING = (*REFERENCES, "around")  # an object at one of these paths is a context post
_TYPED = {"badge": bool, "author_followers": int, "updated": int}  # not worth a detour through text
_DEEPEST = 4
_FIELD = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, eq=False)
class Shape:
    key: str
    has: str = ""
    headers: str = ""
    inside: str = ""
    unwrap: str = ""
    read: str = ""
    embeds: str = ""
    finish: str = ""
    zone: str = ""
    rewrite: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    counted: str = "likes, follows and other events that are not posts"
    paths: Mapping[str, list[str]] = field(default_factory=dict)
    templates: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.key.partition("/")[0]

    def takes(self, objects: Found) -> Collection[int]:
        """The rows of the objects that have one path of each term, and none that is marked with `!`."""
        taken: Collection[int] = objects.rows if self.has else ()
        for term in self.has.split():
            found = [objects.at(path).rows for path in term.lstrip("!").split("|")]
            if term[0] == "!" and any(found):
                taken = set(taken).difference(*found)
            elif term[0] != "!" and objects.rows not in found:
                taken = set().union(*found).intersection(taken) if any(found) else ()
            if not taken:
                break
        return taken

    def with_paths(self, named: Mapping[str, str]) -> "Shape":
        """With the labels that a user may add, and with the paths that the user named before its own."""
        paths = {name: [name] for name in ADDED} | {**self.paths}
        paths |= {name: [path, *paths.get(name, [])] for name, path in named.items() if path}
        return replace(self, paths=paths) if "time" in self.paths else self

    def rows(self, objects: Found, made: dict[str, pl.Series], depth: int = 0) -> pl.DataFrame:
        """`made` with the objects' columns, and below them the rows of the posts inside."""
        length, below, original = len(objects.values), [], dict[str, pl.Series]()
        for name, paths in self.paths.items():
            for found in (found for found in map(objects.at, paths) if found.values):
                if name in FLAGS:
                    cells = Found([True] * len(found.rows), found.rows).column(length, typed=True)
                elif name in _EMBEDDING and (inner := found.objects()).values and depth < _DEEPEST:
                    inherited = {name: made[name].gather(np.array(inner.rows)) for name in {"line", "event"} & {*made}}
                    posts = shapes()[self.embeds or self.key].rows(Found(inner.values), inherited, depth + 1)
                    below.append(posts.with_columns(context=True))
                    places = Found(range(len(inner.rows)), inner.rows).column(length, typed=True)
                    cells = posts["id"].gather(places) if "id" in posts.columns else NOTHING.column(length)
                    for taken in {*_OF_THE_ORIGINAL} & {*posts.columns} if name == "repost_of" else ():
                        original[taken] = _filled(original.get(taken), posts[taken].gather(places))
                else:
                    cells = found.column(length, joined=name in _JOINED, typed=found.kinds == {_TYPED.get(name)})
                made[name] = _filled(made.get(name), cells, joined=name in _JOINED)
                if name not in _JOINED and not made[name].has_nulls():
                    break
        made |= {name: _filled(cells, made.get(name, cells)) for name, cells in original.items()}
        return pl.concat([pl.DataFrame(made), *below], how="diagonal_relaxed") if below else pl.DataFrame(made)

    def derived(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Cells are rewritten, and then a template fills the blanks of its column from those that are not blank."""
        for names, changes in self.rewrite.items():
            for pattern, changed in changes.items() if (present := {*names.split()} & {*rows.columns}) else ():
                rows = rows.with_columns(pl.col(present).str.replace_all(pattern, changed).replace("", None))
        for name, templates in self.templates.items():
            for template in templates:
                if {*(used := _FIELD.findall(template))} <= {*rows.columns}:
                    made = pl.format(_FIELD.sub("{}", template), *used)
                    rows = rows.with_columns((pl.coalesce(name, made) if name in rows.columns else made).alias(name))
        return rows


def _filled(first: pl.Series | None, second: pl.Series, *, joined: bool = False) -> pl.Series:
    if first is None or first.dtype != second.dtype:
        return second if first is None else _filled(first.cast(pl.String), second.cast(pl.String))
    return ((first + " " + second).fill_null(first) if joined else first).fill_null(second)


@cache
def shapes() -> dict[str, Shape]:
    entries = declared("platforms/shapes.yaml")

    def build(key: str) -> Shape:
        entry = dict(entries[key])
        parts = {f"{at}.".lstrip("."): build(other) for at, other in entry.pop("with", {}).items()}
        settings = {name: entry.pop(name) for name in Shape.__annotations__ if name in entry}
        paths = {name: [path for path in value.split() if "{" not in path] for name, value in entry.items()}
        templates = {name: re.findall(r"\S*\{\S*", value) for name, value in entry.items() if "{" in value}
        for prefix, part in parts.items():
            templates, settings["finish"] = {**part.templates, **templates}, settings.get("finish") or part.finish
            settings["rewrite"] = {**part.rewrite, **settings.get("rewrite", {})}
            for name, found in part.paths.items():
                paths[name] = paths.get(name, []) + [prefix + path for path in found]
        return Shape(key, **settings, paths=paths, templates=templates)

    return {key: build(key) for key in entries}


def shape_of(value: object) -> Shape | None:
    objects = Found([value])
    return next((shape for shape in shapes().values() if shape.takes(objects)), None)


@cache
def fields(shape: Shape) -> Any:
    """A Struct by which the parser skips whatever no path of the shape leads through. A * keeps all below it."""
    inner = shapes()[shape.embeds or shape.key].paths
    below = [f"{path}.*" if _embeds(name, path) else path for name, paths in inner.items() for path in paths]
    wanted = [*re.split(r"[\s|!]+", f"{shape.has} {shape.inside}"), *ADDED]
    for name, paths in shape.paths.items():
        wanted += [*paths, *(f"{path}.{rest}" for path in paths if _embeds(name, path) for rest in below)]
    tree: dict[str, Any] = {}
    for path in wanted:
        node = tree
        for key, equals, _ in (step.partition("=") for step in path.split(".") if step):
            child = node.setdefault(key, {})
            node = node if equals else child
    return _struct(tree)


def _embeds(name: str, path: str) -> bool:
    return name in _EMBEDDING and not path.lower().endswith(("id", "str", "uri"))


def _struct(tree: Mapping[str, Any]) -> Any:
    names = {f"field{place}": key for place, key in enumerate(tree)}
    kinds = (_struct(node) if node and "*" not in node else None for node in tree.values())
    kinds = (kind | list[kind | str] | str | None if kind else Any for kind in kinds)  # type: ignore[valid-type]
    wanted = [(name, kind, None) for name, kind in zip(names, kinds, strict=True)]
    return msgspec.defstruct("Wanted", wanted, rename=names, gc=False)
