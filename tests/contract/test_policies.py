"""Every baseline of every game, and what it makes of observations that no game produced."""

import pickle

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.audit.contract.observations import DAMAGED, check_worlds, try_damaged
from tests.table import every_bot, legal_ids, playing, stacked, turns


def test_each_bot_plays_legally_alone_as_in_a_batch(game):
    env = seatview.env(game)
    seen = [env.observe(agent) for _ in playing(env, 0, "heuristic") for agent in env.agents]
    seen = [*seen[:: len(seen) // 40 + 1 | 1], env.observe("player_0")]
    for bot in every_bot(game):
        rng = np.random.default_rng(0)
        alone = [bot.act(obs, rng) for obs in seen]
        assert all(
            type(action) is int and action in legal_ids(obs) for action, obs in zip(alone, seen, strict=True)
        )
        again = pickle.loads(pickle.dumps(bot))
        assert again.act_batch(stacked(seen), np.random.default_rng(0)).tolist() == alone, bot


def test_sampled_worlds_play_on_to_the_end(game):
    check_worlds(game, 0)


def test_a_damaged_observation_is_refused_or_harmless(game):
    accepted, choices = try_damaged(game, 0, list(every_bot(game)))
    assert 0 < choices <= accepted < DAMAGED


@pytest.mark.parametrize("fill", [np.nan, np.inf, -1.0, 2.0, 0.3719, 1.0])
def test_a_made_up_observation_is_refused(game, fill):
    obs = {**turns(game, 1)[0], "observation": np.full(game.observation_size, fill, np.float32)}
    with pytest.raises(seatview.InvalidInput, match="not an observation of"):
        game.decode(obs["observation"])
    for name in {"heuristic", "learned"} & baselines.available(game).keys():
        with pytest.raises(seatview.InvalidInput, match="not an observation of"):
            baselines.load(name, game).act(obs, np.random.default_rng(0))
