import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import safetensors.torch

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from tests.table import stacked, turns
from tests.training.runs import description, weights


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


def edit(change):
    def spoil(folder):
        (folder / "policy.json").write_text(json.dumps(description(folder) | change))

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
        (lambda folder: os.truncate(folder / "weights.safetensors", 2**21), "over the limit"),
        (flip_a_bit, "checksum"),
        (edit({"format": 2}), "has format 2"),
        (edit({"rules": {"seats": 4}}), r"is for dominoes\(seats=4\), not for dominoes"),
        (edit({"rules": 3}), "cannot be used"),
        (edit({"game_id": "dominoes-v7"}), "Unknown game"),
        (edit({"network": {"kind": "mlp", "hidden": [16384] * 16}}), "does not fit"),
        (edit({"network": {"kind": "moves", "features": 9, "hidden": [4], "move_hidden": [4]}}), "newer"),
        (edit({"network": {"kind": "custom", "source": "os:abort"}}), "never chooses code to run"),
        (edit({"game_id": "hokm-v0", "rules": {}}), "is for hokm, not for dominoes"),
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


def test_no_value_in_any_place_of_a_description_gets_past_the_checks_as_a_crash(run, tmp_path):
    folder, sound = Path(shutil.copytree(run, tmp_path / "copy")), description(run)
    obs, opened = turns("dominoes", 1)[0], 0
    for odd in None, True, -1, 0, 10**400, 0.5, float("nan"), "", "x" * 5000, [], [[]], [2**62], [1] * 99, {}:
        changes = [{key: odd} for key in sound]
        changes += [{part: sound[part] | {key: odd}} for part in ("rules", "network") for key in sound[part]]
        for change in changes:
            (folder / "policy.json").write_text(json.dumps(sound | change))
            with suppress(seatview.InvalidInput):
                assert obs["action_mask"][
                    baselines.load(folder, "dominoes").act(obs, np.random.default_rng(0))
                ]
                opened += 1
    assert opened


def test_weights_that_overflow_give_an_error_and_no_move(run, tmp_path):
    folder = Path(shutil.copytree(run, tmp_path / "copy"))
    huge = {name: tensor * 1e30 for name, tensor in weights(run).items()}
    safetensors.torch.save_file(huge, folder / "weights.safetensors")
    with pytest.raises(seatview.InvalidInput, match="not finite"):
        baselines.load(folder, "dominoes").act(turns("dominoes", 1)[0], np.random.default_rng(0))
