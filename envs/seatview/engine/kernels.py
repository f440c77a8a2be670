"""A game's kernels, joined to what all games share: matches, rewards and the shared fields of a view.

These close over the game's own kernels, so each game compiles once, whatever its options.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from seatview._compiler.bounds import with_bounds_checks
from seatview.core import Array, clear, copy, kernel, local, local_array
from seatview.core.base import (
    MAX_DEALS,
    MAX_SEATS,
    POINTS,
    BaseState,
    BaseView,
    Moves,
    all_sides,
    best_sides,
    deal_winners,
    side_of,
    wrap,
)
from seatview.core.bits import first_few
from seatview.core.contract import GameSpec
from seatview.core.rng import Rng, mix, random_key
from seatview.engine.rewards import lead, pay
from seatview.errors import InvalidInput

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Kernels:
    begin: Callable[[Any], None]
    """(state) Start the next episode of this table."""
    advance: Callable[[Any, int], None]
    """(state, action) Step, pay, and in a match deal again. A negative action is minus a set of sides,
    which forfeit."""
    look: Callable[[Any, int, Any], None]
    """(state, seat, view) The only door from the true state to a seat."""
    list_moves: Callable[[Any, Moves], None]
    """(view, moves)"""
    imagine: Callable[[Any, Rng, Any], bool]
    """(view, rng, state) Sample a world in which the viewer is seat 0; False if none fits."""


def guarded(spec: GameSpec, compiled: F) -> F:
    """A driver of this game that no view can crash. Without `plausible`, that takes checks of its bounds."""
    if spec.plausible:
        return compiled
    checked = with_bounds_checks(compiled)

    def call(*arguments: Any) -> Any:
        try:
            return checked(*arguments)
        except IndexError as error:
            raise InvalidInput(
                f"A kernel of {spec.name} went beyond the end of an array: it was given an observation that "
                "no game can produce, or it has a mistake. SEATVIEW_INTERPRET=1 shows where, from Python."
            ) from error

    return cast(F, call)


@kernel
def _one_deal(state: BaseState) -> int:
    return state.winners


@kernel
def _no_world(view: BaseView, rng: Rng, state: BaseState) -> bool:
    return False


@kernel
def _rotate(sides: int, own: int, total: int) -> int:
    return (sides >> own | sides << (total - own)) & first_few(total)


@kernel
def _show_the_score(state: BaseState, seat: int, view: BaseView) -> None:
    view.done = state.done
    view.deals = state.deals
    if state.deals == 0 and not state.done:
        return
    sides, own = state.rules.sides, side_of(state.rules, seat)
    for side in range(sides):
        view.scores[side] = state.scores[wrap(own + side, sides)]
        view.points[side] = state.points[wrap(own + side, sides)]
    view.winners = _rotate(state.winners, own, sides)
    view.forfeit = _rotate(state.forfeit, own, sides)


@kernel
def _restore_the_score(view: BaseView, state: BaseState) -> None:
    state.done = state.deal_over = view.done != 0
    state.deals, state.winners, state.forfeit = view.deals, view.winners, view.forfeit
    for side in range(view.rules.sides):
        state.scores[side], state.points[side] = view.scores[side], view.points[side]
    if state.done:
        pay(state)


@cache
def kernels(spec: GameSpec) -> Kernels:
    rules_record = spec.Rules
    deal, step, view_of, legal = spec.deal, spec.step, spec.view, spec.legal
    match_winners, sample_world = spec.match_winners or _one_deal, spec.sample_world or _no_world

    @kernel
    def begin(state: BaseState) -> None:
        rules = local(rules_record)
        copy(rules, state.rules)
        seed, table, episode = state.seed, state.table, state.episode
        clear(state)
        copy(state.rules, rules)
        state.seed, state.table, state.episode = seed, table, episode + 1
        state.key = mix(mix(seed, table), episode)
        deal(state)

    @kernel
    def settle(state: BaseState) -> None:
        state.deals += 1
        state.winners = deal_winners(state)
        for side in range(state.rules.sides):
            state.scores[side] += state.points[side]
        winners = match_winners(state) & all_sides(state.rules) if state.rules.match else state.winners
        if not winners and state.deals >= MAX_DEALS:
            winners = best_sides(state.rules, state.scores)
        if winners:
            state.done, state.winners = True, winners
        pay(state)
        if not state.done:
            state.deal_over = False
            deal(state)

    @kernel
    def advance(state: BaseState, action: int) -> None:
        for seat in range(MAX_SEATS):
            state.rewards[seat] = 0.0
        if action < 0:
            state.done = state.deal_over = True
            state.forfeit = -action
            state.winners = all_sides(state.rules) & ~state.forfeit or state.forfeit
            pay(state)
            return
        step(state, action)
        if state.deal_over:
            settle(state)

    @kernel
    def look(state: BaseState, seat: int, view: BaseView) -> None:
        clear(view)
        copy(view.rules, state.rules)
        _show_the_score(state, seat, view)
        view_of(state, seat, view)

    @kernel
    def list_moves(view: BaseView, moves: Moves) -> None:
        moves.count = 0
        if not view.done:
            legal(view, moves)

    @kernel
    def imagine(view: BaseView, rng: Rng, state: BaseState) -> bool:
        clear(state)
        copy(state.rules, view.rules)
        state.key = random_key(rng)
        _restore_the_score(view, state)
        return sample_world(view, rng, state)

    paying = _paying_as_it_goes(advance, spec.points_so_far) if spec.points_so_far else advance
    return Kernels(begin, paying, look, list_moves, imagine)


def _paying_as_it_goes(
    advance: Callable[[Any, int], None], points_so_far: Callable[[Any, int], int]
) -> Callable[[Any, int], None]:
    """Pay each change in the points at once. The rewards of a deal add up to what they would be otherwise."""

    @kernel
    def credit(state: BaseState, points: Array, sign: int) -> None:
        for seat in range(state.rules.seats):
            state.rewards[seat] += sign * lead(state.rules, points, side_of(state.rules, seat))

    @kernel
    def tally(state: BaseState, points: Array) -> None:
        for side in range(state.rules.sides):
            points[side] = points_so_far(state, side)

    @kernel
    def advance_and_pay(state: BaseState, action: int) -> None:
        points, deals = local_array(np.int64, MAX_SEATS), state.deals
        tally(state, points)
        advance(state, action)
        if state.rules.reward == POINTS:
            credit(state, points, -1)
            if not state.done and state.deals == deals:
                tally(state, points)
                credit(state, points, 1)

    return advance_and_pay
