"""What a command does before and around a flow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hearsay.errors import InputError

if TYPE_CHECKING:
    from hearsay.folder import Folder
    from hearsay.params import Params


@contextmanager
def flows_recorded(folder: "Folder") -> Iterator[None]:
    """Import and call a flow in this block. Its progress goes to standard error, and its record to Prefect."""
    import logging

    from hearsay.cli.output import say
    from hearsay.flows.servers.engine import prefect_api

    class Progress(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(record.getMessage())

    logging.raiseExceptions = False  # or Prefect reports each line of log that a server which is down did not take
    with prefect_api(folder):
        from hearsay.flows.steps.tasks import log

        log.addHandler(progress := Progress())
        try:
            yield
        finally:
            log.removeHandler(progress)


def given_settings(changes: list[str] | None, **experiment: object) -> dict[str, Any]:
    import yaml

    settings = {}
    for change in changes or []:
        name, _, value = change.partition("=")
        with suppress(yaml.YAMLError):
            settings[name] = yaml.safe_load(value)
        if settings.get(name) is None:
            raise InputError(f"--set {change} gives no value. Write NAME=VALUE, or for null, edit params.yaml.")
    return settings | {f"experiment.{name}": value for name, value in experiment.items() if value is not None}


def flow_inputs(
    folder: "Folder",
    files: list[Path] | None,
    sample: bool,
    settings: dict[str, Any],
    check: Callable[["Params"], None],
) -> tuple["Folder", list[Path], dict[str, Any]]:
    """A flow's working folder, files and settings. What is plainly wrong is refused before Prefect starts."""
    import msgspec

    from hearsay import params, sources
    from hearsay.folder import Folder, write_atomically
    from hearsay.sample import evidence, posts
    from hearsay.training.datasets import SAMPLE, stored_files

    if sample:
        if files:
            raise InputError("--sample takes no files. Give one or the other.")
        outer, folder = params.load(folder.root), Folder(folder.runs / "sample")
        if not (folder.root / "params.yaml").exists():
            settings = msgspec.to_builtins(outer) | settings
        sources.write_posts(posts(), folder.root / SAMPLE)
        write_atomically(folder.evidence / "sample.jsonl", msgspec.json.Encoder().encode_lines(evidence()))
        files = [folder.root / SAMPLE]
    loaded = params.load(folder.root, settings)
    check(loaded)
    stored_files(folder, files or [], loaded.experiment)
    return folder, files or [], settings
