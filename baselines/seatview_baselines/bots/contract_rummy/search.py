"""What contract rummy offers a search: the moves worth valuing, and likelier hands for the other seats."""

import numpy as np

from seatview.core import kernel, local
from seatview.core.base import Moves, offer
from seatview.core.bits import bit, count, has, members, without
from seatview.core.options import Settings
from seatview.core.rng import Rng, below
from seatview.games.contract_rummy.actions import BUY, DISCARD, LAY_THREE, PASS
from seatview.games.contract_rummy.groups import VALUE, as_sets, less
from seatview.games.contract_rummy.rules import State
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

MOST_DISCARDS = 5
# In the heuristic's scores, behind its own choice. While nobody is down, playouts are long and noisy.
CLOSE_EARLY, CLOSE_LATE = 1.0, 8.0


@kernel
def shortlist(view: View, moves: Moves, rng: Rng) -> None:
    """Buys and discards that the heuristic finds close. In its other decisions, noise outweighs any gain."""
    once, twice = as_sets(view.hand)
    usual = choose(view, moves, _HEURISTIC[0], rng)
    if usual == BUY or (usual == PASS and view.down and gains(view, once, twice)[0] > 0):
        return
    moves.count = 0
    if not DISCARD <= usual < LAY_THREE:
        offer(moves, usual)
    elif not has(view.down, 0) and has_goal(view, once, twice):
        offer(moves, usual)
        offer(moves, best_layout(view, once, twice)[0])
    else:
        _offer_discards(view, once, twice, moves)


@kernel
def _offer_discards(view: View, once: int, twice: int, moves: Moves) -> None:
    outlook, floor = local(Outlook), -np.inf
    survey(view, once, twice, _HEURISTIC[0], outlook)
    left, close = outlook.spare, CLOSE_LATE if view.down else CLOSE_EARLY
    for _ in range(min(MOST_DISCARDS, count(left))):
        best, highest = 0, -np.inf
        for card in members(left):
            score = discard_score(view, outlook, card, _HEURISTIC[0])
            if score > highest:
                best, highest = card, score
        if highest < floor:
            return
        floor, left = max(floor, highest - close), without(left, best)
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
