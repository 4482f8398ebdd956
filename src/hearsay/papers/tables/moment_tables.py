"""Han & Ciravegna's Tables 4 and 5 on the data that is public, and the detectors side by side."""

from collections.abc import Mapping, Sequence
from datetime import date
from statistics import fmean
from typing import Any

import msgspec
import numpy as np
import polars as pl
from msgspec.structs import replace

from hearsay.evaluation import onsets, quiet_streams
from hearsay.evaluation.onsets import Score, Series, score, total
from hearsay.evaluation.splits import PHEME_5
from hearsay.folder import Folder
from hearsay.papers.tables.beside_paper import DATA, Cell, Table, save_report
from hearsay.papers.tables.moment_plots import compare_detectors
from hearsay.params import Params
from hearsay.params.detectors import AdaptiveParams, Detectors, HsiehParams
from hearsay.sources import read
from hearsay.training.datasets import fetched
from hearsay.training.provenance import table_hash
from hearsay.training.tracking import log_run

COMPARED = ("han", "hsieh", "zubiaga", "adaptive")
DRAWS = 100
SEEDS = range(3)
MOST_FALSE_ALARMS = 0.02

# The days in the paper's Table 2, and its Table 4: windows, Han, Zubiaga, and Hsieh's fewest and most.
TABLE_4 = {
    "2012_Italy_earthquakes": (date(2012, 5, 18), date(2012, 5, 31), (3585, 40, 13, 126, 180)),
    "2013_Russia_meteor": (date(2013, 2, 14), date(2013, 2, 15), (337, 29, 191, 20, 50)),
}

Simulated = Mapping[tuple[str | None, float], Sequence[Series]]  # by what is planted and the level: one for each seed


def reproduce(folder: Folder, params: Params) -> dict[str, Any]:
    """Write the tables and plots under runs/reports, and log them as one run."""
    data = {path.stem: read(path).posts for path in fetched(folder, *DATA["han"])}
    constants = params.detectors
    crises = {
        event: onsets.series(
            data["crisislex-times"].filter(pl.col("time").dt.date().is_between(first, last), event=event)
        )
        for event, (first, last, _) in TABLE_4.items()
    }
    events = {str(event): posts for (event,), posts in data["pheme"].partition_by("event", as_dict=True).items()}
    streams = {event: onsets.series(posts) for event, posts in events.items()}
    starts = {event: onsets.story_onsets(posts) for event, posts in events.items()}
    simulated = _simulate(data["crisislex"], data["pheme"].drop_nulls("story"))
    flagged, chosen = _flag_pheme(streams, starts, simulated, constants)

    tables = {
        "table_4": table_4(crises, constants),
        "table_5": table_5(streams, starts, flagged),
        "onsets": _onsets_table(flagged, starts),
        "constants": _constants_table(chosen),
        "quiet": _quiet_table(simulated, constants),
    }
    markdown = "\n".join(["## Han & Ciravegna\n", *(table.markdown() for table in tables.values())])
    files = {"tables.md": markdown.encode(), "tables.json": msgspec.json.encode(tables)}
    for event, stream in (crises | {event: streams[event] for event in PHEME_5}).items():
        marks = {name: stream.flagged(name, constants) for name in COMPARED}
        files[f"{event}.png"] = compare_detectors(event, stream, marks, starts.get(event, []))
    metrics = {
        f"{name}/{row}/{column}".replace(",", "").replace(" ", "_"): cell.ours
        for name, table in tables.items()
        for row, cells in table.rows.items()
        for column, cell in cells.items()
    }
    tags = {"kind": "paper"} | {f"{name}_hash": table_hash(posts) for name, posts in data.items()}
    settings = msgspec.to_builtins(constants)
    run = log_run(folder, "papers", "Han & Ciravegna", params=settings, metrics=metrics, tags=tags, artifacts=files)
    return {"run": run, "folder": save_report(folder, "han", run, files), "markdown": markdown, "metrics": metrics}


def table_4(crises: Mapping[str, Series], constants: Detectors) -> Table:
    draws = np.random.default_rng(0).uniform([0.7, 1.5], [1.0, 2.0], (DRAWS, 2)).tolist()
    rows = {}
    for event, stream in crises.items():
        hsieh = [len(stream.flagged("hsieh", replace(constants, hsieh=HsiehParams(*draw)))) for draw in draws]
        ours = {
            "windows": stream.indices[-1] - stream.indices[0] + 1,
            **{name: len(stream.flagged(name, constants)) for name in ("han", "zubiaga")},
            "hsieh, fewest": min(hsieh),
            "hsieh, most": max(hsieh),
        }
        rows[event] = {name: Cell(ours[name], paper) for name, paper in zip(ours, TABLE_4[event][2], strict=True)}
        rows[event]["adaptive"] = Cell(len(stream.flagged("adaptive", constants)))
    return Table("Table 4: windows flagged (the paper's in brackets)", rows, 0)


def table_5(
    streams: Mapping[str, Series], starts: Mapping[str, list[int]], flagged: Mapping[str, Mapping[str, set[int]]]
) -> Table:
    """The paper expects rumours to appear in windows that rise, and finds ten of its eleven in flagged ones."""
    rows = {}
    for event in PHEME_5:
        counts = {index: window.posts for index, window in zip(*streams[event][:2], strict=True)}
        rising = {index for index, count in counts.items() if count > counts.get(index - 1, 0)}
        kinds = {"stories": set(counts), "in a rising window": rising}
        kinds |= {f"flagged by {name}": flagged[name][event] for name in COMPARED}
        rows[event] = {name: sum(start in windows for start in starts[event]) for name, windows in kinds.items()}
    rows["all"] = {name: sum(row[name] for row in rows.values()) for name in rows[PHEME_5[0]]}
    cells = {event: {name: Cell(count) for name, count in row.items()} for event, row in rows.items()}
    return Table("Table 5: the window in which each of PHEME's rumours first appears", cells, 0)


def _flag_pheme(
    streams: Mapping[str, Series], starts: Mapping[str, list[int]], simulated: Simulated, constants: Detectors
) -> tuple[dict[str, dict[str, set[int]]], dict[str, AdaptiveParams]]:
    """Each detector's windows in each event, and the constants that `adaptive` chose without that event.

    The four events that choose may flag their share, by posts, of the budget for all five.
    """
    flagged = {name: {event: stream.flagged(name, constants) for event, stream in streams.items()} for name in COMPARED}
    posts = {event: sum(window.posts for window in streams[event].windows) for event in PHEME_5}
    allowed = onsets.BUDGET / sum(posts.values())
    quiet = [stream for (plant, _), seeds in simulated.items() if plant is None for stream in seeds]
    tried = {
        candidate.adaptive: {event: stream.flagged("adaptive", candidate) for event, stream in streams.items()}
        for candidate in onsets.candidates(constants)
        if all(
            quiet_streams.false_alarms(stream.flagged("adaptive", candidate)) <= MOST_FALSE_ALARMS for stream in quiet
        )
    } or {constants.adaptive: flagged["adaptive"]}
    scores = {option: {event: score(tried[option][event], starts[event]) for event in PHEME_5} for option in tried}
    chosen = {
        held_out: onsets.choose(scores, {event: allowed * posts[event] for event in PHEME_5 if event != held_out})
        for held_out in (*PHEME_5, "none")
    }
    flagged["adaptive as in params.yaml"] = flagged["adaptive"]
    flagged["adaptive"] = {event: tried[chosen.get(event, chosen["none"])][event] for event in streams}
    flagged["adaptive on times alone"] = {
        event: Series.of(*stream[:2]).flagged("adaptive", constants) for event, stream in streams.items()
    }
    flagged["every other window of 40 posts"] = {
        event: {index for index, window in zip(*stream[:2], strict=True) if window.posts >= 40 and index % 2}
        for event, stream in streams.items()
    }
    return flagged, chosen


def _onsets_table(flagged: Mapping[str, Mapping[str, set[int]]], starts: Mapping[str, list[int]]) -> Table:
    rows = {}
    for name, windows in flagged.items():
        scores = {event: score(windows[event], starts[event]) for event in starts}
        five = total(scores[event] for event in PHEME_5)
        small = total([Score(0, 0, 0), *(scores[event] for event in scores if event not in PHEME_5)])
        row = {"flagged": five.flagged, "found": five.found, "percent": 100 * five.found / five.onsets}
        row |= {event: scores[event].found for event in PHEME_5}
        row |= {"flagged in the small events": small.flagged, f"found of their {small.onsets}": small.found}
        rows[name] = {column: Cell(figure) for column, figure in row.items()}
    return Table("Story onsets in PHEME-5, found in their window or the next", rows, 0)


def _constants_table(chosen: Mapping[str, AdaptiveParams]) -> Table:
    rows = {event: {name: Cell(getattr(option, name)) for name in onsets.GRID} for event, option in chosen.items()}
    return Table("The constants of `adaptive`, by the event left out of their choice", rows, 2)


def _simulate(pool: pl.DataFrame, claims: pl.DataFrame) -> Simulated:
    """A claim is one of PHEME's source posts, and a reworded claim is all those that tell one rumour."""
    pool, sources = (posts.select("text", "parent_id", "repost_of") for posts in (pool, claims))
    stories = claims.select("event", "story", *sources.columns).partition_by("event", "story", include_key=False)
    plants: dict[str | None, tuple[str | None, list[pl.DataFrame]]] = {
        None: (None, []),
        "trickle": (None, []),
        "rise": ("rise", []),
        "claim": ("claim", list(sources.iter_slices(1))),
        "reworded claim": ("claim", stories),
    }
    simulated = {
        (name, level): [quiet_streams.simulate(level, pool, seed, plant, planted) for seed in SEEDS]
        for name, (plant, planted) in plants.items()
        for level in (quiet_streams.TRICKLES if name == "trickle" else quiet_streams.LEVELS)
        if plant != "claim" or level >= 100
    }
    return simulated | {
        ("second burst", quiet_streams.SECOND_BURST_LEVEL): list(map(quiet_streams.second_bursts, SEEDS))
    }


def _quiet_table(simulated: Simulated, constants: Detectors) -> Table:
    rows = {}
    for name in COMPARED:
        figures: dict[str, list[float]] = {}
        for (plant, _), seeds in simulated.items():
            marks = [stream.flagged(name, constants) for stream in seeds]
            if plant in (None, "trickle"):
                level = {"false alarms" + " in a trickle" * bool(plant): fmean(map(quiet_streams.false_alarms, marks))}
            else:
                found, on_decays, false = map(fmean, zip(*map(quiet_streams.planted_alarms, marks), strict=True))
                level = {f"{plant}s found": found}
                if plant != "second burst":  # whose first bursts are rightly flagged
                    level |= {f"alarms in a {plant}": on_decays, f"alarms among {plant}s": false}
            for column, share in level.items():
                figures.setdefault(column, []).append(100 * share)
        rows[name] = {column: Cell((min if "found" in column else max)(each)) for column, each in figures.items()}
    return Table(f"Quiet streams: per cent at the worst level, as the mean of {len(SEEDS)} seeds", rows, 1)
