"""The bots of hold'em, and the figures that they play by."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import ttest_rel

import seatview_baselines as baselines
from benchmarks.games.holdem import GAMES, equity_errors, tally
from seatview.core import driver, members, set_of
from seatview.core.cards import ALL_CARDS, CARDS, LABELS
from seatview.games.holdem.ranking import strength
from seatview_baselines.bots.holdem.equity import flush_outs, hand_strength, straight_outs
from tests.table import deal

NO_LIMIT = "holdem(betting=no_limit)"


@driver
def figures(hand, board, others):
    own, halves = strength(hand | board), 0
    for index in range(len(others)):
        theirs = strength(others[index] | board)
        halves += int(own > theirs) + int(own >= theirs)
    outs = flush_outs(hand, board) | straight_outs(hand, board)
    return hand_strength(hand, board), halves / 2 / len(others), outs


def figures_of(hand, board):
    return figures(
        hand, board, np.array([set_of(two) for two in combinations(members(ALL_CARDS & ~hand & ~board), 2)])
    )


def cards(text):
    return set_of(map(LABELS.index, text.split()))


def test_five_cards_make_the_known_number_of_each_hand():
    assert tally(5) == ([1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40], 7462)


@pytest.mark.parametrize("pack", [CARDS, CARDS // 2])
def test_the_hand_strength_is_that_against_every_single_hand(pack):
    rng = np.random.default_rng(0)
    for size in [5, 6, 7] * 20:
        dealt = rng.choice(pack, size, replace=False)
        quick, slow, _ = figures_of(set_of(dealt[:2]), set_of(dealt[2:]))
        assert quick == pytest.approx(slow)


@pytest.mark.parametrize(
    ("hand", "board", "outs"),
    [
        ("8S 9H", "TD JC 2S", "7S 7H 7D 7C QS QH QD QC"),
        ("KS QH", "TD JC 2S", "9S 9H 9D 9C AS AH AD AC"),
        ("AS 2H", "3D 4C 9S", "5S 5H 5D 5C"),
        ("2S 2H", "8D 9C TS JH", ""),  # the straights would be the board's own
        ("AH 9H", "2H 7H KS", "3H 4H 5H 6H 8H TH JH QH KH"),
        ("AH 9H", "2H 7H KS 4C 4D", ""),
    ],
)
def test_outs(hand, board, outs):
    assert figures_of(cards(hand), cards(board))[2] == cards(outs)


@pytest.mark.parametrize(("board_cards", "tolerance"), [(0, 0.01), (3, 0.05), (4, 0.04), (5, 0.01)])
def test_the_equity_is_near_a_sampled_one(board_cards, tolerance):
    assert equity_errors(board_cards, 100, 4000).mean() < tolerance


def test_the_caller_calls_and_the_raiser_raises_by_the_least():
    table = deal(NO_LIMIT, "7S 2H")
    assert (table.choices("caller"), table.choices("raiser")) == ({"call"}, {"raise 50%"})
    assert table.play("all in").choices("raiser") == {"call"}


def test_the_heuristic_calls_with_a_draw_only_at_the_right_price():
    def facing(bet):
        return deal(NO_LIMIT, "4H 3H", stock="KH 9H QS").play("call", "call", bet).choices("heuristic")

    assert (facing("raise 50%"), facing("all in")) == ({"call"}, {"fold"})


def test_the_heuristic_raises_aces_and_states_its_move():
    table = deal("holdem", "AS AH")
    assert table.choices("heuristic") == {"raise"}
    assert baselines.load("heuristic", "holdem").probabilities(table.obs()).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("game", [NO_LIMIT, "holdem(seats=3, betting=no_limit, stack=(20, 60, 200))"])
def test_settling_all_ins_by_equity_has_no_bias_and_less_noise(game):
    """The same games are scored both ways, so their difference is the luck of the boards, whose mean is 0."""
    plain, settled = (
        [
            baselines.evaluate(game, "heuristic", "random", 150, seed, all_in_equity=on).points
            for seed in range(30)
        ]
        for on in (False, True)
    )
    assert ttest_rel(plain, settled).pvalue > 0.01
    assert np.std(settled) < np.std(plain)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("opponent", ["caller", "raiser"])
def test_the_heuristic_wins_chips(game, opponent):
    assert baselines.evaluate(game, "heuristic", opponent, deals=500).points_ci[0] > 0
