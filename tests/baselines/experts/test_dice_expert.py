"""The expert of liar's dice: its books for two seats, and its network."""

import shutil

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.bots.liars_dice.book import BOOKS, open_book
from seatview_baselines.bots.liars_dice.expert import NETWORK
from seatview_baselines.experts.shipped import SHIPPED
from tests.table import deal, playing, stacked, turns

FOLDER = SHIPPED / "liars_dice"
ONE_DIE = "liars_dice(dice=1)"


def recipe(part):
    return pytest.importorskip(f"seatview_training.experts.liars_dice.{part}")


def with_books(folder, books):
    shutil.copytree(FOLDER / NETWORK, folder / NETWORK)
    recipe("books").save_books(folder, books)
    return folder


def by_the_network(game, obs):
    """Whether the expert leaves each row to its network, which gives every move within reach some weight."""
    expert = baselines.load("expert", game)
    stated, own = expert.probabilities(obs), expert.inner.network.probabilities(obs)
    kept = own * (stated > 0)
    is_same = np.isclose(stated, kept / kept.sum(axis=1, keepdims=True), atol=1e-9).all(axis=1)
    return is_same & (np.count_nonzero(stated, axis=1) > 1)


def test_with_one_die_it_is_an_equilibrium():
    assert baselines.exploitability(ONE_DIE, "expert").exploitability < 0.001


def test_the_books_cover_its_own_matches_of_two_seats():
    env = seatview.env("liars_dice(match=True)")
    obs = stacked([obs for seed in range(60) for _, obs, _ in playing(env, seed, "expert")])
    views = env.game.read_views(obs["observation"])
    openings = views[views["quantity"] == 0]["dice_held"][:, :2].tolist()
    assert set(map(tuple, openings)) == set(BOOKS)
    assert not by_the_network(env.game, obs).any()


def test_the_last_two_seats_of_a_larger_table_play_by_the_book():
    game = seatview.load("liars_dice(seats=3, dice=2, match=True)")
    obs = stacked(turns(game, 400, "expert"))
    playing_seats = np.count_nonzero(game.read_views(obs["observation"])["dice_held"], axis=1)
    has_choice = obs["action_mask"].sum(axis=1) > 1
    assert set(playing_seats) == {2, 3}
    assert (by_the_network(game, obs) == (playing_seats > 2))[has_choice].all()


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_it_calls_a_wild_bid_and_never_one_that_its_own_dice_make_true(seats):
    game = seatview.load("liars_dice", seats=seats)
    expert, liar = baselines.load("expert", game), game.action_id("liar")

    def calls(bid):
        return expert.probabilities(deal(game, "3 3 4 4 6", "5 5 5 1 2").play(bid).obs())[liar]

    assert calls("bid 3x5") < 0.01
    assert calls(f"bid {3 * seats + 1}x3") > 0.9


@pytest.mark.parametrize("options", ["match=True", "seats=4, dice=3, match=True"])
def test_it_beats_the_heuristic(options):
    result = baselines.evaluate(f"liars_dice({options})", "expert", "heuristic", 600, seed=0)
    assert result.win_share_ci[0] > result.par


def test_with_six_dice_each_its_network_holds_its_own():
    assert baselines.evaluate("liars_dice(dice=6)", "expert", "heuristic", 2000, seed=0).win_share > 0.49


def test_at_a_full_table_it_does_not_count_on_others_to_pass_a_false_bid_on():
    result = baselines.evaluate("liars_dice(seats=6)", "expert", "easy", 300, seed=0)
    assert result.win_share > result.par - 0.01


@pytest.mark.parametrize("options", ["", "seats=6, dice=6", "seats=3, match=True"])
def test_probabilities_cover_the_legal_moves_after_any_play(options):
    env = seatview.env(f"liars_dice({options})")
    seen = turns(env.game, 200)
    seen += [env.observe(agent) for _ in playing(env, 0) for agent in env.agents]
    obs = stacked([*seen, env.observe("player_0")])
    stated = baselines.load("expert", env.game).probabilities(obs)
    assert stated.sum(axis=1) == pytest.approx(1)
    assert not stated[obs["action_mask"] == 0].any()


@pytest.mark.parametrize("option", ["ones=plain", "ones=perudo", "faces=4"])
def test_other_rules_are_refused(option):
    with pytest.raises(seatview.InvalidInput, match="only with six faces and ones=top"):
        baselines.load("expert", f"liars_dice({option})")


@pytest.mark.parametrize("part", ["children", "sizes", "moves"])
def test_a_book_that_does_not_fit_together_is_refused(tmp_path, part):
    pages = open_book(FOLDER, (1, 1)).pages
    folder = with_books(tmp_path, {(1, 1): pages._replace(**{part: getattr(pages, part)[:-1]})})
    with pytest.raises(seatview.InvalidInput, match="does not fit together"):
        baselines.load("expert", ONE_DIE, folder=folder).probabilities(turns(ONE_DIE, 1)[0])


def test_the_recipe_makes_a_book_whose_deep_response_is_the_exact_one(tmp_path):
    folder = with_books(tmp_path, {(1, 1): recipe("books").make_book((1, 1), 0.02)})
    exact = baselines.exploitability(ONE_DIE, baselines.load("expert", ONE_DIE, folder=folder)).exploitability
    assert 0.002 < exact < 0.03
    respond, cups, book = (
        recipe("response").response_value,
        recipe("cups").new_cups((1, 1)),
        open_book(folder, (1, 1)),
    )
    assert respond(cups, book, 0.0) == pytest.approx(exact, abs=1e-5)
    assert respond(cups, book, 0.1) < exact - 1e-4
