"""Other tools' tables and the apps' own exports. All the posts are fictional."""

import json
from pathlib import Path

import pytest

from hearsay.posts.table import iso
from hearsay.sources import ReadOptions, read

EXPORTS = Path(__file__).parent / "cases" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_needs_no_option_but_its_zone(name):
    case = EXPECTED[name]
    batch = read(EXPORTS / name, ReadOptions(timezone=case.get("args", [None])[-1]))
    posts = batch.posts.with_columns(time=iso(batch.posts["time"])).filter(context=False)
    assert (len(posts), batch.tally["rejected"]) == (case["posts"], 0)
    for wanted in case["check"]:
        [post] = posts.filter(time=wanted["time"]).to_dicts()
        if name == "telegram-desktop.json":
            wanted = wanted | {key: f"1555000111/{wanted[key]}" for key in ("id", "parent_id") if key in wanted}
        assert {key: post[key] for key in wanted} == wanted
