"""A command never starts because a stored file alone names it."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import seatview_baselines as baselines
from seatview import InvalidInput, SeatviewError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the command is a shell script")

STORED = Path(__file__).parents[2] / "release" / "stored"
FORMS = [
    "cmd:{}",
    " CMD :{}",
    'search(policy="cmd:{}")',
    r'search(policy="\x63md\x3a{}")',
    'search(policy="cm" "d:{}")',
    "mixture(random=1, cmd:{}=1)",
    """mixture(mixture('cmd:{}'=2), random)""",
    """mixture(search(policy="cm" "d:{}"))""",
]


@pytest.fixture
def trap(tmp_path):
    """A program that leaves a mark, of which there must be none at the end."""
    program, mark = tmp_path / "trap", tmp_path / "mark"
    program.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    program.chmod(0o755)
    assert baselines.evaluate("dominoes", f"cmd:{program}", "random", 1, on_illegal="forfeit").forfeits
    mark.unlink()  # so it does leave one when a user names it
    yield program
    assert not mark.exists()


@pytest.mark.parametrize("form", FORMS)
def test_the_settings_of_a_run_or_a_study_start_nothing(form, trap, tmp_path):
    training, tomli_w = pytest.importorskip("seatview_training"), pytest.importorskip("tomli_w")
    run, policy = shutil.copytree(STORED / "run", tmp_path / "run"), form.format(trap)
    stored = training.read_settings(run / "settings.toml") | {"format": 1}
    game = json.loads((run / "policy.json").read_text())["game_id"]
    refusal = "may name code|search cannot improve"
    for name in "score_against", "opponents", "clone", "reference":
        (run / "settings.toml").write_text(tomli_w.dumps(stored | {name: policy}))
        with pytest.raises(SeatviewError, match=refusal):
            training.train(game, run, resume=True, progress=False)
    (study := tmp_path / "study.toml").write_text(
        tomli_w.dumps({"games": ["dominoes"], "seeds": 1, "against": policy, "settings": {"steps": 64}})
    )
    with pytest.raises(SeatviewError, match=refusal):
        training.study(study, tmp_path / "study")


def test_the_folders_of_contests_and_their_replays_start_nothing(trap, tmp_path, cli):
    def play():
        baselines.tournament("dominoes", ["random", "heaviest"], 2, out=tmp_path / "league")
        baselines.evaluate(
            "dominoes", "random", "heaviest", 1, out=tmp_path / "one", replays=tmp_path / "games"
        )

    play()
    for file in tmp_path.rglob("*.json*"):
        file.write_text(file.read_text().replace("heaviest", f"cmd:{trap}"))
    with pytest.raises(InvalidInput, match="holds another contest: its opponent is 'cmd:"):
        play()
    assert cli("replay", tmp_path / "games" / "deal-0-side-0.json", "--pace", 0)[0] == 0
    for folder in "league", "one":
        with pytest.raises(InvalidInput, match="not a checkpoint"):
            baselines.load(tmp_path / folder, "dominoes")


def test_a_checkpoint_starts_nothing(trap, tmp_path):
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    described = json.loads((run / "policy.json").read_text())
    (run / "policy.json").write_text(
        json.dumps(described | {"network": {"kind": "custom", "source": f"cmd:{trap}"}})
    )
    with pytest.raises(InvalidInput, match="never chooses code to run"):
        baselines.load(run, described["game_id"])
