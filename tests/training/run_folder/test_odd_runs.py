"""Runs with unusual settings, edited files, or a process or a machine unlike the usual one."""

import json
import os
import sys
from types import SimpleNamespace

import pytest
import torch
from torch import nn

import seatview
import seatview_baselines as baselines
from seatview._compiler import processor
from seatview._support import files
from seatview.errors import InvalidInput, PolicyError
from seatview_training import learner, preset, torch_state, train
from seatview_training.networks import network
from seatview_training.run_folder import folder
from tests.training.runs import EVERYTHING, TINY, description, interrupt_after, lines, same_weights, trained


class Mine(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.layer = nn.Linear(game.observation_size, game.num_actions + 1)

    def forward(self, observations):
        both = self.layer(observations)
        return both[:, 1:], both[:, 0]


class ExitsInTraining(Mine):
    def forward(self, observations):
        return sys.exit() if self.training else super().forward(observations)


class ExitsAtOnce:
    def act(self, obs, rng):
        sys.exit()

    def probabilities(self, obs):
        sys.exit()


@pytest.fixture
def float64():
    yield lambda: torch.set_default_dtype(torch.float64)
    torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("rollout", [1, 16])
def test_a_run_of_one_game_is_saved_and_resumed(rollout, tmp_path, monkeypatch):
    one = {"num_envs": 1, "rollout": rollout, "steps": 4 * rollout, "seed": 1, "save_every": 0}
    trained("dominoes", tmp_path / "whole", **one)
    interrupt_after(2, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        trained("dominoes", tmp_path / "parts", **one)
    train("dominoes", tmp_path / "parts", resume=True, progress=False)
    assert same_weights(tmp_path / "whole", tmp_path / "parts", "resume.safetensors")


def test_a_row_that_lacks_a_figure_is_kept_and_does_not_stop_a_resume(tmp_path, cli):
    trained("dominoes", tmp_path, steps=128, scores=1, score_deals=2, score_against="random")
    kept = {}
    for name in "metrics.jsonl", "scores.jsonl":
        row = lines(tmp_path / name)[-1]
        others = [key for key in row if key != "steps"]
        kept[name] = [{key: row[key] for key in row if key != lost} for lost in others]
        kept[name] += [row | {key: wrong} for key in others for wrong in (None, "high", [1], 10**400)]
        (tmp_path / name).write_text("\n".join(map(json.dumps, [*kept[name], {"entropy": 1}, [], 3])))
    assert cli("train", "dominoes", "--out", tmp_path, "--resume", "--steps", 256)[0] == 0
    for name, rows in kept.items():
        assert (lines(tmp_path / name)[:-1], lines(tmp_path / name)[-1]["steps"]) == (rows, 256)


@pytest.mark.parametrize("kind", ["moves", "mlp", Mine])
def test_torchs_default_dtype_changes_neither_a_run_nor_a_checkpoint(kind, tmp_path, float64):
    trained("dominoes", tmp_path / "single", **EVERYTHING, network=kind)
    float64()
    trained("dominoes", tmp_path / "double", **EVERYTHING, network=kind)
    assert same_weights(tmp_path / "single", tmp_path / "double", "resume.safetensors")
    agent = baselines.load(tmp_path / "single", "dominoes", **({"network": Mine} if kind is Mine else {}))
    assert baselines.evaluate("dominoes", agent, "random", deals=2).deals == 2
    assert torch.get_default_dtype() == torch.float64


@pytest.mark.parametrize(
    "changes",
    [
        {"network": lambda game: sys.exit()},
        {"network": ExitsInTraining},
        {"opponents": ExitsAtOnce()},
        {"clone": ExitsAtOnce()},
        {"reference": ExitsAtOnce(), "magnet": 0.1},
        {"score_against": ExitsAtOnce(), "scores": 1},
    ],
)
def test_a_network_or_a_policy_that_exits_is_an_error(changes, tmp_path):
    with pytest.raises((InvalidInput, PolicyError), match="called exit"):
        trained("dominoes", tmp_path, **changes)


def test_a_custom_network_is_named_as_the_docs_and_the_hint_say(tmp_path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(Mine=Mine))
    monkeypatch.chdir(tmp_path)
    small = "--steps", 64, "--set", "num_envs=4, scores=0"
    _, out, _ = cli("train", "dominoes", "--network", "mine:Mine", "--out", "runs/own", *small)
    assert "runs/own(network=mine:Mine)" in out
    assert cli("eval", "dominoes", "runs/own(network=mine:Mine)", "random", "--deals", 2)[0] == 0


@pytest.mark.parametrize("flag", ["--out", "--clone", "--opponent"])
def test_a_name_that_is_not_utf8_is_refused_before_any_work(flag, tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("train", "dominoes", "--steps", 64, flag, "caf\udce9")
    assert (status, err, os.listdir()) == (2, "seatview: Cannot use caf\\udce9: the name is not UTF-8.\n", [])


def test_a_file_that_stays_open_elsewhere_costs_one_save_and_not_the_run(tmp_path, monkeypatch):
    replace, saves = os.replace, []

    def as_on_windows(draft, path):
        saves.append(path.name)
        if path.name == "weights.safetensors" and saves.count(path.name) == 2:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(files, "_RETRY_PAUSES", ())
    monkeypatch.setattr(os, "replace", as_on_windows)
    trained("dominoes", tmp_path, save_every=0)
    assert saves.count("policy.json") == saves.count("weights.safetensors") - 1
    assert description(tmp_path)["training"]["finished"]


@pytest.mark.parametrize("is_native", [True, False])
def test_bfloat16_is_on_or_says_that_it_is_not(is_native, monkeypatch, recwarn):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported", raising=False)  # as in torch 2.4
    monkeypatch.setattr(processor.llvm, "get_host_cpu_features", lambda: {"avx512bf16": is_native})
    uncached = network.has_bfloat16.__wrapped__
    for module in network, learner:
        monkeypatch.setattr(module, "has_bfloat16", uncached)
    settings = preset("dominoes", **TINY, bfloat16=True)
    learner.Learner(seatview.load("dominoes"), settings, torch.device("cpu"))
    with network.mixed_precision(settings):
        product = torch.ones(1, 1) @ torch.ones(1, 1)
    warned = any("no bfloat16" in str(warning.message) for warning in recwarn)
    assert (product.dtype == torch.bfloat16, warned) == (is_native, not is_native)


def test_torch_gets_no_more_threads_than_there_are_usable_cores(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(torch_state, "usable_cores", lambda: 3)
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    trained("dominoes", tmp_path, threads=64, compiled=False)
    assert asked[0] == 3


@pytest.mark.parametrize(
    "line",
    [
        'network = "mine:"',
        'clone = "runs/a(\uff4eetwork=mine.Mine)"',
        'clone = "cmd:/opt/bot"',
        r"""clone = 'search(policy=u"mine\x3aMine")'""",
    ],
)
def test_a_stored_run_chooses_no_code_however_it_is_spelt(line, tmp_path):
    (tmp_path / "settings.toml").write_text(line, encoding="utf-8")
    with pytest.raises(InvalidInput, match="never chooses code"):
        folder.stored_settings(tmp_path)
