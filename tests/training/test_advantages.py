import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import seatview
from seatview_training import preset
from seatview_training.advantages import credit_seats
from seatview_training.learner import Learner
from seatview_training.networks.network import MLP
from seatview_training.rollout import Rollouts


def test_a_seat_is_credited_with_a_loss_that_the_other_seats_move_brings():
    seats, done = np.array([[0], [1], [0]]), np.array([[False], [True]])
    rewards = np.array([[[0, 0]], [[-1, 1]]], np.float32)
    credit = credit_seats(
        seats, np.ones((3, 1), bool), np.array([[0.25], [0.5], [9]]), rewards, done, 1.0, 0.9
    )
    assert credit.advantages.ravel().tolist() == [-1.25, 0.5]


@given(st.integers(0, 2**32), st.integers(2, 4))
def test_advantages_are_those_of_each_seats_own_chain_of_decisions(seed, players):
    rng, times, discount, gae_lambda = np.random.default_rng(seed), 14, 0.9, 0.7
    seats, decided = rng.integers(players, size=(times + 1, 3)), rng.random((times + 1, 3)) < 0.7
    values, rewards, done = (
        rng.normal(size=(times + 1, 3)),
        rng.normal(size=(times, 3, players)),
        rng.random((times, 3)) < 0.2,
    )

    def advantage(time, game):
        """None if it cannot be known yet."""
        seat, earned = seats[time, game], 0.0
        for later in range(time, times):
            earned += rewards[later, game, seat]
            if done[later, game]:
                return earned - values[time, game]
            if decided[later + 1, game] and seats[later + 1, game] == seat:
                ahead = values[later + 1, game] + gae_lambda * (advantage(later + 1, game) or 0)
                return earned + discount * ahead - values[time, game]
        return None

    credit = credit_seats(seats, decided, values, rewards, done, discount, gae_lambda)
    for time, game in np.ndindex(times, 3):
        expected = advantage(time, game) if decided[time, game] else None
        assert credit.settled[time, game] == (expected is not None)
        assert credit.advantages[time, game] == pytest.approx(expected or 0, abs=1e-4)


def test_cutting_play_into_rollouts_loses_no_decision_and_no_reward():
    class FirstLegal(MLP):
        def forward(self, observations):
            return -100.0 * torch.arange(game.num_actions).expand(len(observations), -1), torch.zeros(
                len(observations)
            )

    def decisions(rollout):
        learner = Learner(game, preset(game, num_envs=4, rollout=rollout, gae_lambda=0), torch.device("cpu"))
        learner.actor, games, found = FirstLegal(game, [1]), Rollouts(game, learner), []
        for _ in range(120 // rollout):
            played = games.collect(np.random.default_rng(0))
            found += [
                (played.observations[row].numpy().tobytes(), round(played.returns[row].item(), 4))
                for row in played.usable
            ]
        return sorted(found)

    game = seatview.load("dominoes(seats=4, match=True, reward=points)")
    whole = decisions(120)
    assert decisions(1) == decisions(5) == whole
    assert sum(earned != 0 for _, earned in whole) > 20
