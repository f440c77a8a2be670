"""AEC, Parallel, the batch and the Gymnasium seat show one and the same game."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import seatview
from tests.table import legal_ids, playing, same


def test_the_batch_and_aec_agree_move_for_move(game):
    env, batch = seatview.env(game), seatview.batch(game, num_envs=3, seed=4)
    env.reset(seed=4)
    step, episodes = batch.reset(), 0
    while episodes < 3:
        assert same(env.last()[0], {"observation": step.observation[0], "action_mask": step.action_mask[0]})
        assert env.agent_selection == f"player_{step.seat[0]}"
        assert np.array_equal(env.state(), batch.state()[0])
        actions = batch.random_actions()
        env.step(actions[0])
        step = batch.step(actions)
        assert list(env.rewards.values()) == pytest.approx(step.rewards[0])
        assert env.terminations["player_0"] == step.done[0]
        if step.done[0]:
            env.reset()
            episodes += 1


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
    env, parallel = seatview.env(game), seatview.parallel_env(game, on_illegal="raise")
    observations, _ = parallel.reset(seed=3)
    chosen, earned = {}, np.zeros(game.num_seats)
    for agent, obs, action in playing(env, 3):
        assert same(obs, observations[agent])
        earned += list(env.rewards.values())
        chosen[agent] = action
        if chosen.keys() == {who for who, seen in observations.items() if legal_ids(seen) != [0]}:
            observations, rewards, terminations, _, _ = parallel.step(chosen)
            chosen, earned = {}, earned - list(rewards.values())
    assert earned + list(env.rewards.values()) == pytest.approx(0)
    assert all(terminations.values())
    assert parallel.agents == []
    assert all(same(env.observe(agent), obs) for agent, obs in observations.items())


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
