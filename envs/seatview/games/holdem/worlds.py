"""Worlds that fit a view of hold'em."""

from seatview.core import Rng, bit, copy_items, count, draw_card, kernel, refill
from seatview.core.cards import ALL_CARDS
from seatview.games.holdem.betting import goes_to_showdown, replay
from seatview.games.holdem.rules import HOLE_CARDS, State, board_cards
from seatview.games.holdem.view import View


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    """Each hand that is not shown holds any two cards that the seat cannot see, however it was played."""
    if not replay(state.betting, view.rules, view.first, view.betting):
        return False
    state.first, state.to_move = view.first, max(state.betting.to_move, 0)
    state.showdown = goes_to_showdown(state.betting)
    copy_items(state.board, view.board)
    state.hands[0], unseen = view.hand, ALL_CARDS & ~view.hand & ~board_cards(view.board)
    for seat in range(1, view.rules.seats):
        state.hands[seat] = view.shown[seat - 1]
        unseen &= ~state.hands[seat]
    refill(state.stock, unseen)
    for seat in range(1, view.rules.seats):
        while count(state.hands[seat]) < HOLE_CARDS:
            state.hands[seat] |= bit(draw_card(state.stock, rng))
    return True
