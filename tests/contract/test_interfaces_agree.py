"""AEC, Parallel, the batch and the Gymnasium seat show one and the same game."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import seatview
from seatview.audit.contract.interfaces import check_batch, check_parallel
from tests.table import legal_ids, same


def test_the_batch_and_aec_agree_move_for_move(game):
    check_batch(game, 4)


def test_threads_and_copies_do_not_change_the_batch(game):
    batches = [seatview.batch(game, num_envs=271, seed=0, threads=threads) for threads in (1, 3, 9)]
    out = [batch.reset() for batch in batches][1]
    for turn in range(60):
        if turn == 20:
            batches += [copy.deepcopy(batches[1]), pickle.loads(pickle.dumps(batches[1]))]
        steps = [
            batch.step(batch.random_actions(), out=out if batch is batches[1] else None) for batch in batches
        ]
        assert all(same(step._asdict(), steps[0]._asdict()) for step in steps)


def test_parallel_and_aec_agree(game):
    check_parallel(game, 3)


class Lowest:
    def act(self, obs, rng):
        return legal_ids(obs)[0]


@pytest.mark.parametrize("last_seat", [False, True])
def test_the_gymnasium_seat_and_aec_agree(game, last_seat):
    seat = (game.num_seats - 1) * last_seat
    env, rng = seatview.env(game), np.random.default_rng(0)
    single = gymnasium.make(f"seatview/{game.id}", opponent=Lowest(), seat=seat, **game.rules)
    vector = gymnasium.make_vec(f"seatview/{game.id}", 2, opponent=Lowest(), seat=seat, **game.rules)
    env.reset(seed=2)
    (observation, info), (observations, infos) = single.reset(seed=2), vector.reset(seed=2)
    balance, terminated = np.zeros(2), False
    for agent in env.agent_iter():
        obs, reward, done, _, _ = env.last()
        action = legal_ids(obs)[0]
        if agent == f"player_{seat}":
            assert same(obs, {"observation": observation, "action_mask": info["action_mask"]})
            assert same(obs, {"observation": observations[0], "action_mask": infos["action_mask"][0]})
            balance += reward
            if not terminated:
                action = rng.choice(legal_ids(obs))
                observation, reward, terminated, _, info = single.step(action)
                observations, rewards, ended, _, infos = vector.step(
                    [action, infos["action_mask"][1].argmax()]
                )
                balance -= [reward, rewards[0]]
                assert ended[0] == terminated
        env.step(None if done else action)
    assert terminated
    assert balance == pytest.approx(0)
