"""The frameworks' own wrappers and checks, on our environments."""

import numpy as np
import pytest
import supersuit
from torchrl.envs import PettingZooWrapper, check_env_specs

import seatview
from tests.table import legal_ids

GAMES = ["dominoes", "goofspiel"]


def dressed(env):
    """In [-1, 1], with the seat's number appended, and the last two frames stacked."""
    env = supersuit.agent_indicator_v0(supersuit.normalize_obs_v0(env, -1, 1))
    return supersuit.frame_stack_v1(supersuit.dtype_v0(env, np.float64), 2)


def newest_frame(env, observation):
    return (np.split(observation, 2)[1][: env.unwrapped.game.observation_size] + 1) / 2


@pytest.mark.parametrize("game", GAMES)
def test_supersuit_wraps_flat_aec(game):
    env, rewards = dressed(seatview.env(game, flat=True)), []
    env.reset(seed=0)
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        assert observation in env.observation_space(agent)
        assert np.allclose(newest_frame(env, observation), env.unwrapped.observe(agent), atol=1e-6)
        rewards.append(reward)
        env.step(None if terminated else legal_ids(info)[-(agent == "player_0")])
    assert len(rewards) > 10
    assert sum(rewards) == 0


@pytest.mark.parametrize("game", GAMES)
def test_supersuit_wraps_flat_parallel(game):
    env, steps = dressed(seatview.parallel_env(game, flat=True, on_illegal="raise")), 0
    _, infos = env.reset(seed=0)
    while env.agents:
        seen, *_, infos = env.step({agent: legal_ids(info)[0] for agent, info in infos.items()})
        steps += 1
        for agent, observation in seen.items():
            assert np.allclose(newest_frame(env, observation), env.unwrapped.observe(agent), atol=1e-6)
    assert steps > 5


def test_supersuit_makes_a_vector_of_the_seats():
    env = seatview.parallel_env("dominoes", flat=True, on_illegal="raise")
    envs, episodes = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 3), 0
    _, infos = envs.reset(seed=0)
    for _ in range(80):
        observations, _, terminated, _, infos = envs.step(np.array([legal_ids(info)[0] for info in infos]))
        episodes += terminated.sum() // 2
    assert observations.shape == (6, env.game.observation_size)
    assert episodes > 3


def test_supersuit_fails_on_the_dict():
    with pytest.raises(AttributeError, match="Dict"):
        supersuit.normalize_obs_v0(seatview.env("dominoes"))


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("make", [seatview.env, seatview.parallel_env])
@pytest.mark.parametrize("game", GAMES)
def test_torchrl_checks_the_specs_and_plays_by_the_mask(game, make, flat):
    env = PettingZooWrapper(make(game, flat=flat, on_illegal="raise"), use_mask=True, seed=0)
    check_env_specs(env)
    assert env.rollout(200)["next", "done"][-1]


def test_tianshou_reads_both_rewards_from_aec():
    from tianshou.env import PettingZooEnv

    env, terminated = PettingZooEnv(seatview.env("dominoes")), False
    obs, _ = env.reset(seed=0)
    while not terminated:
        obs, rewards, terminated, _, _ = env.step(np.argmax(obs["mask"]))
    assert sorted(rewards) == [-1, 1]


@pytest.mark.filterwarnings("ignore:.*It forfeits")
def test_rllibs_multi_agent_check_needs_forfeits(in_process):
    from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv, PettingZooEnv
    from ray.rllib.utils.pre_checks.env import check_multiagent_environments as check

    check(ParallelPettingZooEnv(seatview.parallel_env("dominoes")))
    check(PettingZooEnv(seatview.env("dominoes", on_illegal="forfeit")))
    strict = PettingZooEnv(seatview.env("dominoes"))
    for space in strict.action_space.values():
        space.sample = lambda: 0  # it draws from the whole space, and this is illegal in every deal
    with pytest.raises(ValueError, match="does not abide") as refusal:
        check(strict)
    assert isinstance(refusal.value.__cause__, seatview.IllegalAction)
