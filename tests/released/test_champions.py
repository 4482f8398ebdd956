import json

import polars as pl
import pytest
from typer.testing import CliRunner

from hearsay import params
from hearsay.cli import app
from hearsay.errors import HearsayError
from hearsay.scoring.champion import find_champion, load_champion


def test_a_network_of_the_paper_gives_the_scores_that_it_gave(released, with_champion):
    folder = with_champion("paper")
    done = CliRunner().invoke(app, ["verify", str(released / "posts.jsonl.gz"), "-C", str(folder.root), "--json"])
    result = json.loads(done.stdout)
    assert result["model"].startswith("mtl3 818d2b28")
    scored = [thread for thread in result["threads"] if thread["veracity"]]
    now = {thread["id"]: {"rumour": thread["rumour"], **thread["veracity"]} for thread in scored}
    then = pl.read_csv(folder.root / "scores.csv", schema_overrides={"id": pl.String})
    for row in then.select("id", "rumour", "true", "false", "unverified").to_dicts():
        assert now[row.pop("id")] == pytest.approx(row, abs=0.01)


@pytest.mark.parametrize("kept", [0, 5, 200])
def test_a_cut_manifest_does_not_hand_over_to_the_shipped_model(with_champion, kept):
    folder = with_champion("paper")
    (manifest := folder.models / "manifest.json").write_bytes(manifest.read_bytes()[:kept])
    with pytest.raises(HearsayError, match=r"manifest\.json is damaged.*hearsay promote"):
        find_champion(folder)


@pytest.mark.parametrize("name", ["verifier.onnx", "verifier.json"])
@pytest.mark.parametrize("share", [0, 0.5, None])
def test_a_cut_or_lost_model_is_named_with_its_remedy(with_champion, name, share):
    folder = with_champion("paper")
    [path] = folder.models.glob(f"*/{name}")
    if share is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(HearsayError, match=r"verifier-818d2b28 is damaged.*hearsay promote"):
        load_champion(folder, params.load())
