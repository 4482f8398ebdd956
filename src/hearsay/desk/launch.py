"""Starting a desk in a working folder."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

import msgspec
import polars as pl
import uvicorn

from hearsay import sample
from hearsay.desk import webhooks
from hearsay.desk.checking import Checks
from hearsay.desk.running import REPLAY, Desk
from hearsay.desk.store.database import FILE, Store
from hearsay.desk.web.app import application
from hearsay.desk.web.visit import address_of
from hearsay.errors import InputError
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder, write_atomically
from hearsay.params import Params
from hearsay.scoring.champion import load_champion
from hearsay.service.guard import TOKEN, Guard
from hearsay.service.launch import check_listening
from hearsay.sources import ReadOptions, write_posts
from hearsay.sources.collectors import Collection

LEAD_IN = timedelta(minutes=10)  # of the quiet hours before each of the sample's events
SWITCH_SECONDS = 0.0005  # SQLite lets go of the interpreter at every row, and must not wait 5 ms to get it back


def sample_source(folder: Folder) -> str:
    """The fictional posts as a source. They and their evidence are written into the folder."""
    path = folder.root / "sample.jsonl"
    if not path.exists():
        begins = pl.col("time").filter(pl.col("story").is_not_null()).min().over("event")
        write_posts(sample.posts().filter(pl.col("time") > begins - LEAD_IN), path)
    write_atomically(folder.evidence / "sample.jsonl", msgspec.json.Encoder().encode_lines(sample.evidence()))
    return f"{REPLAY}{path}"


def launch(
    folder: Folder,
    params: Params,
    sources: Sequence[str],
    options: ReadOptions,
    evidence: Sequence[Path],
    trusted: Sequence[str],
    host: str,
    port: int,
    say: Callable[[str], None],
) -> None:
    """Run until SIGTERM or Ctrl-C."""
    collection, hooks = Collection(sources, options, say), webhooks.from_environment()
    guard = Guard(os.environ.get(TOKEN, "").strip(), elsewhere=False)
    try:
        guard.check_address(host)
    except InputError:
        raise InputError(
            f"Other machines could reach the desk on {host}. Set {TOKEN}, for people to sign in with."
        ) from None
    store = Store(folder.root / FILE)
    host = check_listening(host, port, guard)
    champion = load_champion(folder, params)
    checker = Checker.open(folder, params, champion.encoder, evidence, options).trusting(trusted)
    for problem in checker.problems():
        say(problem)
    desk = Desk(store, folder, params, champion, Checks(checker), collection, say)

    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    site = (params.desk.address or f"http://{name}:{port}").rstrip("/")
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(50_000)  # at the default, a tenth of a busy round goes to walking the held posts
    app = application(desk, guard, say)
    desk.start(hooks, lambda event, story: site + address_of("story", event, story))
    say(f"The desk is at {site}/, and its store is {store.path}. Stop it with Ctrl-C.")
    signal.signal(signal.SIGTERM, lambda *_: None)  # Uvicorn raises it again once it has stopped
    uvicorn.run(app, host=host, port=port, log_level="error", ws="none", timeout_graceful_shutdown=5)
    if not desk.stop():
        os._exit(0)  # a model that is still running would crash an ordinary exit
