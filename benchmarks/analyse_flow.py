"""python -m benchmarks.analyse_flow FILE FOLDER runs the flow `analyse`, with the folder's own Prefect server."""

import sys
from pathlib import Path

from hearsay.cli.launching import flows_recorded
from hearsay.folder import Folder

if __name__ == "__main__":
    file, root = map(Path, sys.argv[1:])
    with flows_recorded(Folder(root)):
        from hearsay.flows.analyse import analyse

        analyse([file], root, root / "runs" / "report")
