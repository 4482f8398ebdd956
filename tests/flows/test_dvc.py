import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def shell(folder, prefect_url):
    """Runs git and dvc in a repository that has the checkout's DVC files."""
    (folder.root / ".dvc").mkdir()
    for name in ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore"):
        shutil.copy(CHECKOUT / name, folder.root / name)
    identity = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    env = os.environ | identity | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PREFECT_API_URL": prefect_url,
        "DVC_SITE_CACHE_DIR": str(folder.runs / "dvc"),
    }  # fmt: skip

    def shell(command):
        done = subprocess.run(command, shell=True, cwd=folder.root, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    shell("git init -q")
    return shell


def test_repro_experiments_metrics_and_a_remote(folder, shell, tmp_path):
    settings = yaml.safe_load((CHECKOUT / "params.yaml").read_text())
    settings["experiment"]["model"] = "majority"
    (folder.root / "params.yaml").write_text(yaml.safe_dump(settings))
    shell("mkdir -p data flows models src/hearsay && mv posts.jsonl data/pheme.jsonl && touch flows/a src/hearsay/a")
    shell("ln -s ../../models src/hearsay/models && dvc add data && dvc repro && git add . && git commit -qm first")

    shell("echo promoted > models/card.md")
    assert json.loads(shell("dvc status --json")) == {}

    shell("dvc exp run -S experiment.model=niletmrg")
    change = json.loads(shell("dvc metrics diff --json"))["metrics.json"]["veracity_macro_f1"]
    assert change["old"] < 0.25 < change["new"]
    assert (folder.models / "card.md").read_text() == "promoted\n"

    pinned = (folder.data / "pheme.jsonl").read_bytes()
    shell(f"dvc remote add -d shared '{tmp_path}' && dvc push && rm -rf data .dvc/cache && dvc pull")
    assert (folder.data / "pheme.jsonl").read_bytes() == pinned


def test_data_dvc_pins_what_fetch_writes(folder, shell, fetched_data):
    shutil.copytree(fetched_data, folder.data)
    shell("dvc add data")
    assert (folder.root / "data.dvc").read_text() == (CHECKOUT / "data.dvc").read_text()
