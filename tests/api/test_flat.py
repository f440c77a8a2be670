"""`flat=True` is the same game, with each mask moved from the observation to the info."""

import pickle

import numpy as np
import pettingzoo
import pytest

import seatview
from tests.table import legal_ids, playing, same

GAMES = ["dominoes(seats=4)", "goofspiel"]


def joined(observation, info):
    return {"observation": observation, "action_mask": info["action_mask"]}


@pytest.mark.parametrize("game", GAMES)
def test_aec_shows_every_agent_the_same_on_turn_off_turn_and_at_the_end(game):
    usual, flat = seatview.env(game), seatview.env(game, flat=True)

    def check():
        for agent in usual.possible_agents:
            assert flat.observe(agent) in flat.observation_space(agent)
            assert same(joined(flat.observe(agent), flat.infos[agent]), usual.observe(agent))
            assert flat.infos[agent]["action_mask"].base is None  # or it could lead to other seats' masks

    flat.reset(seed=3)
    for _, obs, action in playing(usual, 3):
        check()
        observation, reward, _, _, info = flat.last()
        assert same(joined(observation, info), obs)
        assert reward == usual.last()[1]
        flat.step(action)
        flat = pickle.loads(pickle.dumps(flat))
    check()
    assert flat.rewards == usual.rewards
    for _ in flat.agent_iter():
        flat.step(None)
    assert flat.infos == {}


@pytest.mark.parametrize("game", GAMES)
def test_parallel_shows_every_agent_the_same(game):
    usual, flat = seatview.parallel_env(game), seatview.parallel_env(game, flat=True)
    (expected, _), (seen, infos), rng = usual.reset(seed=3), flat.reset(seed=3), np.random.default_rng(0)
    while True:
        for agent, obs in expected.items():
            assert seen[agent] in flat.observation_space(agent)
            assert same(joined(seen[agent], infos[agent]), obs)
            assert np.array_equal(flat.observe(agent), seen[agent])
        if not usual.agents:
            break
        actions = {agent: rng.choice(legal_ids(info)) for agent, info in infos.items()}
        (expected, *outcome, _), (seen, *flat_outcome, infos) = usual.step(actions), flat.step(actions)
        assert flat_outcome == outcome


def test_a_forfeit_stands_beside_the_mask():
    env = seatview.env("dominoes", flat=True, on_illegal="forfeit")
    env.reset(seed=0)
    env.step(0)
    parallel = seatview.parallel_env("dominoes", flat=True)
    parallel.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        infos = parallel.step(dict.fromkeys(parallel.agents, 0))[-1]
    for info in (*env.infos.values(), *infos.values()):
        assert (info["forfeit"], legal_ids(info)) == (True, [0])


@pytest.mark.parametrize("make", [seatview.env, seatview.parallel_env])
def test_flat_is_a_switch(make):
    with pytest.raises(seatview.InvalidInput, match="flat must be True or False"):
        make("dominoes", flat="yes")


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="This PettingZoo has no registry.")
@pytest.mark.parametrize("kind", ["aec", "parallel"])
def test_the_registry_passes_it_on(kind):
    env = pettingzoo.make(kind, "seatview/dominoes-v0", flat=True)
    assert env.observation_space("player_0").shape == (env.game.observation_size,)
