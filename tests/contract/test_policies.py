"""Every baseline of every game, and what it makes of observations that no game produced."""

import pickle
from contextlib import nullcontext, suppress

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import damaged, every_bot, legal_ids, playing, stacked, turns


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
    rng = np.random.default_rng(0)
    for obs in turns(game, 120, "heuristic")[::15]:
        world = game.sample_world(game.decode(obs), rng)
        kept = world.copy()
        while not world.done:
            world.step(rng.choice(world.legal_actions()))
            assert world.rewards.sum() == pytest.approx(0)
        assert (world.to_move, world.legal_actions()) == (None, [0])
        assert game.decode(world.observe(1)).done
        assert kept.view(0) == game.decode(obs)


def test_a_damaged_observation_is_refused_or_harmless(game):
    """With bounds checks on, an overrun would be an IndexError here.

    A bot may refuse a view that decodes only because no deal fits it. So it must play wherever one does.
    Without `plausible`, a game's own checks of its bounds may refuse it at any later point.
    """
    rng, bots, accepted, choices = np.random.default_rng(0), list(every_bot(game)), 0, 0
    late_refusal = nullcontext() if game.spec.plausible else suppress(seatview.InvalidInput)
    for observation in damaged(game, rng, 600):
        try:
            view = game.decode(observation)
        except seatview.InvalidInput:
            continue
        accepted += 1
        assert str(view)
        assert np.array_equal(game.encode(view), observation)
        mask, world = np.zeros(game.num_actions, np.int8), None
        mask[view.legal_actions()] = 1
        with suppress(seatview.InvalidInput):
            world = game.sample_world(view, rng)
        for bot in bots:
            with suppress(seatview.InvalidInput) if world is None else late_refusal:
                assert mask[bot.act({"observation": observation, "action_mask": mask}, rng)], bot
        if world is not None:
            choices += mask.sum() > 1
            with late_refusal:
                for _ in range(20):
                    world.step(rng.choice(world.legal_actions()))
    assert 0 < choices <= accepted < 600


@pytest.mark.parametrize("fill", [np.nan, np.inf, -1.0, 2.0, 0.3719, 1.0])
def test_a_made_up_observation_is_refused(game, fill):
    obs = {**turns(game, 1)[0], "observation": np.full(game.observation_size, fill, np.float32)}
    with pytest.raises(seatview.InvalidInput, match="not an observation of"):
        game.decode(obs["observation"])
    for name in {"heuristic", "learned"} & baselines.available(game).keys():
        with pytest.raises(seatview.InvalidInput, match="not an observation of"):
            baselines.load(name, game).act(obs, np.random.default_rng(0))
