"""Goofspiel's expert: the equilibrium of each turn's matrix game, over the worth of what each bid leaves."""

from pathlib import Path

import numpy as np

from seatview.core import Array, Moves, kernel, local, local_array
from seatview.core.base import POINTS, WIN
from seatview.core.bits import bit, count, first_few, members
from seatview.engine.game import Game
from seatview.games.goofspiel.rules import MAX_CARDS, NO_BID, card_of, face_value, worth
from seatview.games.goofspiel.view import View, finished_turns
from seatview_baselines.bot import Expert
from seatview_baselines.bots.goofspiel.values import (
    EXACT,
    HIDDEN,
    MAX_INPUTS,
    Position,
    Turn,
    fill_matrix,
    input_count,
    solve_matrix,
)
from seatview_baselines.experts.perceptron import stored_weights, weight_count
from seatview_baselines.experts.weighing import WeighingPolicy

FILE = "values.safetensors"
_UNSURE_TURNS = 2  # counted as turns without the habit, so that the first few bids prove little
_OVERBIDS = 2 * MAX_CARDS


def network_name(order: str, reward: int, cards: int) -> str:
    return f"{order}.{'win' if reward == WIN else 'points'}.{cards}"


@kernel
def _overbid(view: View, prize: int, card: int) -> int:
    """The card's rank in the opponent's hand, less the prize's among those left, on that prize's turn."""
    hand, lower_prizes = view.opponent_hand, 0
    for other in range(view.rules.cards):
        if view.bids[other] == NO_BID:
            lower_prizes += other < prize
        elif view.prizes[other] >= view.prizes[prize]:
            lower_prizes += other < prize
            hand |= bit(card_of(view.opponent_bids[other]))
    return count(hand & first_few(card)) - lower_prizes


@kernel
def _lean_against_habits(view: View, turn: Turn) -> None:
    """Make it the game of a restricted Nash response: now and then the opponent repeats an earlier overbid.

    An equilibrium gains nothing from bids that are sound but predictable. An overbid's odds are the square of
    its share so far, so it takes a firm habit to move the mix.
    """
    habits, gains = local_array(np.int64, _OVERBIDS), local_array(np.float64, MAX_CARDS)
    habits[:], gains[:] = 0, 0.0
    for prize in range(view.rules.cards):
        if view.bids[prize] != NO_BID:
            habits[MAX_CARDS + _overbid(view, prize, card_of(view.opponent_bids[prize]))] += 1
    for answer in members(view.opponent_hand):
        share = habits[MAX_CARDS + _overbid(view, view.prize, answer)] / (
            finished_turns(view) + _UNSURE_TURNS
        )
        for card in members(view.hand):
            gains[card] += share**2 * turn.matrix[face_value(card), face_value(answer)]
    for card in members(view.hand):
        for answer in members(view.opponent_hand):
            turn.matrix[face_value(card), face_value(answer)] += gains[card]


@kernel
def _weigh(view: View, moves: Moves, networks: Array, weights: Array) -> None:
    position, turn = local(Position), local_array(Turn, 1)[0]
    for prize in range(view.rules.cards):
        if view.bids[prize] == NO_BID:
            position.prizes |= bit(prize)
    position.hand, position.foes, position.order = view.hand, view.opponent_hand, view.rules.prizes
    position.lead = view.totals[0] - view.totals[1]
    is_decided = abs(position.lead) > worth(position.prizes)
    position.reward = POINTS if is_decided else view.rules.reward
    fill_matrix(position, view.prize, networks[position.reward, moves.count - 1], turn)
    if moves.count > EXACT + 1:
        _lean_against_habits(view, turn)
    solve_matrix(position, turn)
    for index in range(moves.count):
        weights[moves.actions[index]] = turn.mix[moves.actions[index]]


def _make(game: Game, folder: Path) -> WeighingPolicy:
    networks = np.zeros((2, MAX_CARDS, weight_count(MAX_INPUTS, HIDDEN, 1)), np.float32)
    for reward in WIN, POINTS:
        for cards in range(EXACT + 1, MAX_CARDS):
            size = weight_count(input_count(cards), HIDDEN, 1)
            name = network_name(game.rules.prizes, reward, cards)
            networks[reward, cards, :size] = stored_weights(folder / FILE, name, size)
    return WeighingPolicy(game, _weigh, networks)


def _cannot_play(game: Game) -> str | None:
    return (
        None if game.rules.bids == "shown" else "it needs the opponent's hand, so it plays only bids=shown."
    )


EXPERT = Expert(
    "Plays the equilibrium of each turn, with learned values of the turns to come.", _make, _cannot_play
)
