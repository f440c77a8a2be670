"""The experts with one network for the win and one for points: those of dominoes and Hokm."""

import shutil
from itertools import islice

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver
from seatview_baselines.bots.dominoes.beliefs import Beliefs, form_beliefs
from seatview_baselines.experts.lines import play_lines, reward
from seatview_baselines.experts.shipped import SHIPPED
from seatview_baselines.search.improvement.beliefs import sample_worlds
from seatview_baselines.search.improvement.playouts import play_out
from tests.table import deal, playing, stacked, turns

DOMINOES = "dominoes", "dominoes(draw=True)", "dominoes(seats=4)"


@driver
def believe(views, beliefs):
    form_beliefs(views[0], beliefs[0])


def leanings(name, moves):
    """Over the first moves of a few deals at random, which are the same under any stakes."""
    env = seatview.env(name)
    seen = [obs for seed in range(8) for _, obs, _ in islice(playing(env, seed), moves)]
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


def test_in_hokm_it_wins_well_over_half_against_the_heuristic():
    assert baselines.evaluate("hokm", "expert", "heuristic", 1000, seed=0).win_share_ci[0] > 0.58


def test_in_hokm_it_plays_for_points_while_a_kot_can_matter():
    for_the_win, for_points = leanings("hokm", 5), leanings("hokm(reward=points)", 5)
    assert np.abs(for_the_win - for_points).max() > 0.05
    assert leanings("hokm(match=True)", 5) == pytest.approx(for_points)
    assert leanings("hokm(match=True, target=1)", 5) == pytest.approx(for_the_win)
    late = [
        stacked([[obs for _, obs, _ in playing(seatview.env(name), seed)][-9] for seed in range(20)])
        for name in ("hokm", "hokm(reward=points)")
    ]
    both_have_tricks = seatview.load("hokm").read_views(late[0]["observation"])["tricks"][:, :2].all(axis=1)
    for_the_win, for_points = (
        baselines.load("expert", "hokm").softened().probabilities(late[0]),
        baselines.load("expert", "hokm(reward=points)").softened().probabilities(late[1]),
    )
    assert both_have_tricks.sum() > 10
    assert for_points[both_have_tricks] == pytest.approx(for_the_win[both_have_tricks])


def test_of_cards_that_take_the_same_tricks_it_plays_the_lowest():
    table = deal("hokm", "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S").play("trump S")
    assert table.choices("expert") == table.choices("search") == {"play 2S"}


@pytest.mark.parametrize("name", ["dominoes(draw=True)", "hokm", "hokm(reward=points)"])
def test_its_compiled_lines_end_as_playouts_through_observations_do(name):
    game, by_points = seatview.load(name), "points" in name
    expert = baselines.load("expert", game).inner
    network = expert.networks[by_points]
    expert.networks = network, network
    for obs in turns(game, 30)[::10]:
        worlds = sample_worlds(game, game.read_views(obs["observation"][np.newaxis]), 100, 0, False)
        move = np.flatnonzero(obs["action_mask"])[:1]
        outcomes = play_out(game, expert, worlds, move, 0, by_points)[0][:, 0]
        ends = play_lines(network, expert.rules, worlds, move.repeat(100))[0]
        assert (reward(worlds, ends, by_points) == (outcomes if by_points else 2 * outcomes - 1)).all()
        assert (np.sign(expert.rules.worth(worlds, ends, False)) == reward(worlds, ends, False)).all()


def test_the_worlds_of_hokms_search_fit_the_view_and_are_nearer_the_truth_than_uniform_ones():
    env, right = seatview.env("hokm"), {True: 0, False: 0}
    searches = {infer: baselines.Search(env.game, infer=infer, recall=0) for infer in right}
    for seed in range(12):
        agent, obs, _ = next(islice(playing(env, seed, "expert"), 22, None))
        following = env.possible_agents[(env.possible_agents.index(agent) + 1) % 4]
        hand = set(env.game.decode(env.observe(following)).hand)
        for infer, search in searches.items():
            for world in search.beliefs(obs, samples=20)[0]:
                assert (world.observe(0)["observation"] == obs["observation"]).all()
                for seat in 1, 2, 3:  # a view that no deal can give is refused
                    env.game.read_views(world.observe(seat)["observation"][np.newaxis])
                right[infer] += len(hand & set(world.view(1).hand))
    assert right[True] > 1.1 * right[False]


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


def test_the_recipe_of_dominoes_makes_an_expert_for_every_variant_and_objective(tmp_path):
    pytest.importorskip("seatview_training.experts.dominoes").make(tmp_path, 0.01)
    for name in *DOMINOES, "dominoes(reward=points)":
        made = baselines.load("expert", name, folder=tmp_path)
        assert baselines.evaluate(name, made, "heuristic", 1000, seed=0).win_share_ci[0] > 0.53


def test_the_recipe_of_hokm_makes_an_expert_for_both_objectives(tmp_path):
    pytest.importorskip("seatview_training.experts.hokm").make(tmp_path, 0.005)
    for name in "hokm", "hokm(reward=points)":
        made = baselines.load("expert", name, folder=tmp_path)
        assert baselines.evaluate(name, made, "random", 300, seed=0).win_share_ci[0] > 0.7
