import polars as pl

from hearsay.training.monitoring.decisions import figures, when_decided


def history(*rows):
    """Each row is a story, the time of a score, that score, the story's status now, and when it got that."""
    table = pl.DataFrame(rows, ["story", "time", "priority", "status", "decided"], orient="row")
    return table.with_columns(
        pl.from_epoch(pl.col("time", "decided").cast(pl.Int64)), event=None, verdict=pl.lit("undecided")
    )


def test_a_story_has_the_rank_that_it_had_among_the_open_ones_when_it_was_decided():
    scores = history(
        ("early", 1, 0.9, "true", 2),
        ("hoax", 1, 0.1, "false", 5),
        ("open", 1, 0.5, "checking", 2),
        ("hoax", 3, 0.4, "false", 5),
        ("late", 6, 0.8, "new", None),
        ("hoax", 7, 1.0, "false", 5),  # as the debunking spreads
    )
    assert when_decided(scores).select("story", "rank").rows() == [("early", 1), ("hoax", 2)]


def test_the_first_twenty_are_set_beside_the_rest():
    statuses = ["false"] * 5 + ["true"] * 15
    above = [(f"top {number}", 1, 0.9, "new", None) for number in range(19)]
    decided = [(f"decided {n:02}", 1, 0.5 - n / 100, status, 30 - n) for n, status in enumerate(statuses)]
    found = figures(when_decided(history(*above, *decided)))
    assert (found["top_decided"], found["top_false_or_unverified"]) == (1, 1)
    assert (found["rest_false_or_unverified"], found["false_or_unverified_in_top"]) == (4 / 19, 1 / 5)


def test_a_desk_with_no_decision_has_only_a_count():
    found = figures(when_decided(history(("open", 1, 0.5, "new", None))))
    assert {name: value for name, value in found.items() if value is not None} == {"decided": 0, "top_decided": 0}
