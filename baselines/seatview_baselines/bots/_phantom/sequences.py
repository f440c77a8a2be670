"""One seat's own tree, in sequence form, with the policy's realization plan on it.

An information state is the seat's tries so far, with their results. Its sequences, one for each untried cell,
lie side by side, and the first of them names it. The states lie in layers, by the number of tries.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, Large, Medium, Record, Small, bit, count, driver, has, kernel, members
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.games._phantom.boards import ALL_CELLS, CELL_SETS, CELLS
from seatview.games._phantom.rules import PLACE, State, note_try
from seatview_baselines.bot import Ask
from seatview_baselines.bots._phantom.positions import Double

NO_STATE = -1
_ROWS_PER_CALL = 4096
_CELL_BITS = 4


class Sequence(Record):
    weight: Double  # the probability that the policy makes all its tries, if the other seat allows
    value: Double  # what the games that end with it pay this seat, times the weights of the other's sequences
    if_placed: Medium  # the seat's next information state
    if_found: Medium


class Knowledge(Record):
    """An information state, while its layer is worked on."""

    reach: Double
    tries: Large  # the cells, four bits each, with the first lowest
    placed: Small
    found: Small


class Layer(NamedTuple):
    first: int
    """The number of its first sequence."""
    states: int
    width: int
    """The sequences of each state."""

    @property
    def stop(self) -> int:
        return self.first + self.states * self.width


def lay_out(beliefs: Array, start: Array, seat: int, first: int) -> list[Layer]:
    """The seat's layers from the one state in `start` on, with their sequences numbered from `first`."""
    placed, found = (int(start[member][0, seat]) for member in ("placed", "found"))
    orders, sizes = np.zeros(beliefs.shape, np.int64), np.zeros(CELLS, np.int64)
    orders[placed, found] = beliefs[placed, found] != 0
    _count_states(beliefs, orders, sizes)
    layers = []
    for tries in np.flatnonzero(sizes).tolist():
        layers.append(Layer(first, int(sizes[tries]), CELLS - tries))
        first = layers[-1].stop
    return layers


def fill_plan(
    game: Game,
    beliefs: Array,
    start: Array,
    seat: int,
    layers: list[Layer],
    sequences: Array,
    ask: Ask,
    passed: Callable[[int], None],
) -> None:
    """Link the seat's sequences and weigh them. `passed` is told of each batch of states that is done.

    The policy is not asked where it has no choice, nor where its own earlier tries never lead.
    """
    tables, seats = Tables(game, _ROWS_PER_CALL), np.full(_ROWS_PER_CALL, seat)
    known = Knowledge.zeros(1)
    tries = [action - PLACE for action in start["tries"][0, seat].tolist() if action]
    known["tries"] = sum(cell << _CELL_BITS * place for place, cell in enumerate(tries))
    known["reach"], known["placed"], known["found"] = 1.0, start["placed"][0, seat], start["found"][0, seat]
    for depth, layer in enumerate(layers, 1):
        following, filled = Knowledge.zeros(sum(each.states for each in layers[depth : depth + 1])), 0
        for low in range(0, layer.states, _ROWS_PER_CALL):
            stop_if_asked()
            batch, probabilities = known[low : low + _ROWS_PER_CALL], np.zeros((0, game.num_actions))
            if layer.width > 1 and (asked := _stage_reached(batch, seat, tables.states)):
                probabilities = ask(tables.observe(tables.rows[:asked], seats))
            own = sequences[layer.first + low * layer.width :]
            filled = _extend(beliefs, batch, probabilities, own, following, filled, layer.stop)
            passed(len(batch))
        known = following


def best_value(sequences: Array, layers: list[Layer]) -> float:
    """What the seat's best response earns from its first state on, by backward induction on the values."""
    for layer in reversed(layers):
        _back_up(sequences, layer.first, layer.stop, layer.width - 1)
    return float(sequences["value"][layers[0].first : layers[0].stop].max()) if layers else 0.0


@kernel
def _can_place(beliefs: Array, placed: int, found: int, cell: int) -> bool:
    """Whether the try can succeed, and the seat then get another turn."""
    return beliefs[placed | bit(cell), found] != 0


@kernel
def _can_find(beliefs: Array, placed: int, found: int, cell: int) -> bool:
    return has(beliefs[placed, found], cell) and beliefs[placed, found | bit(cell)] != 0


@driver
def _count_states(beliefs: Array, orders: Array, sizes: Array) -> None:
    for placed in range(CELL_SETS):
        for found in range(CELL_SETS):
            states = orders[placed, found]
            if states:
                sizes[count(placed | found)] += states
                for cell in members(ALL_CELLS & ~placed & ~found):
                    orders[placed | bit(cell), found] += states * _can_place(beliefs, placed, found, cell)
                    orders[placed, found | bit(cell)] += states * _can_find(beliefs, placed, found, cell)


@driver
def _stage_reached(batch: Array, seat: int, states: Array) -> int:
    """Give the seat its tries in one state for each row that the policy reaches, and return how many."""
    staged = 0
    for row in range(len(batch)):
        known: Knowledge = batch[row]
        if known.reach > 0:
            state: State = states[staged]
            state.to_move, state.placed[seat], state.found[seat] = seat, 0, 0
            for place in range(count(known.placed | known.found)):
                cell = (known.tries >> _CELL_BITS * place) % bit(_CELL_BITS)
                note_try(state, seat, cell, has(known.placed, cell))
            staged += 1
    return staged


@driver
def _extend(
    beliefs: Array, batch: Array, probabilities: Array, own: Array, following: Array, filled: int, first: int
) -> int:
    """Fill the batch's sequences, and add the states that they lead to, whose layer begins at `first`."""
    number = asked = 0
    for row in range(len(batch)):
        known: Knowledge = batch[row]
        placed, found, tries = known.placed, known.found, count(known.placed | known.found)
        was_asked = known.reach > 0 and len(probabilities) > 0
        for cell in members(ALL_CELLS & ~placed & ~found):
            sequence: Sequence = own[number]
            sequence.weight = known.reach * (probabilities[asked, PLACE + cell] if was_asked else 1.0)
            sequence.if_placed = sequence.if_found = NO_STATE
            name, longer = first + filled * (CELLS - tries - 1), known.tries | cell << _CELL_BITS * tries
            if _can_place(beliefs, placed, found, cell):
                _know(following[filled], sequence.weight, longer, placed | bit(cell), found)
                sequence.if_placed, name, filled = name, name + CELLS - tries - 1, filled + 1
            if _can_find(beliefs, placed, found, cell):
                _know(following[filled], sequence.weight, longer, placed, found | bit(cell))
                sequence.if_found, filled = name, filled + 1
            number += 1
        asked += was_asked
    return filled


@kernel
def _know(known: Knowledge, reach: float, tries: int, placed: int, found: int) -> None:
    known.reach, known.tries, known.placed, known.found = reach, tries, placed, found


@kernel
def _best(sequences: Array, state: int, width: int) -> float:
    if state == NO_STATE:
        return 0.0
    best = sequences[state].value
    for number in range(state + 1, state + width):
        best = max(best, sequences[number].value)
    return best


@driver
def _back_up(sequences: Array, first: int, stop: int, next_width: int) -> None:
    for number in range(first, stop):
        sequence: Sequence = sequences[number]
        sequence.value += _best(sequences, sequence.if_placed, next_width)
        sequence.value += _best(sequences, sequence.if_found, next_width)
