"""What training and monitoring read from a desk's store, whether or not the desk is running."""

from pathlib import Path

import polars as pl

from hearsay.desk.store import log, posts
from hearsay.desk.store.database import FILE, reading
from hearsay.posts.reposts import fold_reposts, originals
from hearsay.posts.table import KEY, VERACITIES, conform

_TIME = pl.Datetime("us", "UTC")


def store_in(folder: Path) -> Path | None:
    return folder / FILE if (folder / FILE).is_file() else None


def labelled_posts(store: Path, everything: bool = True) -> pl.DataFrame:
    """The posts table, with `rumour` and `veracity` on the first post of each thread of a decided story.

    True, false and unverified are rumours, and `not_rumour` is not. No post gets a `story`, since the model made them.
    Without `everything`, it has only the posts of those stories.
    """
    decided = (
        "FROM placements JOIN stories ON number = story WHERE status IN ('true', 'false', 'unverified', 'not_rumour')"
    )
    with reading(store) as db:
        table = conform(posts.load(db, "true" if everything else f"number IN (SELECT post {decided})"))
        rows = db.run(f"SELECT DISTINCT nullif(event, ''), thread, status {decided}").fetchall()
    labels = pl.DataFrame(rows, dict.fromkeys([*KEY, "status"], pl.String), orient="row").select(
        *KEY,
        rumour=pl.col("status") != "not_rumour",
        veracity=pl.when(pl.col("status").is_in(VERACITIES)).then("status"),
    )
    # A thread may begin with an original that only its reposts show.
    rebuilt = fold_reposts(table, originals(table)).join(table, KEY, "anti", nulls_equal=True)
    table = pl.concat([table, conform(rebuilt.join(labels, KEY, "semi", nulls_equal=True))])
    labelled = table.drop("rumour", "veracity").join(labels.unique(KEY), KEY, "left", nulls_equal=True)
    return conform(labelled).sort("event", "time", "id")


def scores(store: Path) -> pl.DataFrame:
    """Each score that a model gave a story, before evidence and decisions were applied, in order of `time`.

    The columns are event, story, time, model, priority and verdict, and then the story's `first_seen`, its `status`
    now, and when that was `decided`. A score stands until the story's next. Stories that were merged away are left out.
    """
    with reading(store) as db:
        rows = db.run(
            "SELECT nullif(event, ''), id, model, scores.priority, scores.verdict, status, time, first_seen, number "
            "FROM scores JOIN stories ON number = story WHERE merged_into IS NULL ORDER BY scores.rowid"
        ).fetchall()
        decided = {story: entry["time"] for story, entry in log.decisions(db).items()}
    texts = dict.fromkeys(("event", "story", "model", "priority", "verdict", "status"), pl.String)
    kinds = texts | dict.fromkeys(("priority", "time", "first_seen", "decided"), pl.Float64)
    table = pl.DataFrame([(*row, decided.get(number)) for *row, number in rows], kinds, orient="row")
    return table.with_columns((pl.col("time", "first_seen", "decided") * 1e6).cast(pl.Int64).cast(_TIME))
