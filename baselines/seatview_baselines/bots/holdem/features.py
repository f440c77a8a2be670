"""What a network is told of a position of hold'em, and how to train it."""

from typing import Annotated

import numpy as np

from seatview.core import Array, Moves, Record, count, first_few, has, highest, kernel, lowest
from seatview.core.cards import RANKS
from seatview.games.holdem.betting import button
from seatview.games.holdem.options import BIG_BLIND, CALL, FOLD, MOST_LIMIT_RAISES, RAISE, ROUNDS
from seatview.games.holdem.ranking import (
    FULL_HOUSE,
    HAND,
    category,
    ranks_of,
    strength,
)
from seatview.games.holdem.rules import HOLE_CARDS, board_cards
from seatview.games.holdem.view import View, cost, pot
from seatview_baselines.bots.holdem.equity import (
    FLUSH_ON_BOARD,
    equity,
    flush_outs,
    longest_suit,
    preflop_equity,
    standing,
    straight_outs,
)
from seatview_baselines.bots.holdem.players import opponents
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

_ACE = RANKS - 1


class Context(Record):
    round: Annotated[Array, figures(ROUNDS)]
    # The hand.
    standing: Figure
    near_the_best: Annotated[Array, figures(2)]  # powers of it, which tell the best hands apart
    equity: Figure
    preflop_equity: Figure
    high_card: Figure
    low_card: Figure
    pocket_pair: Figure
    suited: Figure
    category: Annotated[Array, figures(FULL_HOUSE + 1)]  # the last is that or better
    plays_the_board: Figure
    overcards: Figure
    flush_draw: Figure
    straight_outs: Figure
    # The board.
    board_high: Figure
    board_pairs: Figure
    board_suit: Figure
    board_run: Figure
    new_high: Figure
    new_pair: Figure
    new_suit: Figure
    # The betting.
    opponents: Figure
    seats_behind: Figure
    is_last: Figure
    pot_odds: Figure
    pot: Figure
    depth: Figure
    raises_now: Annotated[Array, figures(MOST_LIMIT_RAISES + 1)]
    raises: Annotated[Array, figures(ROUNDS)]
    own_last_raise: Annotated[Array, figures(ROUNDS)]
    their_last_raise: Annotated[Array, figures(ROUNDS)]


class Move(Record):
    folds: Figure
    checks: Figure
    calls: Figure
    raises: Figure
    all_in: Figure
    share_of_pot: Figure
    share_of_stack: Figure


@kernel
def _describe_hand(view: View, board: int, context: Context) -> None:
    hand, ranks = view.hand, ranks_of(view.hand)
    own = standing(hand, board)
    context.standing, context.equity = 4 * own - 2, 4 * equity(hand, board, own, float(opponents(view))) - 2
    context.near_the_best[0], context.near_the_best[1] = 2 * own**4, 2 * own**16
    context.preflop_equity = 8 * preflop_equity(hand) - 4
    context.high_card, context.low_card = highest(ranks) / _ACE, lowest(ranks) / _ACE
    context.pocket_pair, context.suited = count(ranks) == 1, count(hand & longest_suit(hand)) == HOLE_CARDS
    if board:
        made = category(strength(hand | board))
        context.category[min(made, FULL_HOUSE)] = 1
        context.plays_the_board = made == category(strength(board))
        context.overcards = count(ranks & ~first_few(highest(ranks_of(board)) + 1)) / HOLE_CARDS
        context.flush_draw = flush_outs(hand, board) != 0
        context.straight_outs = count(straight_outs(hand, board)) / 8


@kernel
def _describe_board(view: View, board: int, context: Context) -> None:
    ranks, suit = ranks_of(board), longest_suit(board)
    context.board_high, context.board_pairs = highest(ranks) / _ACE, count(board) - count(ranks)
    context.board_suit = (count(board & suit) - 2) / 2
    row, run = ranks << 1 | ranks >> _ACE, 0
    for low in range(RANKS + 2 - HAND):
        run = max(run, count(row >> low & first_few(HAND)))
    context.board_run = (run - 2) / 2
    new = view.board[view.round - 1]
    old = board & ~new
    if old:
        context.new_high, context.new_pair = ranks_of(new) > ranks_of(old), ranks == ranks_of(old)
        context.new_suit = new & suit != 0 and count(board & suit) >= FLUSH_ON_BOARD


@kernel
def _describe_betting(view: View, context: Context) -> None:
    rules, chips = view.rules, pot(view)
    behind, deepest = 0, 0
    for seat in range(1, rules.seats):
        if not has(view.folded, seat):
            behind += seat <= button(rules, view.first)
            deepest = max(deepest, view.stacks[seat])
    context.opponents, context.seats_behind, context.is_last = (
        (opponents(view) - 1) / 2,
        behind / 2,
        not behind,
    )
    context.pot_odds = 4 * view.to_call / (chips + view.to_call)
    context.pot = np.log2(1 + chips / rules.blinds[BIG_BLIND]) / 2 - 1
    context.depth = np.log2(1 + min(view.stacks[0], deepest) / chips) / 6
    context.raises_now[min(view.raises[view.round], MOST_LIMIT_RAISES)] = 1
    for each in range(ROUNDS):
        context.raises[each] = min(view.raises[each], 2 * MOST_LIMIT_RAISES) / 2
        context.own_last_raise[each] = view.raisers[each] == 0
        context.their_last_raise[each] = view.raisers[each] > 0


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    board = board_cards(view.board)
    context.round[view.round] = 1
    _describe_hand(view, board, context)
    if board:
        _describe_board(view, board, context)
    _describe_betting(view, context)
    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        chips = cost(view, action)
        move.folds, move.raises = action == FOLD, action >= RAISE
        move.checks, move.calls = action == CALL and not chips, action == CALL and chips > 0
        move.all_in = chips == view.stacks[0]
        move.share_of_pot, move.share_of_stack = chips / (chips + pot(view)), chips / view.stacks[0]


PRESET = Preset(
    {
        "network": "moves",
        "hidden": (64, 64),
        "move_hidden": (32, 32),
        "learning_rate": 3e-3,
        "minibatch": 1024,
        "gae_lambda": 0.5,  # the cards make outcomes noisy, so it leans on the value estimate
        "entropy": 0.02,  # a bet's gain is small beside the noise, and more would drown it
        "entropy_end": 0.003,
        "magnet": 0.1,
        "magnet_rate": 0.03,
        "average": 0.5,
        "opponents": {"self": 7, "heuristic": 1},
    },
    Features(1, Context, Move, describe),
)
