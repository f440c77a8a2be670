"""Guess the hidden cards, uniformly among all shuffles that would have given the viewer this view.

No rule makes a seat take, throw or knock, so a move says nothing certain about the cards that it keeps. The
opponent holds what it was seen to take, and every unseen card is as likely as any other in each other place.
"""

from seatview.core import kernel
from seatview.core.bits import bit, count, members
from seatview.core.cards import CARDS
from seatview.core.rng import Rng, shuffle
from seatview.core.schema import NONE
from seatview.games.gin_rummy.rules import SEATS, State, top_of_stock
from seatview.games.gin_rummy.view import View, ended_by_knock, held_by_opponent, in_pile, unseen


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    _copy_what_is_known(view, state)
    state.hands[1] = view.shown[1] if ended_by_knock(view) else view.picked_up[1]
    shuffle_into_stock(unseen(view) & ~state.hands[1], rng, state)
    for _ in range(held_by_opponent(view) - count(state.hands[1])):
        state.hands[1] |= bit(top_of_stock(state))
    state.stock_count = view.stock_count  # after a knock, the card left over is the one face down
    return True


@kernel
def shuffle_into_stock(cards: int, rng: Rng, state: State) -> None:
    state.stock_count = 0
    for card in members(cards):
        state.stock[state.stock_count] = card
        state.stock_count += 1
    shuffle(rng, state.stock, state.stock_count)


@kernel
def _copy_what_is_known(view: View, state: State) -> None:
    state.hands[0], state.first = view.hand, view.first
    state.to_move = 0 if view.to_move == NONE else view.to_move
    state.phase, state.knock_limit, state.turns = view.phase, view.knock_limit, view.turns
    state.pile_count, state.upcard, state.just_taken = count(in_pile(view)), view.upcard, view.just_taken
    for card in range(CARDS):
        state.pile[card] = view.pile[card]
    for seat in range(SEATS):
        state.discarded_by[seat], state.picked_up[seat] = view.discarded_by[seat], view.picked_up[seat]
        state.declined[seat], state.shown[seat] = view.declined[seat], view.shown[seat]
    state.knocker, state.laid_off = view.knocker, view.laid_off
    state.shown_sets, state.shown_runs = view.shown_sets, view.shown_runs
