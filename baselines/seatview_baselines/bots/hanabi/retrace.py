"""The hands of a game of Hanabi, back at its deal. The log names every card that has left one."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Moves, Record, Rng, array, clear, copy_items, kernel, length, local, offer
from seatview.games.hanabi.actions import TOUCHED, card_in, meaning
from seatview.games.hanabi.board import lay_out, take_out
from seatview.games.hanabi.cards import CARDS
from seatview.games.hanabi.options import PLACES, SEATS, TURNS, Rules, hand_size
from seatview.games.hanabi.rules import State
from seatview.games.hanabi.view import View

STILL_HELD = CARDS  # plus the place that it has now, in place of a card that the viewer has yet to see


class Hands(Record):
    cards: Annotated[Array, array(np.int8, SEATS, PLACES)]
    drawn: Annotated[Array, array(np.int8, TURNS)]  # by turn, where a card was drawn


@kernel
def _take_back(hands: Hands, rules: Rules, first: int, moves: Array, results: Array) -> None:
    last = hand_size(rules) - 1
    for turn in range(length(moves) - 1, -1, -1):
        if results[turn] <= TOUCHED:
            hand, place = hands.cards[(first + turn) % rules.seats], meaning(rules, moves[turn])[2]
            hands.drawn[turn] = hand[last]
            for each in range(last, place, -1):
                hand[each] = hand[each - 1]
            hand[place] = card_in(results[turn])


@kernel
def recall_deal(view: View, hands: Hands) -> None:
    """The first hands and every draw, as far as the viewer knows them now."""
    for place in range(hand_size(view.rules)):
        hands.cards[0, place] = STILL_HELD + place
        for seat in range(1, view.rules.seats):
            hands.cards[seat, place] = view.hands[seat - 1, place]
    _take_back(hands, view.rules, view.first, view.moves, view.results)


@kernel
def follow_turn(view: View, hands: Hands, turn: int) -> None:
    """Move recalled hands on by this turn of the log."""
    if view.results[turn] <= TOUCHED:
        hand = hands.cards[(view.first + turn) % view.rules.seats]
        take_out(hand, meaning(view.rules, view.moves[turn])[2])
        hand[hand_size(view.rules) - 1] = hands.drawn[turn]


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """The cards that were drawn go back on top of the stock."""
    rules, board, hands = world.rules, world.board, local(Hands)
    for seat in range(rules.seats):
        copy_items(hands.cards[seat], world.hands[seat])
    _take_back(hands, rules, board.first, board.moves, board.results)
    for seat in range(rules.seats):
        copy_items(past.hands[seat], hands.cards[seat])
    clear(past.board)
    lay_out(past.board, rules, board.first)
    past.to_move, top = board.first, int(past.board.stock)
    for turn in range(board.turn):
        offer(moves, board.moves[turn])
        if top and board.results[turn] <= TOUCHED:
            top -= 1
            past.stock[top] = hands.drawn[turn]
