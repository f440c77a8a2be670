"""The experts of gin rummy and contract rummy, and the short playouts that they give `search`."""

from itertools import islice

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.engine.tables import Tables
from seatview.games.gin_rummy.actions import KNOCK
from seatview_baselines.bots._rummy.afterstates import FILE, WEIGHTS
from seatview_baselines.bots._rummy.playouts import look_ahead
from seatview_baselines.experts.arrays import load_arrays
from seatview_baselines.experts.shipped import SHIPPED
from seatview_baselines.search.improvement.beliefs import sample_worlds
from tests.baselines.bots.test_contract_rummy import ONE_SHORT, draw, finish_turn, rummy
from tests.table import deal, playing, stacked, turns

GAMES = "gin_rummy", "contract_rummy"
THREE_MELDS = "AS 2S 3S 4H 5H 6H 9C 9D 9S"


def views_of(game, obs):
    return game.read_views(obs["observation"][np.newaxis])


def worlds_of(game, obs, count=1):
    return sample_worlds(game, views_of(game, obs), count, 0, infer=False)


@pytest.mark.parametrize(
    ("game", "opponent", "deals", "at_least"),
    [
        ("gin_rummy", "hard", 6000, 0.5),
        ("gin_rummy(match=True)", "challenge", 600, 0.69),
        ("gin_rummy(oklahoma=True, match=True)", "hard", 150, 0.5),
        ("contract_rummy", "heuristic", 200, 0.5),
        ("contract_rummy(match=True)", "heuristic", 40, 0.4),
        ("contract_rummy(round=6, seats=5, buy_ahead=True)", "heuristic", 80, 0.2),
    ],
)
def test_it_beats_the_bots_and_in_a_match_on_points_too(game, opponent, deals, at_least):
    result = baselines.evaluate(game, "expert", opponent, deals, seed=0)
    assert result.win_share_ci[0] > at_least
    assert result.points_ci[0] > 0 or "match" not in game


def test_it_never_passes_over_gin():
    table = deal("gin_rummy(match=True)", f"{THREE_MELDS} KC", stock="KH 4S").play("pass", "pass", "draw")
    assert table.choices("expert") == {"knock KC"}
    assert deal("gin_rummy", f"{THREE_MELDS} KC", stock="7H").choices("expert") == {"take"}


def test_it_mostly_knocks_to_win_a_deal_or_a_match_and_otherwise_often_plays_on():
    single, match = seatview.load("gin_rummy"), seatview.load("gin_rummy", match=True)
    chances = [obs for obs in turns(single, 3000, "hard") if obs["action_mask"][KNOCK:].any()]
    worlds = np.concatenate([worlds_of(single, obs) for obs in chances])

    def knocks(game, score):
        tables, rows = Tables(game, len(worlds)), np.arange(len(worlds))
        worlds["rules"], worlds["deals"], worlds["scores"][:, 0] = game.compiled_rules, 1, score
        tables.restore(worlds)
        stated = baselines.load("expert", game).probabilities(tables.observe(rows, 0 * rows))
        return stated[:, KNOCK:].sum(axis=1).mean()

    assert min(knocks(single, 0), knocks(match, 99)) > 0.75 > knocks(match, 0)


def test_one_card_short_of_the_goal_it_takes_or_buys_that_card():
    assert rummy(ONE_SHORT, stock="KD").choices("expert") == {"take"}
    assert rummy(ONE_SHORT, stock="QD").choices("expert") == {"draw"}
    assert rummy(ONE_SHORT, stock="QD", first=2).play("draw").choices("expert") == {"pass"}
    hand = "3H 4H 5H 6H 8C 9C JC KS 2D 7D"
    assert rummy(hand, stock="TC", first=2, goal=3).play("draw").choices("expert") == {"buy"}


def test_it_goes_out_when_it_can():
    table = draw(rummy("7S 7S 7H 7D 2C 3C 4C 5C 6C KD", stock="QH AC", goal=2))
    assert finish_turn(table, "expert")[-1] == "discard KD"
    assert table.done


@pytest.mark.parametrize("name", [*GAMES, "contract_rummy(round=7, buys=10, seats=4)"])
def test_softened_ranks_the_same_move_first_and_only_legal_ones_after_it(name):
    expert, obs = baselines.load("expert", name), stacked(turns(name, 400))
    firm, soft = expert.probabilities(obs), expert.softened().probabilities(obs)
    assert (firm.max(axis=1) == 1).all()
    assert np.array_equal(soft[firm == 1], soft.max(axis=1))
    assert not soft[obs["action_mask"] == 0].any()
    assert (soft.max(axis=1) < 0.9).any()


def test_a_playout_that_ends_the_deal_is_worth_its_payoff():
    table = deal("gin_rummy", f"{THREE_MELDS} 5D", "TS JS QS 7C 7D 7S KH KD KC 5C", stock="2H QD")
    worlds = worlds_of(table.game, table.play("pass", "pass", "draw").obs())
    worlds["hands"][:, 1] = views_of(table.game, table.obs(1))["hand"]
    expert, knock = baselines.load("expert", table.game).inner, np.array([table.game.action_id("knock QD")])
    values, asked = look_ahead(table.game, expert.afterstates, expert.weights, 1, worlds, knock)
    assert (values.item(), asked) == (pytest.approx(-0.5 - 25 * 0.003), 0)  # an undercut


@pytest.mark.parametrize("name", GAMES)
def test_short_playouts_go_with_whole_ones_and_have_less_noise_and_cost(name):
    game, expert = seatview.load(name), baselines.load("expert", name).inner
    first = turns(game, 1)[0]
    worlds = worlds_of(game, first, 600)
    moves = np.array([expert.probabilities(first).argmax()])
    short, whole = (look_ahead(game, expert.afterstates, expert.weights, n, worlds, moves) for n in (2, 999))
    assert np.corrcoef(short[0][:, 0], whole[0][:, 0])[0, 1] > 0
    assert short[0].std() < whole[0].std() / 2
    assert short[1] < whole[1] / 2


@pytest.mark.parametrize("name", GAMES)
def test_search_changes_some_moves_and_follows_the_objective_that_it_is_given(name):
    obs = stacked(turns(name, 60, "expert"))
    own, searched, for_points = (
        baselines.load(policy, name).probabilities(obs).argmax(axis=1)
        for policy in ("expert", "search(budget=1000)", "search(budget=1000, objective=points)")
    )
    assert 0 < (searched != own).mean() < 0.3
    assert (searched != for_points).any()


@pytest.mark.parametrize("name", GAMES)
def test_its_guesses_fit_the_view_and_find_more_of_a_hand_than_uniform_ones(name):
    env, searches = (
        seatview.env(name),
        [baselines.Search(name, infer=infer, recall=4 * infer) for infer in (True, False)],
    )
    found = np.zeros(2)
    for seed in range(12):
        for agent, obs, _ in islice(playing(env, seed, "expert"), 12, 60, 6):
            agents = env.possible_agents
            truth = set(env.game.decode(env.observe(agents[(agents.index(agent) + 1) % len(agents)])).hand)
            for index, search in enumerate(searches):
                worlds, weights = search.beliefs(obs, samples=30)
                assert np.array_equal(worlds[-1].observe(0)["observation"], obs["observation"])
                found[index] += weights @ [len(truth.intersection(world.view(1).hand)) for world in worlds]
    assert found[0] > 1.05 * found[1]


def test_the_network_of_the_other_game_is_refused():
    with pytest.raises(seatview.InvalidInput, match="does not hold this game's expert"):
        baselines.load("expert", "gin_rummy", folder=SHIPPED / "contract_rummy")


@pytest.mark.parametrize("name", GAMES)
def test_the_recipe_is_seeded_and_its_expert_plays(tmp_path, name):
    recipe, folders = (
        pytest.importorskip(f"seatview_training.experts.{name}"),
        (tmp_path / "a", tmp_path / "b"),
    )
    for folder in folders:
        recipe.make(folder, 50_000 / recipe.COURSE.decisions)
    assert np.array_equal(*(load_arrays(folder / FILE)[WEIGHTS] for folder in folders))
    made = baselines.load("expert", name, folder=folders[0])
    assert baselines.evaluate(name, made, "random", 30, seed=0).win_share > 0.9
