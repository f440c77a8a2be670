"""A game's kernels, joined to what all games share: matches, rewards and the shared fields of a view.

These close over the game's own kernels, so each game compiles once, whatever its options.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from seatview.core.bits import first_few
from seatview.core.contract import GameSpec
from seatview.core.jit import kernel
from seatview.core.memory import clear, copy, local
from seatview.core.rewards import pay
from seatview.core.rng import Rng, mix, random_key
from seatview.core.table import (
    MAX_DEALS,
    MAX_SEATS,
    BaseState,
    BaseView,
    Moves,
    all_sides,
    best_sides,
    side_of,
    wrap,
)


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


@kernel
def _one_deal(state: BaseState) -> int:
    return state.winners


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
    deal, step, view_of, legal, sample_world = spec.deal, spec.step, spec.view, spec.legal, spec.sample_world
    match_winners = spec.match_winners or _one_deal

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
        for side in range(state.rules.sides):
            state.scores[side] += state.points[side]
        winners = match_winners(state) if state.rules.match else state.winners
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

    return Kernels(begin, advance, look, list_moves, imagine)
