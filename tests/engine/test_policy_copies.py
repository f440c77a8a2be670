"""The copies of a policy with memory share its weights, and none can tell."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest

import seatview_baselines as baselines
from seatview.engine import policy_copies
from seatview.engine.policy import Player
from seatview.engine.policy_copies import PolicyCopies
from tests.table import legal_ids


class Learner:
    """It learns within a game by writing into its weights, and draws a varying amount from `rng`."""

    def __init__(self, rows=8):
        self.weights = np.asfortranarray(np.arange(rows * 512.0).reshape(rows, 512) % 7)

    def reset(self):
        self.moves, self.first_row = 0, self.weights[0]
        self.weights[1, 1] += 1

    def think(self, rng):
        self.moves += 1
        self.first_row[self.moves] += rng.integers(5, size=self.moves).sum()
        return int(self.weights[:2].sum())

    def act(self, obs, rng):
        thought = self.think(rng)
        return thought if obs is None else legal_ids(obs)[thought % len(legal_ids(obs))]


class TorchLearner(Learner):
    def __init__(self):
        self.layer = pytest.importorskip("torch").nn.Linear(64, 64)
        self.layer.register_buffer("counts", self.layer.weight.detach().bfloat16())
        self.whole = self.layer.weight.detach().clone()
        self.part = self.whole[:32]

    def reset(self):
        self.layer.counts[0] = 0

    def think(self, rng):
        self.layer(self.whole[0]).sum().backward()
        self.layer.weight.data += rng.random() * self.layer.weight.grad
        self.layer.counts += 1
        self.part += rng.random()
        return (self.layer(self.whole[0]).sum() + self.layer.counts.sum()).item()


class WholeCopies:
    """What is promised, done plainly."""

    def __init__(self, policy):
        self.policy, self.copies = policy, {}

    def act(self, row, seat, obs, rng):
        if (row, seat) not in self.copies:
            self.copies[row, seat] = copy.deepcopy(self.policy)
            self.copies[row, seat].reset()
        return self.copies[row, seat].act(obs, rng)


def answers(copies, rows):
    rng = np.random.default_rng(0)
    return [copies.act(row, seat, None, rng) for _ in range(3) for seat in (0, 1) for row in rows]


@pytest.fixture
def _share_at_once(monkeypatch):
    monkeypatch.setattr(policy_copies, "UNSHARED_BYTES", 0)


@pytest.mark.usefixtures("_share_at_once")
@pytest.mark.parametrize("make", [Learner, TorchLearner])
def test_what_a_copy_writes_into_its_weights_stays_its_own(make):
    policy = make()
    assert answers(PolicyCopies(policy), range(5)) == answers(WholeCopies(policy), range(5))


@pytest.mark.usefixtures("_share_at_once")
def test_further_training_reaches_new_games_and_no_game_in_progress():
    def played(kind):
        copies = kind(policy := Learner())
        answers(copies, range(3))
        policy.weights += 1
        seen = answers(copies, range(5))
        policy.weights = policy.weights[:4] * 2
        return seen + answers(copies, range(7))

    assert played(PolicyCopies) == played(WholeCopies)


@pytest.mark.usefixtures("_share_at_once")
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_games_in_progress_can_be_copied_and_pickled(clone):
    def played(kind):
        answers(copies := kind(Learner()), range(4))
        return answers(clone(copies), range(6)), answers(copies, range(6))

    assert played(PolicyCopies) == played(WholeCopies)


def test_an_evaluation_holds_the_weights_a_few_times_and_gives_the_result_of_whole_copies():
    baselines.evaluate("dominoes", "random", "random", deals=1)  # so that compiling is not counted
    policy = Learner(rows=1000)
    tracemalloc.start()
    try:
        result = baselines.evaluate("dominoes", policy, "random", deals=40, seed=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 12 * policy.weights.nbytes
    assert (result.win_share, result.points) == (0.44375, -1.1625)  # as version 0.1.0 gives


def test_a_player_that_version_0_1_0_pickled_keeps_its_games_apart():
    (playing := Learner()).reset()
    player = Player.__new__(Player)
    player.__setstate__(
        {"policy": Learner(), "batched": False, "_remembers": True, "_copies": {0: {0: playing}}}
    )
    obs = {"action_mask": np.ones((2, 3), np.int8)}
    player.choose_for(obs, np.arange(2), 0, np.random.default_rng(0))
    assert (playing.moves, hasattr(player.policy, "moves")) == (1, False)
