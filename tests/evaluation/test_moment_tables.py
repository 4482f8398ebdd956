from datetime import UTC, datetime
from pathlib import Path

import polars as pl
import pytest

from hearsay import params as settings
from hearsay.errors import InputError
from hearsay.evaluation.splits import PHEME_5
from hearsay.folder import Folder
from hearsay.papers.tables import moment_tables
from hearsay.training import tracking


def burst(event, start):
    """Thirty calm windows, then a burst with whose first post a story begins."""
    first = int(start.timestamp())
    return [
        {"event": event, "id": f"{window}-{post}", "time": first + 300 * window + post, "text": f"gauge {post % 5}"}
        | {"story": "dam" if (window, post) == (30, 0) else None}
        for window, count in enumerate([5] * 30 + [90, 40, 5])
        for post in range(count)
    ]


def test_the_tables_and_plots_are_written_and_logged(tmp_path, monkeypatch):
    monkeypatch.setattr(moment_tables, "SEEDS", range(1))
    monkeypatch.setattr("hearsay.evaluation.quiet_streams.LEVELS", (10,))
    folder = Folder(tmp_path)
    folder.data.mkdir()
    pheme = [row for event in PHEME_5 for row in burst(event, datetime(2015, 1, 1, tzinfo=UTC))]
    days = {event: datetime(*first.timetuple()[:3], tzinfo=UTC) for event, (first, *_) in moment_tables.TABLE_4.items()}
    times = [row for event, day in days.items() for row in burst(event, day)]
    for name, rows in {"pheme": pheme, "crisislex": times, "crisislex-times": times}.items():
        pl.DataFrame(rows, infer_schema_length=None).write_ndjson(folder.data / f"{name}.jsonl")

    result = moment_tables.reproduce(folder, settings.load())

    metrics = tracking.find_run(folder, result["run"]).data.metrics
    assert (metrics["onsets/adaptive/flagged"], metrics["onsets/adaptive/found"]) == (5, 5)
    assert metrics["table_5/all/flagged_by_han"] == 5
    assert "| 2013_Russia_meteor | 33 (337) |" in result["markdown"]
    assert len(list(Path(result["folder"]).glob("*.png"))) == 7


def test_without_the_data_it_says_to_fetch(tmp_path):
    with pytest.raises(InputError, match="hearsay fetch"):
        moment_tables.reproduce(Folder(tmp_path), settings.load())
