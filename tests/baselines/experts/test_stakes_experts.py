"""The experts with one network for the win and one for points: those of dominoes and Hokm."""

import shutil

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver
from seatview_baselines.bots.dominoes.beliefs import Beliefs, form_beliefs
from seatview_baselines.experts.shipped import SHIPPED
from tests.table import playing, stacked, turns

DOMINOES = "dominoes", "dominoes(draw=True)", "dominoes(seats=4)"


@driver
def believe(views, beliefs):
    form_beliefs(views[0], beliefs[0])


def leanings(name, moves):
    """Over the first moves of a few deals at random, which are the same under any stakes."""
    env = seatview.env(name)
    seen = [
        obs for seed in range(8) for _, (_, obs, _) in zip(range(moves), playing(env, seed), strict=False)
    ]
    return baselines.load("expert", name).softened().probabilities(stacked(seen))


@pytest.mark.parametrize("name", DOMINOES)
def test_it_beats_the_heuristic(name):
    assert baselines.evaluate(name, "expert", "heuristic", 1500, seed=0).win_share_ci[0] > 0.56


def test_in_dominoes_it_plays_for_points_until_any_win_may_end_the_match():
    for_the_win, for_points = leanings("dominoes", 4), leanings("dominoes(reward=points)", 4)
    assert np.abs(for_the_win - for_points).max() > 0.1
    assert leanings("dominoes(match=True)", 4) == pytest.approx(for_points)
    assert leanings("dominoes(match=True, target=5)", 4) == pytest.approx(for_the_win)


@pytest.mark.parametrize("name", DOMINOES)
def test_its_beliefs_never_rule_out_a_tile_that_is_held_and_do_rule_out_others(name):
    env, ruled_out = seatview.env(name), 0
    for seed in range(30):
        for agent, obs, _ in playing(env, seed):
            beliefs = Beliefs.zeros(1)
            believe(env.game.read_views(obs["observation"][np.newaxis]), beliefs)
            following = env.possible_agents[(env.possible_agents.index(agent) + 1) % env.game.num_seats]
            (hand,) = env.game.read_views(env.observe(following)["observation"][np.newaxis])["hand"]
            held, unseen = (tiles >> np.arange(28) & 1 == 1 for tiles in (hand, beliefs["unseen"][0]))
            assert beliefs["holds"][0, 1, held].all()
            ruled_out += (beliefs["holds"][0, 1, unseen] == 0).sum()
    assert ruled_out > 100


def test_it_plays_its_likeliest_move_and_refuses_a_wrong_mask():
    expert, obs = baselines.load("expert", "dominoes"), stacked(turns("dominoes", 100))
    stated, soft = expert.probabilities(obs), expert.softened().probabilities(obs)
    assert (stated.max(axis=1) == 1).all()
    assert (stated * soft).sum(axis=1) == pytest.approx(soft.max(axis=1), abs=1e-3)
    assert soft.max(axis=1).min() < 0.9
    with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
        expert.probabilities(obs | {"action_mask": np.roll(obs["action_mask"], 1, axis=0)})


def test_a_folder_with_other_networks_is_refused(tmp_path):
    with pytest.raises(seatview.InvalidInput, match="is not a checkpoint"):
        baselines.load("expert", "dominoes", folder=tmp_path)
    shutil.copytree(SHIPPED / "dominoes/block/win", tmp_path / "block/win")
    shutil.copytree(SHIPPED.parent / "agents/dominoes", tmp_path / "block/points")
    with pytest.raises(seatview.InvalidInput, match="with the same features"):
        baselines.load("expert", "dominoes", folder=tmp_path)


def test_the_recipe_of_dominoes_makes_an_expert_for_every_variant_and_stake(tmp_path):
    pytest.importorskip("seatview_training.experts.dominoes").make(tmp_path, 0.01)
    for name in *DOMINOES, "dominoes(reward=points)":
        made = baselines.load("expert", name, folder=tmp_path)
        assert baselines.evaluate(name, made, "heuristic", 1000, seed=0).win_share_ci[0] > 0.53
