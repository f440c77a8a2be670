"""The worth of a position of goofspiel with shown bids, and the matrix game of a turn.

The last turns are solved exactly. For each number of cards above that, a network gives the worth.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Large, Record, array, kernel, local, local_array
from seatview.core.base import WIN
from seatview.core.bits import bit, count, first_few, has, highest, lowest, members, without
from seatview.games.goofspiel.rules import DESCENDING, MAX_CARDS, face_value, worth
from seatview_baselines.experts.perceptron import forward
from seatview_baselines.search.prediction.matrix import equilibrium

EXACT = 3  # positions with up to so many cards in each hand need no network
HIDDEN = 64
MAX_INPUTS = 3 * MAX_CARDS + 2
# Beside the 1 of a win, a point counts a little. With none, it throws points away for the faintest chance.
A_POINT_TO_WIN, A_POINT_ALONE = 0.006, 0.05
_ROUNDING = 1e-6
_ALL_POINTS = MAX_CARDS * (MAX_CARDS + 1) // 2
_ACTIVATIONS = MAX_CARDS**2 * (MAX_INPUTS + 2 * HIDDEN + 1)


class Position(Record):
    """Between turns, for one seat."""

    hand: Bits
    foes: Bits
    prizes: Bits
    lead: Large
    reward: Large  # as in the rules, and so is the next
    order: Large


class Turn(Record):
    """A matrix game, by bid. Its mix is the seat's equilibrium."""

    matrix: Annotated[Array, array(np.float64, MAX_CARDS + 1, MAX_CARDS + 1)]
    tableau: Annotated[Array, array(np.float64, MAX_CARDS + 1, MAX_CARDS + 1)]
    mix: Annotated[Array, array(np.float64, MAX_CARDS + 1)]


@kernel
def worth_of_lead(position: Position) -> float:
    """The part of a position's worth that is in points already won. The networks learn the rest."""
    return position.lead * (A_POINT_TO_WIN if position.reward == WIN else A_POINT_ALONE)


@kernel
def _bid(position: Position, prize: int, card: int, answer: int, after: Position) -> None:
    after.hand, after.foes = without(position.hand, card), without(position.foes, answer)
    after.prizes, after.reward, after.order = without(position.prizes, prize), position.reward, position.order
    after.lead = position.lead + np.sign(card - answer) * face_value(prize)


@kernel
def solve_matrix(position: Position, turn: Turn) -> float:
    """Write the turn's mix, and return its value."""
    return equilibrium(turn.matrix, position.hand << 1, position.foes << 1, turn.tableau, turn.mix)


@kernel
def _worth_of_last_turn(position: Position) -> float:
    end = local(Position)
    _bid(position, lowest(position.prizes), lowest(position.hand), lowest(position.foes), end)
    return worth_of_lead(end) + (np.sign(end.lead) if end.reward == WIN else 0)


@kernel
def _worth_of_last_bids(position: Position, card: int, answer: int) -> float:
    after = local(Position)
    _bid(position, lowest(position.prizes), card, answer, after)
    return _worth_of_last_turn(after)


@kernel
def _worth_of_two_turns(position: Position) -> float:
    """One choice settles both turns, so it is the same 2 by 2 game whichever prize comes first."""
    low, high, foes = lowest(position.hand), highest(position.hand), position.foes
    a, b = _worth_of_last_bids(position, low, lowest(foes)), _worth_of_last_bids(position, low, highest(foes))
    c, d = (
        _worth_of_last_bids(position, high, lowest(foes)),
        _worth_of_last_bids(position, high, highest(foes)),
    )
    maximin, minimax = max(min(a, b), min(c, d)), min(max(a, c), max(b, d))
    return maximin if minimax - maximin < _ROUNDING else (a * d - b * c) / (a + d - b - c)


@kernel
def exact_worth(position: Position) -> float:
    """Of a position with up to EXACT cards in each hand."""
    if count(position.hand) < EXACT:
        return _worth_of_last_turn(position) if count(position.hand) == 1 else _worth_of_two_turns(position)
    turn, after, total = local_array(Turn, 1)[0], local(Position), 0.0
    could_come = bit(highest(position.prizes)) if position.order == DESCENDING else position.prizes
    for prize in members(could_come):
        for card in members(position.hand):
            for answer in members(position.foes):
                _bid(position, prize, card, answer, after)
                turn.matrix[face_value(card), face_value(answer)] = _worth_of_two_turns(after)
        total += solve_matrix(position, turn)
    return total / count(could_come)


def input_count(cards: int) -> int:
    return 3 * cards + 2


_input_count = kernel(input_count)


@kernel
def describe(position: Position, inputs: Array, at: int) -> None:
    """Write a network's inputs from `at` on. Only the order of the cards matters, so they give just that."""
    cards, at_stake = count(position.hand), worth(position.prizes)
    for hand, other in ((position.hand, position.foes), (position.foes, position.hand)):
        place = 0
        for card in members(hand):
            # How many more of the other's cards it beats than it would if the hands were alike.
            inputs[at] = 0.5 * (count(other & first_few(card)) - place) + 0.25 * (has(other, card) - 1)
            at, place = at + 1, place + 1
    scale = cards / at_stake
    for prize in members(position.prizes):
        inputs[at] = face_value(prize) * scale - 1
        at += 1
    lead = min(max(position.lead, -at_stake - 1), at_stake + 1)  # any more decides the game no less
    inputs[at] = lead * scale if position.reward == WIN else 0.0
    inputs[at + 1] = 2 * at_stake * MAX_CARDS / (_ALL_POINTS * cards) - 2


@kernel
def fill_matrix(position: Position, prize: int, weights: Array, turn: Turn) -> None:
    """The worth of each pair of bids on this prize, in a position of two cards or more.

    `weights` are those of the network for one card fewer.
    """
    cards, after = count(position.hand) - 1, local(Position)
    activations, inputs, rows = local_array(np.float32, _ACTIVATIONS), _input_count(cards), 0
    for card in members(position.hand):
        for answer in members(position.foes):
            _bid(position, prize, card, answer, after)
            if cards <= EXACT:
                turn.matrix[face_value(card), face_value(answer)] = exact_worth(after)
            else:
                turn.matrix[face_value(card), face_value(answer)] = worth_of_lead(after)
                describe(after, activations, rows * inputs)
                rows += 1
    if rows:
        output = forward(weights, inputs, HIDDEN, 1, activations, rows)
        for card in members(position.hand):
            for answer in members(position.foes):
                turn.matrix[face_value(card), face_value(answer)] += activations[output]
                output += 1
