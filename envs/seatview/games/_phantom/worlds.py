"""Guess the opponent's tries: it goes through the nine cells in an order that is drawn from those that fit.

Each of the 9! orders that fits the view is as likely as any other, which is the exact belief against an
opponent that plays at random. The orders are counted by the set of cells tried, so nothing is retried.
"""

from math import factorial
from typing import Annotated

import numpy as np

from seatview import core
from seatview.core import Array, Record, Rng, Small, array, bit, count, has, kernel, members
from seatview.games._phantom.boards import ALL_CELLS, CELL_SETS, CELLS
from seatview.games._phantom.rules import PLACE, State, step, wins
from seatview.games._phantom.view import View

# Where the deal stands for the viewer.
ON_TURN, WAITING, WON, LOST, DRAWN = range(5)

_ORDERS_OF = np.array([factorial(cells) for cells in range(CELLS + 1)])
_UNCOUNTED = -1


class Clues(Record):
    """The viewer's turn `t` is the one that follows `t` turns of the opponent."""

    placed_by: Annotated[Array, array(np.int16, CELLS + 2)]  # [t] its stones at the end of that turn
    found_by: Annotated[Array, array(np.int16, CELLS + 2)]
    last_turn: Small  # that it has finished; one less than its first if it has finished none
    standing: Small


@kernel
def _gather(view: View, clues: Clues) -> None:
    turn, tried = view.first, 0
    for place in range(core.length(view.tries)):
        cell = view.tries[place] - PLACE
        tried |= bit(cell)
        if view.rules.abrupt or has(view.placed, cell):
            clues.placed_by[turn], clues.found_by[turn] = tried & view.placed, tried & view.found
            turn += 1
    clues.placed_by[turn], clues.found_by[turn], clues.last_turn = view.placed, view.found, turn - 1


@kernel
def _turns(view: View, tried: int) -> int:
    """How many turns the opponent has finished, once it has tried these cells."""
    return count(tried if view.rules.abrupt else tried & ~view.placed)


@kernel
def _rest(tried: int) -> int:
    """The orders of the cells that the opponent has not come to."""
    return _ORDERS_OF[CELLS - count(tried)]


@kernel
def _stops(view: View, clues: Clues, tried: int) -> bool:
    """Whether it can be the present, with these cells tried and the viewer's next turn played."""
    if _turns(view, tried) != clues.last_turn:
        return False
    is_full = tried | view.placed == ALL_CELLS
    return clues.standing == WON or clues.standing == (DRAWN if is_full else WAITING)


@kernel
def _after_try(view: View, clues: Clues, tried: int, cell: int) -> int:
    """How many orders fit if the opponent tries this cell next; _UNCOUNTED if later tries decide that."""
    turn, stones = _turns(view, tried), (tried | bit(cell)) & ~view.placed
    if turn > clues.last_turn or tried & ~view.placed | clues.placed_by[turn] == ALL_CELLS:
        return 0
    if turn == clues.last_turn and clues.standing == WON:
        return 0
    if has(view.placed, cell):
        if not has(clues.placed_by[turn], cell):
            return 0
        if not view.rules.abrupt:
            return _UNCOUNTED
    if clues.found_by[turn + 1] & ~stones:
        return 0
    standing = DRAWN if stones | clues.placed_by[turn] == ALL_CELLS else ON_TURN
    if wins(view.rules, view.first, 1, stones):
        standing = LOST
    if turn == clues.last_turn:
        return _rest(tried | bit(cell)) if standing == clues.standing else 0
    return _UNCOUNTED if standing == ON_TURN else 0


@kernel
def _orders_with(view: View, clues: Clues, orders: Array, tried: int, cell: int) -> int:
    known = _after_try(view, clues, tried, cell)
    return orders[tried | bit(cell)] if known == _UNCOUNTED else known


@kernel
def _count_orders(view: View, clues: Clues, orders: Array) -> int:
    """For each set of cells that the opponent can have tried, the orders that fit from there on."""
    reached, total = core.local_array(np.int16, CELL_SETS), 1
    for tried in range(CELL_SETS):
        orders[tried] = _UNCOUNTED
    reached[0] = place = 0
    while place < total:
        for cell in members(ALL_CELLS & ~reached[place]):
            more = reached[place] | bit(cell)
            if orders[more] and _after_try(view, clues, reached[place], cell) == _UNCOUNTED:
                reached[total], orders[more] = more, 0
                total += 1
        place += 1
    for place in range(total - 1, -1, -1):
        tried = int(reached[place])
        orders[tried] = _rest(tried) if _stops(view, clues, tried) else 0
        for cell in members(ALL_CELLS & ~tried):
            orders[tried] += _orders_with(view, clues, orders, tried, cell)
    return orders[0]


@kernel
def _draw_tries(view: View, clues: Clues, orders: Array, rng: Rng, tries: Array) -> int:
    """List the opponent's tries so far, and return how many they are."""
    drawn, tried, length = core.below(rng, orders[0]), 0, 0
    while not (_stops(view, clues, tried) and drawn < _rest(tried)):
        drawn -= _rest(tried) * _stops(view, clues, tried)
        for cell in members(ALL_CELLS & ~tried):
            tries[length], share = cell, _orders_with(view, clues, orders, tried, cell)
            if drawn < share:
                break
            drawn -= share
        if _after_try(view, clues, tried, tries[length]) != _UNCOUNTED:
            return length + 1
        tried, length = tried | bit(tries[length]), length + 1
    return length


@kernel
def _replay(view: View, tries: Array, length: int, state: State) -> bool:
    """Play both seats' tries by the rules. False if the deal does not take them all."""
    state.first = state.to_move = view.first
    own, theirs, total = 0, 0, core.length(view.tries)
    while not state.deal_over:
        if state.to_move == 0 and own < total:
            step(state, view.tries[own])
            own += 1
        elif state.to_move == 1 and theirs < length:
            step(state, PLACE + tries[theirs])
            theirs += 1
        else:
            break
    return own == total and theirs == length and state.placed[0] == view.placed


@kernel
def _standing(view: View) -> int:
    if view.done and not view.forfeit:
        return DRAWN if count(view.winners) > 1 else WON if has(view.winners, 0) else LOST
    return ON_TURN if view.on_turn or view.forfeit else WAITING


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    clues, orders = core.local(Clues), core.local_array(np.int64, CELL_SETS)
    tries, length = core.local_array(np.int64, CELLS), 0
    _gather(view, clues)
    clues.standing = _standing(view)
    if clues.last_turn >= 0:
        if not _count_orders(view, clues, orders):
            clues.standing = WAITING  # a seat can forfeit off turn
            if not (view.forfeit and _count_orders(view, clues, orders)):
                return False
        length = _draw_tries(view, clues, orders, rng, tries)

    played = core.local(State)
    core.copy(played.rules, view.rules)
    if not _replay(view, tries, length, played):
        return False
    state.first, state.to_move = played.first, played.to_move
    core.copy_items(state.tries, played.tries)
    core.copy_items(state.placed, played.placed)
    core.copy_items(state.found, played.found)
    if played.deal_over:
        return view.done and not view.forfeit and played.winners == view.winners
    return view.forfeit != 0 or (not view.done and view.on_turn == (played.to_move == 0))
