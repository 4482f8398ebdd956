import polars as pl
import pytest

from hearsay import sample
from hearsay.errors import InputError
from hearsay.sources import write_posts
from hearsay.training import tracking


@pytest.fixture(scope="module")
def lab(new_folder):
    return new_folder()


@pytest.fixture(scope="module")
def runs(lab, hearsay):
    file = lab.root / "posts.jsonl"
    return {model: hearsay(lab, "train", file, "--model", model, "--json").result for model in ("majority", "niletmrg")}


def test_train_promotes_nothing_and_its_run_cannot_be_promoted(lab, runs, hearsay):
    with pytest.raises(InputError, match="no model trained on all its events"):
        hearsay(lab, "promote", runs["niletmrg"]["run"])
    assert not lab.models.exists()


def test_compare_gives_the_paired_difference_and_what_changed(lab, runs, hearsay, posts):
    first, second = runs["majority"], runs["niletmrg"]
    compared = hearsay(lab, "compare", first["run"], second["name"], "--json").result
    veracity = compared["measures"]["veracity_macro_f1"]
    gain = second["metrics"]["veracity_macro_f1"] - first["metrics"]["veracity_macro_f1"]
    assert veracity["low"] < veracity["difference"] == pytest.approx(gain)
    assert veracity["by_event"].keys() == set(posts["event"])
    assert compared["differences"]["parameters"] == {"experiment.model": ["majority", "niletmrg"]}
    assert compared["differences"]["data"] == {}
    assert "No difference in data." in hearsay(lab, "compare", first["run"], second["run"]).printed


def test_runs_share_a_recipe_if_they_differ_only_in_their_seed(lab, runs, hearsay):
    again = hearsay(lab, "train", lab.root / "posts.jsonl", "--model", "majority", "--seed", 1, "--json").result
    recipes = [tracking.find_run(lab, each["run"]).data.tags["recipe"] for each in (again, *runs.values())]
    assert recipes[0] == recipes[1] != recipes[2]


def test_runs_on_other_labels_are_kept_apart_and_compare_says_so(lab, runs, hearsay, posts):
    story = posts.filter(veracity="true")["story"][0]
    edited = posts.with_columns(veracity=pl.when(story=story).then(pl.lit("false")).otherwise("veracity"))
    write_posts(edited.filter(pl.col("event") != posts["event"].max()), lab.root / "edited.jsonl")
    other = hearsay(lab, "train", lab.root / "edited.jsonl", "--model", "majority", "--json").result["run"]

    printed = hearsay(lab, "compare", runs["majority"]["run"], other).printed
    assert "threads scored for veracity differ" in printed
    assert "veracity labels differ" in printed
    experiments = [
        tracking.find_run(lab, run).info.experiment_id for run in (other, *(run["run"] for run in runs.values()))
    ]
    assert experiments[0] != experiments[1] == experiments[2]


@pytest.mark.parametrize("wanted", ["0000", "it's", 'a "name"', "%"])
def test_a_run_that_is_not_there_is_named(lab, runs, hearsay, wanted):
    with pytest.raises(InputError, match="There is no run"):
        hearsay(lab, "compare", runs["majority"]["run"], wanted)


def test_part_of_a_name_finds_a_run_unless_several_have_it(lab, runs):
    assert tracking.find_run(lab, "nilet").info.run_id == runs["niletmrg"]["run"]
    with pytest.raises(InputError, match=f"{runs['niletmrg']['run']}  niletmrg seed 0"):
        tracking.find_run(lab, "seed 0")


def test_an_event_may_have_any_name_or_none(lab, hearsay, posts):
    names = dict(zip(sorted(set(posts["event"])), ["../{x} $a_{$ 洪水\x1b[2J", "a/b%", None], strict=True))
    write_posts(posts.with_columns(pl.col("event").replace(names)), lab.root / "odd.jsonl")
    done = hearsay(lab, "train", lab.root / "odd.jsonl", "--model", "mtl3")
    assert "3 of 3 folds to train" in done.progress
    assert "\x1b" not in done.printed + done.progress


def test_evaluate_logs_the_champion_and_says_what_it_trained_on(promoted, hearsay, tmp_path):
    event = sample.posts().filter(event=sample.posts()["event"][0])
    write_posts(event.with_columns(event=pl.lit("renamed")), tmp_path / "seen.jsonl")
    write_posts(event.with_columns(pl.col("time").dt.offset_by("-9d"), event=pl.lit("new")), tmp_path / "new.jsonl")

    seen = hearsay(promoted, "evaluate", tmp_path / "seen.jsonl", "--json").result
    assert seen["trained_on"]["events"] == ["renamed"]
    assert seen["trained_on"]["threads"] >= event["rumour"].count()
    logged = tracking.find_run(promoted, seen["run"])
    assert logged.data.metrics == seen["metrics"]
    with tracking.connect(promoted) as client:
        assert client.get_experiment(logged.info.experiment_id).name.startswith("seen in training")
    assert "trained on none" in hearsay(promoted, "evaluate", tmp_path / "new.jsonl").printed
    assert "that it was scored on" in hearsay(promoted, "compare", seen["run"], seen["run"]).printed


def test_a_deleted_experiment_does_not_stop_training(folder, hearsay):
    command = ["train", folder.root / "posts.jsonl", "--model", "majority", "--json"]
    first = tracking.find_run(folder, hearsay(folder, *command).result["run"])
    with tracking.connect(folder) as client:
        client.delete_experiment(first.info.experiment_id)
    second = tracking.find_run(folder, hearsay(folder, *command).result["run"])
    assert second.data.metrics == first.data.metrics and second.info.experiment_id != first.info.experiment_id


def test_evaluate_needs_labels(lab, hearsay, posts):
    posts.select("id", "time", "text").write_csv(lab.root / "bare.csv")
    with pytest.raises(InputError, match="no `rumour`, `veracity` or `stance` label"):
        hearsay(lab, "evaluate", lab.root / "bare.csv")
