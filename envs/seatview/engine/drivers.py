"""The compiled loops that Python calls. They trust their arguments: `tables` and `game` check them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from seatview._compiler.prefetch import prefetch
from seatview._compiler.thread_pool import Job, Shift, take_rows
from seatview.core import Array, clear, copy, driver, kernel, local, local_array
from seatview.core.base import MAX_DEALS, WAIT, BaseRules, BaseState, BaseView, Moves
from seatview.core.contract import GameSpec
from seatview.core.move_lists import is_listed, write_mask
from seatview.core.rng import Rng, below, skip
from seatview.engine.codec import FINE, Piece, decode, decode_all, encode
from seatview.engine.kernels import guarded, kernels

NOBODY, REFUSED = -1, -2  # in place of a seat to move: the episode is over, the action is not legal
IMPLAUSIBLE = -2  # a fault of `read_view`: every field is in range, but together they make no position
BLOCK = 16  # rows that are encoded together: few enough for their views to stay in the nearest cache
_CACHED_ROWS = 2048  # a larger batch outgrows the caches; in a smaller one, prefetching only costs
_AHEAD = 4  # rows
_PIECE = Piece.dtype
_USED_MOVES = 192  # bytes of a list of moves that most steps touch


@dataclass(frozen=True)
class Drivers:
    """`moves[row]` always lists the legal actions of the seat to move in `states[row]`."""

    begin: Callable[..., None]
    play: Callable[..., None]
    play_one: Callable[..., tuple[int, bool]]
    observe: Callable[..., None]
    observe_one: Callable[..., None]
    cycle: Callable[..., None]
    read: Callable[..., tuple[int, int]]
    list_legal: Callable[..., None]
    sample: Callable[..., bool]


@driver
def count_illegal(moves: Array, rows: Array, actions: Array, illegal: Array) -> int:
    total = 0
    for index in range(len(rows)):
        illegal[index] = not is_listed(moves[rows[index]], actions[index])
        total += illegal[index]
    return total


@driver
def first_unmasked(masks: Array, actions: Array) -> int:
    """The first row whose mask forbids its action, or the number of rows."""
    for row in range(len(masks)):
        if not (0 <= actions[row] < masks.shape[1] and masks[row, actions[row]]):
            return row
    return len(masks)


@driver
def keep_others_turns(done: Array, to_move: Array, own: Array, rows: Array, turns: Array) -> int:
    """List the rows in which a seat other than `own[row]` is to move in `turns[0]`, and that seat below."""
    count = 0
    for row in rows:
        turns[0, count], turns[1, count] = row, to_move[row]
        count += (to_move[row] != own[row]) & (not done[row])
    return count


@driver
def add_rewards(rewards: Array, own: Array, rows: Array, totals: Array) -> None:
    for row in rows:
        totals[row] += rewards[row, own[row]]


@driver
def spot_illegal(job: Job, moves: Array, actions: Array, spotted: Array) -> None:
    """Set `spotted[0]` if any row's action is illegal."""
    shift = local(Shift)
    while take_rows(job, len(moves), shift):
        for row in range(shift.first, shift.stop):
            if not is_listed(moves[row], actions[row]):
                spotted[0] = True


@driver
def pick_random(job: Job, moves: Array, key: int, drawn: int, actions: Array) -> None:
    """The rows take one draw each from the key's stream, in order, after those already drawn."""
    shift, rng = local(Shift), local(Rng)
    while take_rows(job, len(moves), shift):
        rng.position = key
        skip(rng, drawn + shift.first)
        for row in range(shift.first, shift.stop):
            actions[row] = moves[row].actions[below(rng, moves[row].count)]


@driver
def encode_one(views: Array, pieces: Array, observation: Array) -> None:
    encode(views, pieces, observation[np.newaxis])


@driver
def encode_many(views: Array, pieces: Array, observations: Array) -> None:
    for low in range(0, len(views), BLOCK):
        encode(views[low : low + BLOCK], pieces, observations[low : low + BLOCK])


@kernel
def _any_view(view: BaseView) -> bool:
    return True


@kernel
def _fetch_ahead(states: Array, moves: Array, observations: Array, masks: Array, row: int) -> None:
    prefetch(states, row + _AHEAD, states.itemsize)
    prefetch(moves, row + _AHEAD, _USED_MOVES)
    prefetch(masks, row + _AHEAD, masks.strides[0])
    prefetch(observations, row, observations.strides[0])  # it is written when its block is complete


@cache
def _completer(spec: GameSpec) -> Callable[[Any, Any], bool]:
    plausible = spec.plausible or _any_view

    @kernel
    def complete(view: BaseView, rules: BaseRules) -> bool:
        """Give a decoded view its rules, and return whether its fields make a position."""
        copy(view.rules, rules)
        ended = view.winners != 0 if view.done else view.forfeit == 0 and view.deals < MAX_DEALS
        return ended and plausible(view)

    return complete


@cache
def view_reader(spec: GameSpec) -> Callable[[Array, Array, Any, Any], int]:
    """The kernel `read_view` of this game. A driver that calls it is to be `guarded`."""
    complete = _completer(spec)

    @kernel
    def read_view(observation: Array, pieces: Array, rules: BaseRules, view: BaseView) -> int:
        """Overwrite the view with what one row of floats shows, given `game.layout.pieces` and the record
        `game.compiled_rules[0]`. Return FINE, IMPLAUSIBLE, or the index of a float that is at fault."""
        clear(view)
        fault = decode(observation, pieces, view)
        if fault != FINE:
            return fault
        return FINE if complete(view, rules) else IMPLAUSIBLE

    return read_view


@cache
def view_driver(spec: GameSpec) -> Callable[[Array, int, Array], None]:
    look = kernels(spec).look

    @driver
    def view_one(states: Array, seat: int, views: Array) -> None:
        """Write a seat's view of row 0 into `views[0]`."""
        look(states[0], seat, views[0])

    return guarded(spec, view_one)


@cache
def drivers(spec: GameSpec) -> Drivers:
    view_record, compiled, pays_any_step = spec.View, kernels(spec), spec.points_so_far is not None
    start, advance, look = compiled.begin, compiled.advance, compiled.look
    list_moves, imagine, complete = compiled.list_moves, compiled.imagine, _completer(spec)

    @kernel
    def turn_to_mover(state: BaseState, view: BaseView, moves: Moves) -> None:
        look(state, state.to_move, view)
        list_moves(view, moves)

    @driver
    def begin(states: Array, moves: Array, rows: Array) -> None:
        view = local(view_record)
        for index in range(len(rows)):
            start(states[rows[index]])
            turn_to_mover(states[rows[index]], view, moves[rows[index]])

    @driver
    def play(states: Array, moves: Array, rows: Array, actions: Array) -> None:
        """Apply one action in each of these rows. WAIT only brings the list of moves up to date."""
        view = local(view_record)
        for index in range(len(rows)):
            if actions[index] != WAIT:
                advance(states[rows[index]], actions[index])
            turn_to_mover(states[rows[index]], view, moves[rows[index]])

    @driver
    def play_one(states: Array, moves: Array, action: int) -> tuple[int, bool]:
        """Judge and apply an action in row 0. Return the next mover, NOBODY or REFUSED; and if it paid."""
        state = states[0]
        if not is_listed(moves[0], action):
            return REFUSED, False
        deals = state.deals
        advance(state, action)
        turn_to_mover(state, local(view_record), moves[0])
        return NOBODY if state.done else state.to_move, pays_any_step or state.deals != deals

    @kernel
    def show(state: BaseState, seat: int, view: BaseView, moves: Moves, mask: Array) -> None:
        look(state, seat, view)
        list_moves(view, moves)
        write_mask(moves, mask)

    @driver
    def observe(
        states: Array, rows: Array, seats: Array, pieces: Array, observations: Array, masks: Array
    ) -> None:
        views, moves = local_array(view_record, BLOCK), local(Moves)
        for low in range(0, len(rows), BLOCK):
            high = min(low + BLOCK, len(rows))
            for index in range(low, high):
                prefetch(observations, index, observations.strides[0])  # it is written with its block
                show(states[rows[index]], seats[index], views[index - low], moves, masks[index])
            encode(views, pieces, observations[low:high])

    @driver
    def observe_one(states: Array, seat: int, pieces: Array, observation: Array, mask: Array) -> None:
        """Write what a seat sees in row 0. The pieces come as bytes, which Numba types more quickly."""
        views = local_array(view_record, 1)
        show(states[0], seat, views[0], local(Moves), mask)
        encode(views, pieces.view(_PIECE), observation[np.newaxis])

    @driver
    def cycle(
        job: Job,
        states: Array,
        moves: Array,
        actions: Array,
        pieces: Array,
        observations: Array,
        masks: Array,
        seats: Array,
        rewards: Array,
        done: Array,
    ) -> None:
        """One step of self-play: act, restart if finished, and show the next mover."""
        views, shift = local_array(view_record, BLOCK), local(Shift)
        while take_rows(job, len(states), shift):
            for low in range(shift.first, shift.stop, BLOCK):
                high = min(low + BLOCK, shift.stop)
                for row in range(low, high):
                    if len(states) > _CACHED_ROWS:
                        _fetch_ahead(states, moves, observations, masks, row)
                    state = states[row]
                    if actions[row] != WAIT:
                        advance(state, actions[row])
                    for seat in range(rewards.shape[1]):
                        rewards[row, seat] = state.rewards[seat]
                    done[row] = state.done
                    if state.done:
                        start(state)
                    turn_to_mover(state, views[row - low], moves[row])
                    write_mask(moves[row], masks[row])
                    seats[row] = state.to_move
                encode(views, pieces, observations[low:high])

    @driver
    def read(observations: Array, pieces: Array, rules: Array, views: Array) -> tuple[int, int]:
        """Decode each row. Return the first bad row and its fault, or FINE twice."""
        for low in range(0, len(views), BLOCK):
            high = min(low + BLOCK, len(views))
            for row in range(low, high):
                clear(views[row])
            all_fine = decode_all(observations[low:high], pieces, views[low:high])
            for row in range(low, high):
                prefetch(observations, row + BLOCK, observations.strides[0])  # they are read out of order
                if not all_fine:
                    clear(views[row])
                    fault = decode(observations[row], pieces, views[row])
                    if fault != FINE:
                        return row, fault
                if not complete(views[row], rules[0]):
                    return row, IMPLAUSIBLE
        return FINE, FINE

    @driver
    def list_legal(views: Array, moves: Array) -> None:
        list_moves(views[0], moves[0])

    @driver
    def sample(views: Array, key: int, states: Array, moves: Array) -> bool:
        rng = local(Rng)
        rng.position = key
        if not imagine(views[0], rng, states[0]):
            return False
        turn_to_mover(states[0], local(view_record), moves[0])
        return True

    loops: Any = begin, play, play_one, observe, observe_one, cycle, read, list_legal, sample
    return Drivers(*(guarded(spec, loop) for loop in loops))
