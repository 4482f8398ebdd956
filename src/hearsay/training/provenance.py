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

from hearsay.errors import HearsayError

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


def files_hash(*paths: Path) -> str:
    """A hash of the content of these files, and of the files in these folders."""
    files = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    return digest([(file.name, file.read_bytes()) for file in files if file.is_file()])


@cache
def source_hash(*modules: str) -> str:
    """A hash of these modules, of all of hearsay that they import, and of their data files. Comments do not count."""
    hashes: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (name := waiting.pop()) not in hashes and (path := _source(name)):
            tree = ast.parse(path.read_bytes())
            hashes[name] = digest(ast.unparse(tree), files_hash(*_data_files(path, tree)))
            waiting += _imports(tree)
    return digest(hashes)


def check_same_code(here: str, callers: str) -> None:
    if here != callers:
        raise HearsayError("A Dask worker has other code than this hearsay. Install the same version on every worker.")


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


def _data_files(source: Path, tree: ast.Module) -> list[Path]:
    """What lies beside a module and is named in it, such as a word list. At the top lie only settings and models."""
    named = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    return [] if source.parent == PACKAGE else sorted(path for path in source.parent.iterdir() if path.name in named)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
