import pytest
import torch

import seatview
from seatview.errors import InvalidInput
from seatview_training import ppo, preset
from seatview_training.learner import Learner
from seatview_training.networks import sizes
from seatview_training.rollout import Rollouts
from tests.training.runs import trained

CPU = torch.device("cpu")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hidden": (16384,) * 16}, "the weights"),
        ({"critic": True, "critic_hidden": (16384,) * 16}, "the weights"),
        ({"hidden": (8192, 8192), "opponents": "past", "snapshots": 100}, "the weights"),
        ({"num_envs": 65536, "rollout": 64, "critic": True}, "the rollout"),
        ({"num_envs": 65536, "move_hidden": (16384,)}, "the layers' outputs"),
        ({"num_envs": 65536, "hidden": (8192,), "minibatch": 2**19}, "the layers' outputs"),
    ],
)
def test_a_run_beyond_memory_is_refused_before_anything_is_written(changes, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(sizes, "installed_memory", lambda: 8 * 2**30)
    monkeypatch.setattr(ppo, "assemble", None)  # so that a missed refusal does not fill this machine
    with pytest.raises(InvalidInput, match=f"this machine has 8.0 GiB. Most of it goes to {cause}"):
        trained("dominoes", tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


def test_the_estimate_is_near_what_a_rollout_holds_and_below_it():
    game, settings = seatview.load("dominoes"), preset("dominoes", num_envs=32, rollout=64, critic=True)
    rollouts = Rollouts(game, Learner(game, settings, CPU))
    held = sum(array.nbytes for array in rollouts._of_a_decision.values())
    assert 0.9 * held < next(iter(sizes.least_memory(game, settings, CPU).values())) < held
    assert sizes.installed_memory() > 2**27


def test_memory_that_runs_out_all_the_same_is_one_line(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(ppo, "assemble", lambda *_: torch.empty(2**60, dtype=torch.int8))
    status, _, err = cli("train", "dominoes", "--out", tmp_path)
    assert (status, err.count("\n"), err.startswith("seatview: Out of memory. Lower num_envs")) == (
        2,
        1,
        True,
    )
