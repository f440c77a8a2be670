"""What contract rummy offers a search: the moves worth valuing, and likelier hands for the other seats."""

import numpy as np

from seatview.core.bits import bit, count, has, members, without
from seatview.core.jit import kernel
from seatview.core.memory import local
from seatview.core.options import Settings
from seatview.core.rng import Rng, below
from seatview.core.table import Moves, offer
from seatview.games.contract_rummy.actions import DISCARD, LAY_THREE
from seatview.games.contract_rummy.groups import VALUE, as_sets, less
from seatview.games.contract_rummy.rules import PLAYING, State
from seatview.games.contract_rummy.view import View, open_ends
from seatview_baselines.bots.contract_rummy.heuristic import (
    Outlook,
    Params,
    choose,
    discard_score,
    gains,
    has_goal,
    survey,
    use_for_goal,
    with_card,
)
from seatview_baselines.bots.contract_rummy.plans import Plan, best_layout, make_plan

_HEURISTIC = Settings(Params, "heuristic", {}).compiled()

MOST_DISCARDS = 3
CLOSE_DISCARD = 10.0  # in the heuristic's scores, behind its own choice


@kernel
def shortlist(view: View, moves: Moves, rng: Rng) -> None:
    """The heuristic's move, and those that it finds close."""
    once, twice = as_sets(view.hand)
    usual = choose(view, moves, _HEURISTIC[0], rng)
    if view.phase != PLAYING:
        if has(view.down, 0) or not _may_help(view, once, twice):
            moves.count = 0
            offer(moves, usual)
        return
    moves.count = 0
    if usual >= LAY_THREE:
        offer(moves, usual)
    elif not has(view.down, 0) and has_goal(view, once, twice):
        offer(moves, usual)
        offer(moves, best_layout(view, once, twice)[0])
    else:
        _offer_discards(view, once, twice, moves)


@kernel
def _may_help(view: View, once: int, twice: int) -> bool:
    plan = local(Plan)
    more, doubled = with_card(once, twice, view.top)
    return (
        has_goal(view, more, doubled)
        or gains(view, once, twice)[0] > 0
        or use_for_goal(view.goal, more, doubled, plan, view.top) > 0
    )


@kernel
def _offer_discards(view: View, once: int, twice: int, moves: Moves) -> None:
    outlook, floor = local(Outlook), -np.inf
    survey(view, once, twice, _HEURISTIC[0], outlook)
    left = outlook.spare
    for _ in range(min(MOST_DISCARDS, count(left))):
        best, highest = 0, -np.inf
        for card in members(left):
            score = discard_score(view, outlook, card, _HEURISTIC[0])
            if score > highest:
                best, highest = card, score
        if highest < floor:
            return
        floor, left = max(floor, highest - CLOSE_DISCARD), without(left, best)
        offer(moves, DISCARD + best)


@kernel
def infer(view: View, rng: Rng, world: State) -> None:
    """A uniform guess leaves the others with hands as poor as fresh ones, and so the viewer too much time.

    Here each turn that a seat has had lets it swap its least useful hidden card for one from the stock, short
    of the goal. A seat that is down holds nothing that it could have added.
    """
    to_threes, below_fours, above_fours = open_ends(view)
    for seat in range(1, view.rules.seats if world.stock_count else 0):
        if has(view.down, seat):
            _swap_goers(world, seat, to_threes | below_fours | above_fours, rng)
        else:
            for _ in range(view.turns // view.rules.seats):
                _improve(view, world, seat, below(rng, world.stock_count))


@kernel
def _swap(world: State, seat: int, card: int, depth: int) -> None:
    world.hands[seat, card] -= 1
    world.hands[seat, world.stock[depth]] += 1
    world.stock[depth] = card


@kernel
def _swap_goers(world: State, seat: int, goers: int, rng: Rng) -> None:
    for card in members(goers & as_sets(world.hands[seat])[0]):
        for _ in range(world.stock_count):
            depth = below(rng, world.stock_count)
            if world.hands[seat, card] == world.known[seat, card]:
                break
            if not has(goers, world.stock[depth]):
                _swap(world, seat, card, depth)


@kernel
def _improve(view: View, world: State, seat: int, depth: int) -> None:
    drawn, plan = int(world.stock[depth]), local(Plan)
    once, twice = as_sets(world.hands[seat])
    once, twice = with_card(once, twice, drawn)
    make_plan(once, twice, view.goal, plan)
    thrown, highest = drawn, -np.inf
    for card in members(once):
        if card == drawn or world.hands[seat, card] > world.known[seat, card]:
            score = VALUE[card] - use_for_goal(view.goal, once, twice, plan, card)
            if score > highest:
                thrown, highest = card, score
    once, twice = less(once, twice, bit(thrown))
    if not has_goal(view, once, twice):
        _swap(world, seat, thrown, depth)
