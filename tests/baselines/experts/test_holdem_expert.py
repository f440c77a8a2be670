"""The expert of hold'em: its tables, its play in each kind of game, and its recipe."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.experts.arrays import load_arrays, save_arrays
from tests.table import deal, stacked, turns

NO_LIMIT = "holdem(betting=no_limit)"
FILE = "heads_up_limit.safetensors"
BOARD = "QS JS TS 4D 2C"


def chances(table, policy="expert"):
    stated = baselines.load(policy, table.game).probabilities(table.obs())
    return dict(zip(table.game.action_names, stated, strict=True))


@pytest.mark.parametrize(
    ("game", "deals"), [("holdem", 6000), (NO_LIMIT, 4000), ("holdem(seats=6, betting=no_limit)", 1000)]
)
def test_it_wins_chips_from_the_heuristic(game, deals):
    assert baselines.evaluate(game, "expert", "heuristic", deals, seed=0).points_ci[0] > 0


@pytest.mark.parametrize("game", ["holdem", NO_LIMIT])
def test_on_the_river_it_never_folds_the_nuts_nor_calls_with_the_worst_hand(game):
    checks, bet = ["call"] * 6, "raise" if game == "holdem" else "raise 100%"
    assert chances(deal(game, "AS KS", "7H 7C", stock=BOARD).play(*checks, bet))["fold"] == 0
    assert chances(deal(game, "5H 3C", "7H 7C", stock=BOARD).play(*checks, bet))["call"] == 0


def test_it_bluffs_with_a_hand_that_cannot_win_a_showdown():
    table = deal("holdem", "5H 3C", "7H 7C", stock=BOARD).play(*["call"] * 7)
    assert chances(table)["raise"] > 0.1
    assert chances(table, "heuristic")["raise"] == 0


def test_it_never_folds_when_only_wins_count():
    hands = "7H 2C", "AS AH", "KS KH"
    assert chances(deal("holdem(seats=3)", *hands).play("raise"))["fold"] == 1
    assert chances(deal("holdem(seats=3, reward=win)", *hands).play("raise"))["fold"] == 0


@pytest.mark.parametrize(
    "options",
    [{"stack": 5}, {"seats": 4, "blinds": (3, 3)}, {"betting": "no_limit", "raises": 10, "stack": (9, 5000)}],
    ids=str,
)
def test_it_makes_only_legal_moves_at_a_table_that_it_was_not_made_for(options):
    game = seatview.load("holdem", **options)
    obs = stacked(turns(game, 200))
    stated = baselines.load("expert", game).probabilities(obs)
    assert np.allclose((stated * obs["action_mask"]).sum(axis=1), 1)


def test_search_reads_strength_into_a_raise():
    def pairs_and_aces(*moves):
        table = deal("holdem", "7H 2C", "8D 3C").play(*moves)
        worlds, weights = baselines.Search(table.game).beliefs(table.obs(), samples=300)
        ranks = [{card[0] for card in world.view(1).hand} for world in worlds]
        return weights @ [len(held) == 1 or "A" in held for held in ranks]

    assert pairs_and_aces("raise", "raise") > 1.5 * pairs_and_aces()


def test_a_table_of_another_shape_is_refused(tmp_path):
    arrays = {"keys": np.arange(4), "weights": np.ones((4, 5))}
    save_arrays(tmp_path / FILE, arrays)
    with pytest.raises(seatview.InvalidInput, match="3 weights for each"):
        baselines.load("expert", "holdem", folder=tmp_path)


def test_a_short_run_of_the_recipe_beats_a_table_that_never_folds(tmp_path):
    recipe = pytest.importorskip("seatview_training.experts.holdem")
    recipe.solve("heads_up_limit", tmp_path / "made", effort=0.005)
    keys = load_arrays(tmp_path / "made" / FILE)["keys"]
    assert len(keys) > 1000
    save_arrays(tmp_path / FILE, {"keys": keys, "weights": np.tile([0, 1, 1], (len(keys), 1))})
    made, loose = (baselines.load("expert", "holdem", folder=each) for each in (tmp_path / "made", tmp_path))
    assert baselines.evaluate("holdem", made, loose, 2000, seed=0).points_ci[0] > 0
