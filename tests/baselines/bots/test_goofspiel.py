"""The heuristic and the evaluation of goofspiel, and the searches when both seats choose at once."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import seatview
from seatview.core import driver, kernel
from seatview.games.goofspiel import SPEC
from seatview_baselines.bot import Baselines, Bot, BotSpec, Solver
from seatview_baselines.bots.goofspiel.players import evaluation
from seatview_baselines.search.pimc import pimc
from tests.table import deal

SEARCHES = ["pimc(samples=200)", "ismcts(playout=heuristic)", "ismcts(playout=random)"]
honest_view = SPEC.view


def play(game, stock, *turns):
    return deal(game, stock=stock).play(*(f"bid {bid}" for turn in turns for bid in turn))


@pytest.mark.parametrize(("prize", "bids"), [(1, {1, 2}), (7, {7, 8}), (13, {13})])
def test_the_heuristic_bids_near_the_prize(prize, bids):
    table = play("goofspiel", [prize])
    assert table.choices("heuristic", 60) == {f"bid {bid}" for bid in bids}
    assert table.choices("heuristic(overbid=0)") == {f"bid {prize}"}


def test_the_heuristic_matches_ranks_among_what_is_left():
    table = play("goofspiel(cards=5)", "5 4 3", (1, 2), (2, 1))
    assert table.choices("heuristic(overbid=0)") == {"bid 5"}


@driver
def evaluate_first(states):
    return evaluation(states[0])


def worth(table, seat):
    return evaluate_first(table.game.sample_world(table.view(seat), np.random.default_rng(0)).tables.states)


def test_the_evaluation_is_the_mean_gap_under_random_play():
    game, stock, first = "goofspiel(cards=4, reward=points)", "2 4 1 3", (4, 1)
    gaps = [
        play(game, stock, first, *zip(own, theirs, strict=True)).rewards[0]
        for own in permutations((1, 2, 3))
        for theirs in permutations((2, 3, 4))
    ]
    table = play(game, stock, first)
    assert worth(table, 0) == pytest.approx(np.mean(gaps)) == -worth(table, 1)
    assert worth(play(game, stock), 0) == 0
    assert worth(play(game, stock, first, (1, 2), (2, 3), (3, 4)), 0) == 2 - 8


@pytest.mark.parametrize("policy", SEARCHES)
@pytest.mark.parametrize(("stock", "bid"), [("2 3 4 1", "bid 4"), ("2 3 1 4", "bid 1")])
def test_a_search_keeps_its_high_card_for_the_high_prize(policy, stock, bid):
    assert play("goofspiel(cards=4)", stock, (2, 4), (3, 1)).choices(policy, 5) == {bid}


@kernel
def view_with_a_glimpse(state, seat, seen):
    honest_view(state, seat, seen)
    if state.pending[1 - seat] and seen.prize >= 0:
        seen.opponent_bids[seen.prize] = state.pending[1 - seat]


def test_the_foe_in_ismcts_does_not_answer_the_pending_move():
    """With 1, 3 and 4 in both hands, the equilibrium bids 3 on this prize 92% of the time.

    A foe whose tree knows our bid always has the right answer, and against it the search gives the prize up.
    """
    search = "ismcts(simulations=3000, playout=random, objective=points)"
    fair, leaky = (seatview.load(spec, cards=4) for spec in (SPEC, replace(SPEC, view=view_with_a_glimpse)))
    assert play(fair, "1 2", (2, 2)).choices(search, 5) == {"bid 3"}
    assert play(leaky, "1 2", (2, 2)).choices(search, 5) == {"bid 1"}


@kernel
def outbid_if_it_can_tell(view, moves, params, rng):
    """It bids its lowest card, unless its view shows a pending bid of either seat."""
    known = max(view.pending, view.opponent_bids[view.prize])
    for index in range(moves.count):
        if moves.actions[index] > known:
            return moves.actions[index]
    return moves.actions[0]


def test_the_foe_in_a_playout_does_not_answer_the_pending_move():
    """Against a bid of 1, the 2 is the cheapest win. Against an answer, only the 3 is not beaten."""
    own = Baselines(playout_bot=BotSpec("", outbid_if_it_can_tell))
    for spec, bid in (SPEC, "bid 2"), (replace(SPEC, view=view_with_a_glimpse), "bid 3"):
        table = play(seatview.load(spec, cards=3), [3])
        bot = Bot(table.game, "pimc", pimc(spec, own), {"samples": 100, "objective": "points"})
        assert table.choices(bot, 5) == {bid}


def test_pimc_takes_no_solver_for_a_game_whose_seats_choose_at_once():
    with pytest.raises(seatview.InvalidInput, match="cannot have a solver"):
        pimc(SPEC, Baselines(solver=Solver(evaluation, evaluation)))
