"""A compiled bot that is asked for all seats at once plays exactly as it does seat by seat."""

import pickle

import gymnasium
import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.api.streams import RowStreams, Streams
from seatview.core.rng import draw_keys
from seatview.engine.policy import Player
from seatview.errors import PolicyError
from seatview_baselines.bot import Bot, BotSpec, baselines_of

GAME = seatview.load("dominoes", seats=4)
GAMES = 40


class Wrapper:
    """It forwards every attribute, and yet must be asked itself."""

    def __init__(self, name):
        self.bot = baselines.load(name, GAME)

    def __getattr__(self, name):
        return getattr(self.bot, name)


def play(envs, steps):
    met = [envs.step(envs.action_masks().argmax(axis=1))[:3] for _ in range(steps)]
    return [np.array(column).tobytes() for column in zip(*met, strict=True)]


@pytest.mark.parametrize("seed", [5, list(range(GAMES))], ids=["one seed", "a list"])
@pytest.mark.parametrize("others", [[], ["heaviest"], ["random"]], ids=str)
def test_a_vector_gives_the_same_results_either_way(seed, others):
    results = []
    for make in str, Wrapper:
        partner = make("heaviest") if others else None
        pool = [make("heuristic"), *map(make, others)]
        envs = gymnasium.make_vec("seatview/dominoes-v0", GAMES, seats=4, opponent=pool, partner=partner)
        envs.reset(seed=seed)
        met = play(envs, 80)
        envs.reset(seed=9, options={"reset_mask": np.arange(GAMES) % 3 == 0})
        results.append(met + play(envs, 10))
    assert results[0] == results[1]


def test_a_pickle_takes_along_the_keys_that_were_drawn_ahead():
    envs = gymnasium.make_vec("seatview/dominoes-v0", GAMES, seats=4, opponent="heaviest")
    envs.reset(seed=list(range(GAMES)))
    play(envs, 3)
    other = pickle.loads(pickle.dumps(envs))
    assert play(envs, 50) == play(other, 50)


def test_only_an_unchanged_bot_is_asked_so():
    class Changed(Bot):
        def act_batch(self, obs, rng):
            return obs["action_mask"].argmax(axis=1)

    spec, patched = baselines_of(GAME.spec).bots["heaviest"], baselines.load("heaviest", GAME)
    assert Player(patched, GAME).by_keys
    assert not Player(patched, GAME, batched=False).by_keys
    patched.act_batch = lambda obs, rng: obs["action_mask"].argmax(axis=1)
    for policy in patched, Changed(GAME, "changed", spec, {}), Wrapper("heaviest"):
        assert not Player(policy, GAME).by_keys


def test_an_illegal_move_of_a_bot_is_still_refused():
    bot = Bot(GAME, "wayward", BotSpec("", baselines_of(GAME.spec).bots["heaviest"].choose), {})
    bot._decide = lambda views, masks, params, keys, actions, first, stop: actions.fill(400)
    envs = gymnasium.make_vec("seatview/dominoes-v0", GAMES, seats=4, opponent=bot)
    with pytest.raises(PolicyError, match="wayward cannot take action 400"):
        envs.reset(seed=0)


def test_the_quick_keys_are_those_that_numpy_draws():
    quick, usual = Streams(3, 4), Streams(3, 4)
    assert np.array_equal(quick.keys(1, 50), draw_keys(usual.moves[1], 50))
    assert draw_keys(RowStreams(quick.moves), 4).tolist() == [
        draw_keys(each, 1).item() for each in usual.moves
    ]
