import polars as pl

import hearsay


def test_a_default_champion_keeps_scoring_under_its_own_version_and_clears_nothing(released, with_champion):
    folder = with_champion("default")
    [exported] = folder.models.glob("verifier-*")
    result = hearsay.verify(released / "posts.jsonl.gz", folder=folder.root)
    assert result["model"].startswith(f"stories {exported.name.removeprefix('verifier-')}")
    now = pl.DataFrame(result["threads"], ["id", "rumour", "verdict"])
    then = pl.read_csv(folder.root / "scores.csv", schema_overrides={"id": pl.String})
    both = then.join(now, on="id", suffix="_now").drop_nulls(["rumour", "rumour_now"])
    assert len(both) > 0.9 * len(then)
    assert ((both["rumour"] >= 0.5) == (both["rumour_now"] >= 0.5)).mean() > 0.9
    assert set(now["verdict"]) == {"undecided"}
