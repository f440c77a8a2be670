"""The wheel, used away from the checkout."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.table import WITH_AGENTS

ROOT = Path(__file__).parents[1]
USE = """
import json, sys, seatview, seatview_baselines, seatview_training
from seatview.cli import main
small = "--set num_envs=8 --set scores=0"
for line in f"train dominoes --steps 64 {small} --out run", "eval dominoes run learned --deals 4":
    assert main(line.split()) == 0
print(json.dumps({
    "files": [each.__file__ for each in (seatview, seatview_baselines, seatview_training)],
    "learned": [seatview_baselines.load("learned", game).name for game in sys.argv[1:]],
}))
"""


def test_the_wheel_trains_evaluates_and_has_learned_and_writes_nothing_beside_itself(python, tmp_path):
    pytest.importorskip("hatchling")
    build = "import os, sys, hatchling.build as b; os.chdir(sys.argv[1]); print(b.build_wheel(sys.argv[2]))"
    site = tmp_path / "site"
    with zipfile.ZipFile(tmp_path / python("-c", build, ROOT, tmp_path)) as wheel:
        wheel.extractall(site)
    before = {path: path.stat().st_mtime_ns for path in site.rglob("*")}
    used = json.loads(python("-B", "-c", USE, *WITH_AGENTS, PYTHONPATH=str(site)).splitlines()[-1])
    assert [Path(file).parents[1] for file in used["files"]] == [site] * 3
    assert used["learned"] == ["learned"] * len(WITH_AGENTS)
    assert {path: path.stat().st_mtime_ns for path in site.rglob("*")} == before
