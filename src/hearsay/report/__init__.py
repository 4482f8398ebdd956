"""What people read: the page, the spreadsheet of stories, and the terminal's tables."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hearsay.analysis import Analysis


def write(analysis: "Analysis", directory: Path) -> list[Path]:
    """Write report.html, analysis.json and stories.csv, and return their paths in that order."""
    # `hearsay moments` imports this package for its tables, and must not wait for Jinja.
    from hearsay.report import files

    return files.write(analysis, directory)
