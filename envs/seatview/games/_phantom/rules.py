"""Two seats take turns to place a stone on a board of nine cells, and neither sees the other's.

A try on the other's cell fails. The seat then tries again, or with `abrupt` loses its turn.
"""

from typing import Annotated, ClassVar

import numpy as np

from seatview import core
from seatview.core import NONE, Array, Private, Setup, Small, Switch, array, bit, count, has, kernel
from seatview.games._phantom.boards import ALL_CELLS, CELLS, LABELS, SEATS, WINS

PLACE = 1  # the action that tries the first cell


class Rules(core.BaseRules):
    abrupt: Annotated[bool, Switch(False, "A try that fails ends the turn.")]
    board: Small

    BOARD: ClassVar[int]
    """Each game's subclass sets it. It is no option, and yet travels with them for the kernels to read."""

    @classmethod
    def zeros(cls, count: int) -> Array:
        """The records into which the options are written."""
        records = super().zeros(count)
        records["board"] = cls.BOARD
        return records


class State(core.BaseState):
    rules: Rules
    tries: Annotated[Array, array(np.int16, SEATS, CELLS), Private()]  # a series of actions for each seat
    placed: Annotated[Array, array(np.int16, SEATS), Private()]  # the set of cells where a try succeeded
    found: Annotated[Array, array(np.int16, SEATS), Private()]  # and where one failed
    first: Small  # seat 0, except in a sampled world, where the viewer is seat 0


def setup(rules: Rules) -> Setup:
    return Setup(seats=SEATS, sides=SEATS, actions=[f"place {label}" for label in LABELS], points=(0, 1))


@kernel
def deal(state: State) -> None:
    """The board starts empty, and nothing is left to chance."""


@kernel
def wins(rules: Rules, first: int, seat: int, cells: int) -> bool:
    """Whether these cells win for the seat, where `first` is the seat that moved first."""
    return WINS[rules.board, seat ^ first, cells]


@kernel
def note_try(state: State, seat: int, cell: int, succeeded: bool) -> None:
    state.tries[seat, count(state.placed[seat] | state.found[seat])] = PLACE + cell
    state.placed[seat] |= bit(cell) if succeeded else 0
    state.found[seat] |= 0 if succeeded else bit(cell)


@kernel
def step(state: State, action: int) -> None:
    seat, other, cell = state.to_move, 1 - state.to_move, action - PLACE
    is_free = not has(state.placed[other], cell)
    note_try(state, seat, cell, is_free)
    if wins(state.rules, state.first, seat, state.placed[seat]):
        core.award_deal(state, seat, 1)
    elif state.placed[seat] | state.placed[other] == ALL_CELLS:
        core.award_deal(state, NONE, 0)
    else:
        state.to_move = other if is_free | state.rules.abrupt else seat
