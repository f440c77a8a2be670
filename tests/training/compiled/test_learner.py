"""The compiled gradient and Adam step are torch's, for the loss in `ppo.py`."""

import copy

import numpy as np
import pytest
import torch

import seatview
from seatview_training import Settings, ppo
from seatview_training.assembly import assemble, is_compiled
from seatview_training.learner import Learner, Schedule
from seatview_training.processes import Processes
from tests.training.runs import lines, same_weights, trained

CPU = Processes(torch.device("cpu"))
GAME = seatview.load("dominoes")
NETWORKS = [
    {"network": "mlp", "hidden": (20, 33)},
    {"network": "moves", "hidden": (17, 9), "move_hidden": (35, 16, 5)},
    {"network": "moves", "hidden": (8,), "move_hidden": (4,)},
]
LOSSES = [
    {"clip": 0.02},
    {"magnet": 0.7, "proximal": 2.0, "clip": 0.05, "value_weight": 3.0},
    {"magnet": 0.4, "reference": "random", "clip": 0.01},
]


def after_a_rollout(**changes):
    """A compiled learner that has moved on since it played, its twin in torch, and what it played."""
    torch.manual_seed(0)
    settings = Settings(num_envs=96, rollout=12, **changes)
    learner, games = assemble(GAME, settings, CPU)
    twin = Learner(GAME, settings, CPU.device, copy.deepcopy(learner.actor))
    rng = np.random.default_rng(0)
    games.collect(rng)
    played = games.collect(rng)  # which has decisions that were carried over
    with torch.no_grad():
        for weight in learner.parameters:
            weight += 0.3 * torch.randn(weight.shape)
    twin.actor.load_state_dict(learner.actor.state_dict())
    return learner, twin, played


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize(("loss", "cloning"), [*((loss, False) for loss in LOSSES), (LOSSES[1], True)])
def test_the_gradient_and_the_metrics_are_those_of_autograd(network, loss, cloning):
    learner, twin, played = after_a_rollout(**network, **loss, max_grad_norm=1000)
    schedule = Schedule(0.0, 0.3, cloning)
    loss, expected = ppo._loss(twin, played, played.usable, schedule)
    loss.backward()
    metrics = learner.descend(played, [played.usable], schedule, CPU)
    assert metrics == pytest.approx(expected.tolist(), abs=1e-5)
    assert cloning or 0 < metrics[ppo.METRICS.index("clipped")] < 1
    for number, weight in enumerate(twin.parameters):
        gradient = 10 * learner.stored()[f"adam.{number}.exp_avg"]  # Adam's first step keeps a tenth of it
        assert weight.grad.abs().max() > 1e-5
        torch.testing.assert_close(gradient, weight.grad, atol=2e-6, rtol=1e-4)


@pytest.mark.parametrize("max_grad_norm", [0.01, 1000])
def test_updates_leave_the_weights_and_moments_that_torch_leaves(max_grad_norm):
    learner, twin, played = after_a_rollout(
        **NETWORKS[1], minibatch=200, epochs=2, max_grad_norm=max_grad_norm
    )
    before = learner.stored()
    for each in learner, twin:
        torch.manual_seed(1)
        ppo.update(each, played, CPU, 0.25, False)
    ours, torchs = learner.stored(), twin.stored()
    assert ours.keys() == torchs.keys()
    assert (ours["actor.move.weight"] - before["actor.move.weight"]).abs().max() > 1e-3
    for name in ours:
        torch.testing.assert_close(ours[name], torchs[name], atol=2e-5, rtol=1e-3, msg=name)


@pytest.mark.parametrize("network", NETWORKS[:2])
def test_a_rollout_holds_the_log_probs_of_its_actions_and_follows_them(network):
    torch.manual_seed(0)
    learner, games = assemble(GAME, Settings(num_envs=512, rollout=16, **network), CPU)
    with torch.no_grad():
        for weight in learner.parameters:
            weight += 0.4 * torch.randn(weight.shape)
        played = games.collect(np.random.default_rng(0))
        log_probs, values = learner.evaluate_rows(played, rows := played.usable)
    own = log_probs.gather(1, played.actions[rows, None]).squeeze(1)
    torch.testing.assert_close(played.log_probs[rows], own, atol=1e-4, rtol=0)
    torch.testing.assert_close((played.returns - played.advantages)[rows], values, atol=1e-4, rtol=0)
    likeliest, share = log_probs.exp().max(dim=1), 1 / played.masks[rows].sum(dim=1)
    assert likeliest.values.mean() > share.mean() + 0.1
    assert (played.actions[rows] == likeliest.indices).float().mean() == pytest.approx(
        likeliest.values.mean().item(), abs=0.025
    )


def test_threads_do_not_change_a_run(tmp_path):
    sizes = {"steps": 20_000, "num_envs": 300, "minibatch": 384, "magnet": 0.1}
    for threads in 1, 2:
        trained("dominoes", tmp_path / str(threads), **sizes, threads=threads)
    assert same_weights(tmp_path / "1", tmp_path / "2", "resume.safetensors")
    assert lines(tmp_path / "1" / "metrics.jsonl") == lines(tmp_path / "2" / "metrics.jsonl")


def test_torch_does_what_is_not_compiled():
    assert is_compiled(GAME, Settings())
    for change in {"compiled": False}, {"critic": True}, {"network": "gru"}, {"device": "cuda"}:
        assert not is_compiled(GAME, Settings(**change))
