"""What holds in every game whose seats choose at once, in whichever order they are asked."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import Table, every_variant, legal_ids, same, stacked

pytestmark = pytest.mark.parametrize(
    "game",
    [game for game in every_variant() if game.spec.rewind],
    ids=lambda game: str(game).replace(" ", ""),
)


@pytest.mark.parametrize("seed", range(5))
def test_one_parallel_step_is_one_aec_step_of_each_seat(game, seed):
    env, parallel = seatview.env(game), seatview.parallel_env(game, on_illegal="raise")
    env.reset(seed=seed)
    seen, rng = parallel.reset(seed=seed)[0], np.random.default_rng(seed)
    while parallel.agents:
        actions = {agent: rng.choice(legal_ids(obs)) for agent, obs in seen.items()}
        assert 0 not in actions.values()
        for agent, action in actions.items():
            assert env.agent_selection == agent
            assert same(env.last()[0], seen[agent])
            env.step(action)
        seen, rewards, terminations, _, infos = parallel.step(dict(reversed(actions.items())))
        assert (rewards, terminations, infos) == (env.rewards, env.terminations, env.infos)
        assert all(same(obs, env.observe(agent)) for agent, obs in seen.items())


@pytest.mark.filterwarnings("ignore:.*forfeits")
@pytest.mark.parametrize("offender", [0, 1])
def test_a_forfeit_voids_its_turn_in_parallel_and_in_aec(game, offender):
    env, parallel = seatview.env(game, on_illegal="forfeit"), seatview.parallel_env(game)
    env.reset(seed=0)
    actions = [legal_ids(obs)[0] for obs in parallel.reset(seed=0)[0].values()]
    actions[offender] = 0
    seen, rewards, _, _, infos = parallel.step(dict(zip(env.agents, actions, strict=True)))
    for action in actions[: offender + 1]:
        env.step(action)
    assert (rewards, infos) == (env.rewards, env.infos)
    assert all(same(obs, env.observe(agent)) for agent, obs in seen.items())


@pytest.mark.parametrize("policy", ["pimc(samples=2)", "ismcts(simulations=20)", "yomi", "nash"])
def test_a_search_that_is_asked_second_plays_the_same_whatever_is_pending(game, policy):
    bot = baselines.load(policy, game)

    def moves(table):
        return bot.act_batch(stacked([table.obs(1)] * 8), np.random.default_rng(0)).tolist()

    start = Table(game, {})
    assert all(moves(Table(game, {}).play(pending)) == moves(start) for pending in start.legal)
