"""The gate before training: what Great Expectations expects of a whole data set."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypedDict

import great_expectations as gx
import great_expectations.expectations as expect
import polars as pl
from great_expectations.data_context.types.base import ProgressBarsConfig

from hearsay.evaluation.splits import LATER, event_name, has_label
from hearsay.params import Params
from hearsay.posts.table import KEY, SPLITS, STANCES, VERACITIES
from hearsay.result import InputTally

# No platform is older, so an earlier time is a misread number.
EARLIEST = datetime(1995, 1, 1)
# Enough for a time that was read in the wrong zone.
CLOCK_SLACK = timedelta(days=1)
EXAMPLES = 5

# A table, the expectations on it, and the columns that name one of its rows to the user.
Suite = tuple[pl.DataFrame, list[expect.Expectation], list[str]]


class ExpectationResult(TypedDict):
    """`expectation` is Great Expectations' name for it, and `rule` says it in words."""

    expectation: str
    rule: str
    passed: bool
    failures: int
    examples: list[str]


def validate(
    posts: pl.DataFrame, threaded: pl.DataFrame, tally: InputTally, params: Params, has_start: bool = False
) -> list[ExpectationResult]:
    """A model that starts from a trained one needs neither every class nor several events."""
    size = [_labels(threaded)] if has_start else [_classes(threaded, params), _events(threaded, params)]
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("hearsay").add_dataframe_asset("table")
    whole = asset.add_batch_definition_whole_dataframe("whole")
    checks = []
    for table, expectations, naming in (
        _reading(tally, params),
        _posts(posts),
        _threads(threaded),
        _stories(threaded),
        *size,
    ):
        results = whole.get_batch({"dataframe": table.to_pandas()}).validate(
            gx.ExpectationSuite("training", expectations),
            result_format={"result_format": "SUMMARY", "partial_unexpected_count": EXAMPLES},
        )
        checks += [_check(result, table.select(naming)) for result in results.results]
    return checks


def explain(broken: list[ExpectationResult], result: Path) -> str:
    lines = ["The data set failed validation, so nothing was trained and the champion is as it was."]
    for check in broken:
        lines += [f"Expected: {check['rule']} [{check['expectation']}]. Failed on:"]
        lines += [f"  {example}" for example in check["examples"]]
        if (more := check["failures"] - len(check["examples"])) > 0:
            lines.append(f"  and {more:,} more")
    return "\n".join([*lines, f"Correct the posts, and run again. The whole result is in {result}."])


def _reading(tally: InputTally, params: Params) -> Suite:
    """Readers drop a row that they cannot use. A few may go, but many mean that a column was misread."""
    most = int(params.validation.rejected * tally["read"])
    first = "; ".join(f"{row['file']} line {row['line']}: {row['reason']}" for row in tally["problems"][:EXAMPLES])
    table = pl.DataFrame({"rejected": [tally["rejected"]], "first": [first]})
    rule = f"at most {params.validation.rejected:.0%} of the rows are rejected (validation.rejected)"
    return table, [_between("rejected", None, most, rule)], ["rejected", "first"]


def _posts(posts: pl.DataFrame) -> Suite:
    table = posts.select(
        "id", "stance", "veracity", "split", event=event_name, time=pl.col("time").dt.replace_time_zone(None)
    )
    latest = datetime.now(UTC).replace(tzinfo=None) + CLOCK_SLACK
    expectations = [
        expect.ExpectColumnValuesToNotBeNull(column="id", description="every post has an id"),
        expect.ExpectCompoundColumnsToBeUnique(column_list=KEY, description="no id comes twice in an event"),
        expect.ExpectColumnValuesToNotBeNull(column="time", description="every post has a time"),
        _between("time", EARLIEST, latest, f"every time is between {EARLIEST.year} and now"),
        *(
            expect.ExpectColumnValuesToBeInSet(
                column=column, value_set=values, description=f"{column} is blank or one of {', '.join(values)}"
            )
            for column, values in (("stance", STANCES), ("veracity", VERACITIES), ("split", SPLITS))
        ),
    ]
    return table, expectations, KEY


def _threads(threaded: pl.DataFrame) -> Suite:
    is_source, parent_time = pl.col("depth") == 0, pl.col("time_of_parent")
    parents = threaded.select("event", parent_id="id", time_of_parent="time")
    labelled = pl.any_horizontal(pl.col("rumour", "veracity").is_not_null())
    # Some exports repeat a thread's labels on all its rows, which says nothing new.
    strays = [pl.col(label) != pl.col(label).first().over("event", "thread") for label in ("rumour", "veracity")]
    unanchored = labelled & ~labelled.first().over("event", "thread")
    rules = {
        "no reply is a day older than the post that it answers": pl.col("time") < parent_time - CLOCK_SLACK,
        "rumour and veracity are those of a thread's first post": pl.any_horizontal(*strays, unanchored),
        "a thread with a veracity is not labelled as no rumour": pl.col("veracity").is_not_null() & ~pl.col("rumour"),
        "a labelled thread has some text": is_source
        & labelled
        & ~pl.col("text").is_not_null().any().over("event", "thread"),
        "a labelled thread is in one event only, or holding one out would hide nothing": (
            is_source & labelled & (labelled.sum().over("id", "time", "text") > 1)
        ),
    }
    table = threaded.join(parents, on=["event", "parent_id"], how="left", nulls_equal=True, maintain_order="left")
    table = table.select(event_name, "id", **{rule: ~broken.fill_null(False) for rule, broken in rules.items()})
    held = [expect.ExpectColumnValuesToBeInSet(column=rule, value_set=[True], description=rule) for rule in rules]
    return table, list(held), KEY


def _stories(threaded: pl.DataFrame) -> Suite:
    stories = threaded.drop_nulls(["story", "veracity"]).group_by(event_name, "story", maintain_order=True)
    table = stories.agg(veracities=pl.col("veracity").n_unique())
    return table, [_between("veracities", 1, 1, "the threads of a story share one veracity")], ["event", "story"]


def _labels(threaded: pl.DataFrame) -> Suite:
    table = threaded.select(labels=has_label.sum())
    return table, [_between("labels", 2, None, "two posts or more have a label")], ["labels"]


def _classes(threaded: pl.DataFrame, params: Params) -> Suite:
    labels, least = threaded.filter(depth=0)["veracity"], params.validation.threads_per_class
    table = pl.DataFrame({"veracity": VERACITIES, "threads": [(labels == name).sum() for name in VERACITIES]})
    rule = f"each veracity has {least} threads or more (validation.threads_per_class)"
    return table, [_between("threads", least, None, rule)], ["veracity", "threads"]


def _events(threaded: pl.DataFrame, params: Params) -> Suite:
    """With veracity in one event only, the fold that holds it out would have nothing to learn from."""
    least = 1 if params.experiment.protocol in ("rumoureval", LATER) else params.validation.events
    table = threaded.filter(has_label).drop_nulls("veracity").select(events=event_name.n_unique())
    rule = f"{least} events or more have threads with a veracity (validation.events)"
    return table, [_between("events", least, None, rule)], ["events"]


def _between(column: str, low: object, high: object, rule: str) -> expect.Expectation:
    return expect.ExpectColumnValuesToBeBetween(column=column, min_value=low, max_value=high, description=rule)


def _check(result: gx.core.ExpectationValidationResult, names: pl.DataFrame) -> ExpectationResult:
    rows = names[[int(row) for row in result.result.get("partial_unexpected_index_list", [])]]
    return {
        "expectation": result.expectation_config.type,
        "rule": result.expectation_config.description,
        "passed": bool(result.success),
        "failures": int(result.result.get("unexpected_count", 0)),
        "examples": [", ".join(f"{name} {value}" for name, value in row.items()) for row in rows.to_dicts()],
    }
