"""Networks with memory: what they learn, and that memory stays with its seat and episode."""

import numpy as np
import pytest
import torch
from torch import nn

import seatview
import seatview_baselines as baselines
from examples.hidden_opponents import win_shares
from seatview.audit import audit
from seatview.errors import InvalidInput
from seatview_training import Settings, preset, train
from seatview_training.assembly import assemble
from seatview_training.processes import Processes
from tests.recurrent import Counter
from tests.table import stacked, turns
from tests.training.runs import EVERYTHING, interrupt_after, same_weights, trained

MATCH = "dominoes(seats=4, match=True, target=40)"


class Tally(nn.Module):
    """Its value is the number of its decisions before this one, and its memory counts them."""

    memory_size = 1

    def __init__(self, game):
        super().__init__()
        self.logits = nn.Linear(game.observation_size, game.num_actions)

    def forward(self, observations, memory):
        return self.logits(observations), memory[:, 0].clone(), memory + 1


def assembled(game, **changes):
    torch.manual_seed(0)
    settings = Settings(num_envs=8, hidden=(8,), **changes)
    return assemble(seatview.load(game), settings, Processes(torch.device("cpu")))


def test_memory_wins_against_a_hidden_mix_of_opponents():
    forgetful, remembering = (np.mean(list(win_shares(kind, 400_000, 0, 300))) for kind in ("mlp", "gru"))
    assert remembering > max(forgetful + 0.1, 0.75)


def test_each_seat_has_its_own_memory_through_a_match_and_none_after_it():
    (_, games), rng = assembled(MATCH, network=Tally, rollout=7), np.random.default_rng(0)
    decisions, longest, episodes = np.zeros((8, 4)), 0, 0
    for _ in range(40):
        games.collect(rng)
        for time in range(games._start, games._stop):
            for game in np.flatnonzero(games._decided[time]):
                assert games._values[time, game] == decisions[game, games._seats[time, game]]
                decisions[game, games._seats[time, game]] += 1
            longest, episodes = max(longest, decisions.max()), episodes + games._done[time].sum()
            decisions[games._done[time]] = 0
    assert episodes > 8
    assert longest > 7  # more than the tiles of one deal


def test_learning_sees_the_memories_that_play_had_and_reaches_back_through_them():
    (learner, games), rng = assembled(MATCH, network="gru", rollout=40), np.random.default_rng(0)
    played = [games.collect(rng) for _ in range(3)][-1]
    minibatches = learner.minibatches(played, 3)
    assert sorted(torch.cat(minibatches).tolist()) == played.usable.tolist()
    for rows in minibatches:
        log_probs, values = learner.evaluate_rows(played, rows)
        torch.testing.assert_close(log_probs[range(len(rows)), played.actions[rows]], played.log_probs[rows])
        torch.testing.assert_close(values, (played.returns - played.advantages)[rows])

    observations = played.observations.clone().requires_grad_()
    learner.evaluate_rows(played._replace(observations=observations), rows)[1][-1].backward()
    reached = observations.grad.abs().sum(dim=1).nonzero().ravel().numpy()
    assert len(reached) == learner.depths[rows[-1]] + 1 > 2
    assert len({(row % 8, games._seats.ravel()[row]) for row in reached}) == 1


def test_a_gru_plays_compiled_as_in_torch_and_passes_the_audit(tmp_path):
    trained("dominoes", tmp_path, network="gru", hidden=(20, 7), learning_rate=0.1, greedy=False)
    compiled, in_torch = (baselines.load(tmp_path, "dominoes") for _ in range(2))
    assert isinstance(in_torch.network.gru, nn.GRUCell)
    observations, masks = stacked(turns("dominoes", 100)).values()
    memory = np.random.default_rng(0).uniform(-1, 1, (100, 7)).astype(np.float32)
    ours, torchs = (policy.step(observations, masks, memory) for policy in (compiled, in_torch))
    assert all(np.abs(one - other).max() < 1e-5 for one, other in zip(ours, torchs, strict=True))
    assert np.array_equal((ours[1] == memory).all(axis=1), masks.sum(axis=1) == 1)
    assert np.abs(ours[0] - compiled.step(observations, masks, 0 * memory)[0]).max() > 0.01
    assert audit("dominoes", str(tmp_path), deals=20).failures == []


def test_a_module_with_memory_trains_loads_and_is_scored(tmp_path):
    trained("dominoes", tmp_path, network=Tally, scores=1, score_deals=4)
    agent = baselines.load(tmp_path, "dominoes", network=Tally)
    assert agent.memory_size == 1
    assert baselines.evaluate("dominoes(match=True)", agent, "random", deals=3).games == 6


def test_a_module_that_gives_no_memory_back_is_told_so(tmp_path):
    class Forgetful(Tally):
        def forward(self, observations, memory):
            return super().forward(observations, memory)[:2]

    with pytest.raises(InvalidInput, match=r"and memory \(n, 1\)"):
        trained("dominoes", tmp_path, network=Forgetful)


def test_a_resumed_run_has_its_memories_and_those_of_its_opponents(tmp_path, monkeypatch):
    opponents = [("self", 1), ("past", 1), (Counter(), 1)]
    settings = preset("dominoes", **EVERYTHING | {"network": "gru", "opponents": opponents, "league": 0.3})
    train("dominoes", tmp_path / "whole", settings, progress=False)
    interrupt_after(13, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        train("dominoes", tmp_path / "parts", settings, progress=False)
    train("dominoes", tmp_path / "parts", settings, resume=True, progress=False)
    assert same_weights(tmp_path / "whole", tmp_path / "parts", "resume.safetensors")
