"""A process that finishes a promotion whose own process is killed: `python -m hearsay.training.release.standby FOLDER`.

The files and the registry cannot change in one step, so without it they would differ until the next command.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hearsay.folder import Folder


@contextmanager
def standing_by(folder: Folder) -> Iterator[None]:
    """It has a session of its own, so that it outlives a closed terminal and a signal to the whole job."""
    command = [sys.executable, "-P", "-m", __name__, str(folder.root)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as standby:
        try:
            yield
        finally:
            standby.kill()


if __name__ == "__main__":
    sys.stdin.read()  # it ends only when the caller dies
    from hearsay.training.release.promotion import settle

    settle(Folder(Path(sys.argv[1])))
