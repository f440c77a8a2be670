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
    monkeypatch.setattr(ppo, "Learner", None)  # so that a missed refusal does not fill this machine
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
    monkeypatch.setattr(ppo, "Learner", lambda *_: torch.empty(2**60, dtype=torch.int8))
    status, _, err = cli("train", "dominoes", "--out", tmp_path)
    assert (status, err.count("\n"), err.startswith("seatview: Out of memory. Lower num_envs")) == (
        2,
        1,
        True,
    )


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/", {"memory.max": 5000}),
        ("0::/job/step", {"job/memory.max": 5000, "job/step/memory.max": "max"}),
        ("4:memory:/docker/outside", {"memory/memory.limit_in_bytes": 5000}),
        (
            "5:cpu:/other\n4:memory:/slurm/job\n0::/",
            {"memory/memory.limit_in_bytes": 2**63 - 4096, "memory/slurm/job/memory.limit_in_bytes": 5000},
        ),
    ],
)
def test_the_memory_is_that_of_the_tightest_control_group(own, limits, tmp_path, monkeypatch):
    for name, text in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(sizes, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(sizes, "_CGROUPS", tmp_path)
    assert sizes.installed_memory() == 5000
