import subprocess
import sys
from zoneinfo import ZoneInfo

from hearsay.report.terminal import show

UNRULY = "\x1b[2J\x1b]0;title\x07 [bold red]loud[/] :smile: \x9b31m \u202eevil\rover\nnext"


def moment(text, event=None):
    summary = [{"id": "1", "text": text, "copies": 1400}]
    span = {"start": "2026-03-02T04:10:00Z", "end": "2026-03-02T04:15:00Z"}
    return {"event": event, **span, "count": 2120, "reason": "2,120 posts where 31 were expected", "summary": summary}


def test_a_moment_shows_its_time_its_reason_and_its_copies(capsys):
    show({"window": "5m", "moments": [moment("The bridge is down", "flood")]})
    assert capsys.readouterr().out.splitlines()[:2] == [
        "flood: 2 Mar 2026, 04:10–04:15. 2,120 posts where 31 were expected",
        "  1,400x  The bridge is down",
    ]


def test_no_escape_code_gets_through_and_markup_stays_as_written(capsys):
    problem = {"file": UNRULY, "line": 3, "reason": UNRULY}
    tally = {"read": 2, "kept": 1, "duplicates": 0, "rejected": 1, "problems": [problem], "notes": [UNRULY]}
    show({"input": tally, "window": "5m", "moments": [moment(UNRULY, UNRULY)]})
    shown = capsys.readouterr().out
    assert shown.replace("\n", "").isprintable()
    assert shown.count("[bold red]loud[/] :smile:") == 5


def test_an_analysis_leads_with_its_first_story_and_says_how_many_there_are(sample_analysis, capsys):
    stories = sample_analysis.result["stories"]
    show(sample_analysis.result | {"threads_left": 1234})
    shown = capsys.readouterr().out
    budget, title, _, first = shown.splitlines()[:4]
    assert title == f"Check first: 20 of {len(stories)} stories (--json has them all)"
    assert first.split(maxsplit=2) == ["0.90", str(stories[0]["reach"]), stories[0]["headline"]]
    assert shown.splitlines()[4].strip() == "Likely false. Its label says so."
    assert "left 1,234" in budget


def test_a_story_with_no_verdict_shows_its_reasons_in_the_chosen_zone(capsys):
    story = {"event": None, "headline": "Dam burst", "first_seen": "2026-03-02T23:10:00Z", "reach": 9, "priority": 0.5}
    story |= {"verdict": "undecided", "reason": "Nothing settles it.", "signals": ["9 posts call this false"]}
    show({"stories": [story | {"only_denied": True}]}, ZoneInfo("Asia/Kolkata"))
    assert [line.strip() for line in capsys.readouterr().out.splitlines()[3:]] == [
        "(First seen 3 Mar 2026, 04:40. Known only from its denials. 9 posts call this false.)",
        "",
    ]


def test_a_terminal_gets_lines_that_fit_it(sample_analysis, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "72")
    show(sample_analysis.result)
    assert max(map(len, capsys.readouterr().out.splitlines())) <= 72


def test_the_tables_load_no_heavy_library():
    code = "import sys, hearsay.report.terminal; print({'jinja2', 'rich', 'polars', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
