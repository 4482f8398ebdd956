"""What a result came from: hashes of data, settings and code, and the git commit."""

import ast
import getpass
import hashlib
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
import polars as pl

PACKAGE = Path(__file__).parents[1]


def digest(*parts: object) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:16]


def table_hash(table: pl.DataFrame) -> str:
    """A hash of the table's text, since Polars' own hashes change between its versions."""
    total = hashlib.sha256()
    for rows in table.iter_slices(50_000):
        total.update(rows.write_ndjson().encode())
    return total.hexdigest()[:16]


def files_hash(directory: Path) -> str:
    return digest({path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()})


@cache
def source_hash(*modules: str) -> str:
    """A hash of these modules and of every module of hearsay that they import. Comments and layout do not count."""
    trees: dict[str, ast.Module] = {}
    waiting = list(modules)
    while waiting:
        if (name := waiting.pop()) not in trees and (path := _source(name)):
            trees[name] = ast.parse(path.read_bytes())
            waiting += _imports(trees[name])
    return digest({name: ast.unparse(tree) for name, tree in trees.items()})


@cache
def code_tags() -> dict[str, str]:
    """The release, and in a checkout of hearsay the commit, under the names that MLflow's pages show."""
    tags = {"mlflow.source.name": f"hearsay {version('hearsay')}", "mlflow.source.type": "LOCAL"}
    with suppress(KeyError, OSError):  # a container's user may have no name
        tags["mlflow.user"] = getpass.getuser()
    with suppress(OSError, subprocess.CalledProcessError):
        _git("ls-files", "--error-unmatch", "__init__.py")  # an installed copy may lie in someone else's repository
        tags["mlflow.source.git.commit"] = _git("rev-parse", "HEAD")
        tags["uncommitted_changes"] = str(bool(_git("status", "--porcelain", ".", "../../flows"))).lower()
    return tags


def without_password(text: str) -> str:
    """Addresses as they may be shown."""
    return re.sub(r"://[^/\s]*@", "://", text)


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, cwd=PACKAGE, capture_output=True, text=True, check=True).stdout.strip()


def _source(module: str) -> Path | None:
    """The module's file. Settings are left out: their values are hashed instead."""
    package, *inner = module.split(".")
    if package != "hearsay" or not inner or inner[0] == "params":
        return None
    stem = PACKAGE.joinpath(*inner)
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
