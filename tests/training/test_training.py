import json
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview_training import ppo, preset, train
from tests.table import every_variant, stacked, turns

TINY = {"steps": 512, "num_envs": 16, "hidden": (8,), "threads": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    train("dominoes", folder, preset("dominoes", steps=400_000, hidden=(64,), threads=1), progress=False)
    return folder


def test_the_agent_learns_to_beat_random(run):
    assert baselines.evaluate("dominoes", run, "random", deals=2000).win_share_ci[0] > 0.54


def test_the_folder_holds_json_safetensors_and_a_tensorboard_log(run):
    assert {path.name for path in run.iterdir()} == {"policy.json", "weights.safetensors", "tensorboard"}
    description = json.loads((run / "policy.json").read_text())
    assert (description["format"], description["game_id"], description["training"]["finished"]) == (
        1,
        "dominoes-v0",
        True,
    )
    entropy = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("update/entropy")
    assert entropy[-1].step == description["training"]["steps"]
    assert entropy[-1].value < entropy[0].value


def test_the_checkpoint_is_a_policy_anywhere(run):
    assert audit("dominoes", str(run), deals=20).failures == []
    assert (
        gymnasium.make("seatview/dominoes-v0", opponent=run, match=True).reset(seed=0)[1]["action_mask"].any()
    )


def test_act_follows_the_probabilities_and_greedy_takes_the_likeliest(run):
    obs, sampling = turns("dominoes", 1)[0], baselines.load(f"{run}(greedy=False)", "dominoes")
    chances, rng = sampling.probabilities(obs), np.random.default_rng(0)
    assert np.array_equal(chances > 0, obs["action_mask"])
    assert np.bincount(sampling.act_batch(stacked([obs] * 5000), rng), minlength=80) / 5000 == pytest.approx(
        chances, abs=0.03
    )
    assert set(baselines.load(run, "dominoes").act_batch(stacked([obs] * 50), rng)) == {chances.argmax()}


@pytest.mark.parametrize("game", every_variant(), ids=str)
def test_every_game_trains_and_loads(game, tmp_path):
    agent = train(game, tmp_path, preset(game, **TINY), progress=False)
    seen = stacked(turns(game, 5))
    assert np.array_equal(baselines.load(tmp_path, game).probabilities(seen), agent.probabilities(seen))


def test_a_seed_repeats_a_run_and_the_callers_torch_is_left_alone(tmp_path):
    before = torch.get_rng_state()
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        train("dominoes", tmp_path / name, preset("dominoes", seed=seed, **TINY), progress=False)
    a, b, c = (baselines.load(tmp_path / name, "dominoes").network.logits.weight for name in "abc")
    assert (torch.equal(a, b), torch.equal(a, c), torch.equal(before, torch.get_rng_state())) == (
        True,
        False,
        True,
    )


def test_a_run_is_never_overwritten(run):
    before = (run / "weights.safetensors").read_bytes()
    with pytest.raises(seatview.InvalidInput, match="not empty"):
        train("dominoes", run, preset("dominoes", **TINY))
    assert (run / "weights.safetensors").read_bytes() == before


def test_ctrl_c_saves_the_agent_so_far(tmp_path, monkeypatch, cli):
    updates, update = iter(range(2)), ppo.update

    def interrupted(*arguments):
        if next(updates, None) is None:
            raise KeyboardInterrupt
        return update(*arguments)

    monkeypatch.setattr(ppo, "update", interrupted)
    status, _, err = cli("train", "dominoes", "--out", tmp_path, "--set", "num_envs=4", "--set", "rollout=8")
    assert (status, "is saved in" in err) == (130, True)
    assert json.loads((tmp_path / "policy.json").read_text())["training"]["steps"] == 64


def edit(change):
    def spoil(folder):
        description = json.loads((folder / "policy.json").read_text())
        (folder / "policy.json").write_text(json.dumps(description | change))

    return spoil


def flip_a_bit(folder):
    content = bytearray((folder / "weights.safetensors").read_bytes())
    content[-8] ^= 1
    (folder / "weights.safetensors").write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "policy.json").unlink(), "no policy.json"),
        (lambda folder: (folder / "policy.json").write_text("[" * 100_000), "cannot be read as JSON"),
        (lambda folder: (folder / "policy.json").write_text('{"format": 1}'), "lacks 'game_id'"),
        (lambda folder: (folder / "weights.safetensors").unlink(), "cannot be read"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"\x80\x04 a pickle"), "cannot be read"),
        (flip_a_bit, "checksum"),
        (edit({"format": 2}), "has format 2"),
        (edit({"rules": {"seats": 4}}), r"is for dominoes\(seats=4\), not for dominoes"),
        (edit({"rules": 3}), "cannot be used"),
        (edit({"game_id": "dominoes-v7"}), "Unknown game"),
        (edit({"network": {"kind": "mlp", "hidden": [16384] * 16}}), "does not fit"),
    ],
)
def test_a_checkpoint_that_cannot_be_used_says_why(spoil, cause, run, tmp_path):
    spoil(Path(shutil.copytree(run, tmp_path / "copy")))
    with pytest.raises(seatview.InvalidInput, match=cause):
        baselines.load(tmp_path / "copy", "dominoes")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_description_saved_on_windows_in_an_odd_folder_still_opens(encoding, run, tmp_path):
    folder = Path(shutil.copytree(run, tmp_path / "my run (2)"))
    (folder / "policy.json").write_text((run / "policy.json").read_text(), encoding, newline="\r\n")
    assert (
        baselines.load(str(folder), "dominoes").greedy,
        baselines.load(f"{folder}(greedy=false)", "dominoes").greedy,
    ) == (True, False)


def test_a_checkpoint_of_format_1_still_plays_as_it_did():
    stored = Path(__file__).with_name("format_1")
    chances = baselines.load(stored, "dominoes", greedy=False).probabilities(turns("dominoes", 1)[0])
    assert chances[chances > 0] == pytest.approx(json.loads((stored / "expected.json").read_text()), abs=1e-5)


@pytest.mark.parametrize("changes", [{"minutes": -1}, {"hidden": ()}, {"entropy": float("nan")}, {"lr": 1}])
def test_a_wrong_setting_is_named(changes):
    with pytest.raises(seatview.InvalidInput, match=next(iter(changes))):
        preset("dominoes", **changes)


def test_the_script_to_copy_runs(python):
    assert "against heuristic" in python(Path(__file__).parents[2] / "training" / "train.py", "mine", "0.01")
