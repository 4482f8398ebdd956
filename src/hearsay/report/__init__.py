"""What people read: the page, the spreadsheet of stories, and the terminal's tables."""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from hearsay.folder import write_atomically

if TYPE_CHECKING:
    from hearsay.analysis import Analysis


def write(analysis: "Analysis", directory: Path) -> list[Path]:
    """Write report.html, analysis.json and stories.csv, and return their paths in that order."""
    # `hearsay moments` imports this package for its tables, and must not wait for Jinja.
    from hearsay.report import page, sheet

    files = {
        directory / "report.html": page.render(analysis).encode(),
        directory / "analysis.json": msgspec.json.encode(analysis.result) + b"\n",
        sheet.free_path(directory): sheet.render(analysis.result["stories"]),
    }
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)
