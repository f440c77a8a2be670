"""Guess the hidden cards, uniformly among the shuffles of the two packs that fit the view.

No rule makes a seat buy, go down or add, so a move says nothing certain about the cards that it keeps. Each
seat holds its known cards, and every unseen copy of a card is as likely as any other in each other place.
"""

import numpy as np

from seatview.core import kernel, local_array
from seatview.core.cards import CARDS
from seatview.core.rng import Rng, below, shuffle
from seatview.core.schema import NONE
from seatview.games.contract_rummy.groups import MAX_GROUPS
from seatview.games.contract_rummy.rules import State, top_of_stock
from seatview.games.contract_rummy.view import View, count_unseen, total


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    _copy_what_is_known(view, state)
    unseen = local_array(np.int16, CARDS)
    count_unseen(view, unseen)
    for card in range(CARDS):
        for _ in range(unseen[card]):
            state.stock[state.stock_count] = card
            state.stock_count += 1
    shuffle(rng, state.stock, state.stock_count)
    for seat in range(1, view.rules.seats):
        for _ in range(view.hand_counts[seat] - total(view.known[seat])):
            state.hands[seat, top_of_stock(state)] += 1
    _guess_the_card_under(view, rng, state)
    return True


@kernel
def _guess_the_card_under(view: View, rng: Rng, state: State) -> None:
    """The view does not keep the pile's order. No seat can get this card, except through a refill."""
    state.under = state.under_thrown_by = NONE
    covered = total(view.pile) - 1
    if covered <= 0:
        return
    left = below(rng, covered)
    while left >= 0:
        state.under += 1
        left -= view.pile[state.under] - (state.under == view.top)
    state.under_thrown_by = below(rng, view.rules.seats)


@kernel
def _copy_what_is_known(view: View, state: State) -> None:
    seats = view.rules.seats
    state.goal, state.phase, state.turns, state.refills = view.goal, view.phase, view.turns, view.refills
    state.on_turn, state.first = view.on_turn, (view.on_turn - view.turns) % seats
    state.to_move = 0 if view.to_move == NONE else view.to_move
    state.top, state.thrown_by, state.dead, state.down = view.top, view.thrown_by, view.dead != 0, view.down
    for seat in range(seats):
        state.hand_counts[seat], state.buys[seat] = view.hand_counts[seat], view.buys[seat]
        for card in range(CARDS):
            state.hands[seat, card] = state.known[seat, card] = view.known[seat, card]
            state.threes[seat, card] = view.threes[seat, card]
        for slot in range(MAX_GROUPS):
            state.four_suits[seat, slot] = view.four_suits[seat, slot]
            state.four_lows[seat, slot] = view.four_lows[seat, slot]
            state.four_highs[seat, slot] = view.four_highs[seat, slot]
    for card in range(CARDS):
        state.hands[0, card], state.gained[0, card] = view.hand[card], view.gained[card]
        state.pile[card] = view.pile[card]
