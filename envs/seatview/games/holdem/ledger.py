"""Who made each move of a view, and for how much, as the betting works it out, for words and pictures."""

from typing import NamedTuple

import numpy as np

from seatview.core import Array, driver, local
from seatview.games.holdem.betting import Betting, act, post_blinds
from seatview.games.holdem.options import BIG_BLIND, PREFLOP, SMALL_BLIND, Rules
from seatview.games.holdem.ranking import CATEGORIES, category, strength
from seatview.games.holdem.view import View

POST = 0  # in place of an action, for a blind


class Entry(NamedTuple):
    round: int
    seat: int
    action: int
    faced: int
    """The highest bet of the round, before the move."""
    paid: int
    bet: int
    """The seat's own in the round, after the move."""
    left: int


@driver
def _fill(rules: Array, first: int, moves: Array, rows: Array) -> None:
    betting = local(Betting)
    post_blinds(betting, rules[0], first)
    for row in range(len(rows)):
        if row <= BIG_BLIND:
            now, seat, action, faced, before = PREFLOP, (first + row) % rules[0].seats, POST, 0, 0
        else:
            now, seat, action, faced = betting.round, betting.to_move, moves[row - 2], betting.top
            before = betting.bets[now, seat]
            act(betting, rules[0], action)
        bet = betting.bets[now, seat]
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = now, seat, action, faced
        rows[row, 4], rows[row, 5], rows[row, 6] = bet - before, bet, betting.stacks[seat]


def ledger(view: View) -> list[Entry]:
    """The blinds, and then every move."""
    rules, moves = Rules.zeros(1), np.array(list(filter(None, view.betting)), np.int64)
    for name, value in vars(view.rules).items():
        rules[name] = value
    rows = np.zeros((len((SMALL_BLIND, BIG_BLIND)) + len(moves), len(Entry._fields)), np.int64)
    _fill(rules, view.first, moves, rows)
    return [Entry(*row) for row in rows.tolist()]


@driver
def _category(cards: int) -> int:
    return category(strength(cards))


def hand_name(cards: int) -> str:
    """Such as `two pair`."""
    return CATEGORIES[_category(cards)]
