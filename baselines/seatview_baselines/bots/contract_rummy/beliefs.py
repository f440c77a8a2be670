"""Hands for the other seats that look like the expert's own, for its `search`.

A seat keeps what suits the goal and its pickups, and may hold the whole goal back. So the hidden cards take a
Metropolis walk, by swaps with the stock, toward hands that have those marks.
"""

import numpy as np

from seatview.core import Array, Rng, bit, copy, count, has, kernel, local, local_array
from seatview.core.cards import CARDS
from seatview.core.rng import below, shuffle, uniform
from seatview.games.contract_rummy.groups import FOURS, THREES, as_sets, less, pairs_and_threes
from seatview.games.contract_rummy.rules import PACK, State
from seatview.games.contract_rummy.view import View
from seatview_baselines.bots.contract_rummy.expert_features import Survey, survey_table
from seatview_baselines.bots.contract_rummy.heuristic import with_card
from seatview_baselines.bots.contract_rummy.plans import value_of
from seatview_baselines.bots.contract_rummy.prospects import (
    Prospects,
    beside,
    matching,
    spare_and_fitting,
    weigh_prospects,
)

_FIRST_SWAPS, _SWAPS = 300, 40  # tried for each seat, before the first world and before each other
_SWAPS_A_QUESTION = 25  # take as long as the network does

# Log-odds of a hand, rounded from a logistic fit that tells a card held in self-play from one of the stock.
_DOWN_GOER, _DOWN_POINT, _DOWN_HOPE = -1.1, -0.38, 0.7
_NEAR_PICKUP, _NEAR_DISCARD, _GOER, _GOES_OUT, _READY_WITH_FOURS = 0.75, -0.65, -0.45, -1.0, -2.9
# These grow to full weight with the turns.
_STUCK, _STUCK_POINT, _PAIR, _ADJACENT = -1.3, -0.09, 1.6, 1.05
_LACKING, _READY, _READY_STUCK = -1.9, 4.2, -0.65


@kernel
def _log_odds(view: View, survey: Survey, seat: int, known: int, once: int, twice: int) -> float:
    goal, goers = view.goal, survey.goers
    if has(view.down, seat):
        odds = _DOWN_GOER * (count(once & goers & ~known) + count(twice & goers))
        odds += _DOWN_HOPE * count(once & (survey.wanted | beside(survey.ends)))
        return odds + _DOWN_POINT * (value_of(once) + value_of(twice))

    prospects, lacking = local(Prospects), 0
    weigh_prospects(goal, once, twice, survey.supply, prospects)
    for group in range(FOURS[goal] + THREES[goal]):
        lacking += prospects.lacking[group]
    spare, doubled, fits = spare_and_fitting(goal, once, twice, prospects)
    stuck, doubled = spare & ~(fits | goers), doubled & ~(fits | goers)
    left, near = count(stuck) + count(doubled), matching(goal, known)

    odds = _NEAR_PICKUP * (count(near & once & ~known) + count(near & twice))
    odds += _GOER * (count(once & goers) + count(twice & goers))
    if view.thrown_by == seat:
        odds += _NEAR_DISCARD * count(matching(goal, bit(view.top)) & once)
    shape = _STUCK * left + _STUCK_POINT * (value_of(stuck) + value_of(doubled))
    if THREES[goal]:
        shape += _PAIR * count(pairs_and_threes(stuck, doubled)[0])
    if FOURS[goal]:
        shape += _ADJACENT * count(stuck & beside(stuck)) + _LACKING * lacking
    if not lacking:
        shape += _READY + _READY_STUCK * left
        odds += _GOES_OUT * (left == 0) + _READY_WITH_FOURS * (FOURS[goal] > 0)
    return odds + shape * view.turns / (view.turns + 4 * view.rules.seats)


@kernel
def _walk(view: View, survey: Survey, seat: int, swaps: int, rng: Rng, world: State) -> None:
    hand, hidden, held = world.hands[seat], local_array(np.int64, PACK), 0
    for card in range(CARDS):
        for _ in range(hand[card] - view.known[seat, card]):
            hidden[held], held = card, held + 1
    known, (once, twice) = as_sets(view.known[seat])[0], as_sets(hand)
    odds = _log_odds(view, survey, seat, known, once, twice)
    for _ in range(swaps if held and world.stock_count else 0):
        place, depth = below(rng, held), below(rng, world.stock_count)
        gone, come = hidden[place], int(world.stock[depth])
        after, doubled = less(once, twice, bit(gone))
        after, doubled = with_card(after, doubled, come)
        proposed = _log_odds(view, survey, seat, known, after, doubled)
        if uniform(rng) < np.exp(proposed - odds):
            once, twice, odds, hidden[place], world.stock[depth] = after, doubled, proposed, come, gone
            hand[gone] -= 1
            hand[come] += 1


@kernel
def guess(view: View, rng: Rng, worlds: Array, log_weights: Array) -> int:
    """Each world walks on from the one before it, and all weigh alike."""
    survey, tried = local(Survey), 0
    survey_table(view, survey)
    for index in range(len(worlds)):
        world, swaps = worlds[index], _SWAPS if index else _FIRST_SWAPS
        if index:
            key = world.key
            copy(world, worlds[index - 1])
            world.key = key
        for seat in range(1, view.rules.seats):
            _walk(view, survey, seat, swaps, rng, world)
            tried += swaps
        shuffle(rng, world.stock, world.stock_count)
    return tried // _SWAPS_A_QUESTION
