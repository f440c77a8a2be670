"""Training on contract rummy."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Record, kernel, local, local_array
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, members, without
from seatview.core.cards import CARDS, OF_RANK, RANK
from seatview.games.contract_rummy.actions import (
    ADD_BELOW,
    ADD_TO_THREE,
    BUY,
    DISCARD,
    FIRST_CARD,
    LAY_THREE,
    TAKE,
)
from seatview.games.contract_rummy.groups import FOURS, THREES, VALUE, as_sets, less
from seatview.games.contract_rummy.rules import PHASES, PLAYING
from seatview.games.contract_rummy.view import View, after_playing, count_unseen, is_laying, open_ends
from seatview_baselines.bots.contract_rummy.plans import NEXT_TO, ONE_APART, Plan, best_layout, make_plan
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

GAINS, LEAVES, DISCARDS, LAYS, ADDS_TO_THREE, ADDS_TO_FOUR = range(6)
PHASE_COUNT = len(PHASES)
FEW = 4  # counts of cards are told apart up to this


class Context(Record):
    phase: Annotated[Array, figures(PHASE_COUNT)]
    threes: Figure
    fours: Figure
    turns: Figure
    buys: Figure
    is_down: Figure
    next_is_down: Figure
    others_down: Figure
    cards: Figure
    points: Figure
    fewest_cards: Figure  # of another seat, as is the next
    nearly_out: Figure
    missing: Annotated[Array, figures(FEW)]
    worth: Figure
    whole: Figure
    goers: Figure
    can_lay: Figure
    left_after_laying: Figure
    can_add: Figure


class Move(Record):
    kind: Annotated[Array, figures(6)]
    worth: Figure  # the change in the hand's plan for the goal, as are the next two
    missing: Figure
    whole: Figure
    value: Figure  # of the cards played or gained, as are the rest
    same_rank: Annotated[Array, figures(FEW)]
    same_rank_live: Figure
    is_second_copy: Figure
    next_to: Figure
    one_apart: Figure
    near_live: Figure
    in_plan: Figure
    is_goer: Figure
    same_rank_taken: Annotated[Array, figures(2)]  # by the next seat, and by the rest
    near_taken: Annotated[Array, figures(2)]
    leaves_least: Figure


@kernel
def _copies(bag: Array, cards: int) -> int:
    total = 0
    for card in members(cards):
        total += bag[card]
    return total


@kernel
def _points(once: int, twice: int) -> int:
    return _copies(VALUE, once) + _copies(VALUE, twice)


@kernel
def _describe_card(view: View, card: int, once: int, twice: int, live: Array, move: Move) -> None:
    """The hand is without the card."""
    rank, near = OF_RANK[RANK[card]], NEXT_TO[card] | ONE_APART[card]
    move.value = VALUE[card] / 10
    move.same_rank[min(count(once & rank) + count(twice & rank), FEW - 1)] = 1
    move.same_rank_live = _copies(live, rank) / 4
    for seat in range(1, view.rules.seats):
        if not has(view.down, seat):
            move.same_rank_taken[int(seat > 1)] += _copies(view.known[seat], rank) * (THREES[view.goal] > 0)
            move.near_taken[int(seat > 1)] += _copies(view.known[seat], near) * (FOURS[view.goal] > 0)
    if FOURS[view.goal]:
        move.is_second_copy, move.near_live = has(once, card), _copies(live, near & ~once) / 4
        move.next_to, move.one_apart = count(once & NEXT_TO[card]), count(once & ONE_APART[card])


@kernel
def _describe_table(view: View, context: Context) -> None:
    context.phase[view.phase], context.buys = 1, view.buys[0] / 2
    context.threes, context.fours = THREES[view.goal] / 2, FOURS[view.goal] / 2
    context.turns, context.cards = (view.turns / view.rules.seats) ** 0.5 / 3, view.hand_counts[0] / 8
    context.is_down, context.next_is_down = has(view.down, 0), has(view.down, 1)
    context.others_down = count(without(view.down, 0)) / 2
    fewest = view.hand_counts[1]
    for seat in range(2, view.rules.seats):
        fewest = min(fewest, view.hand_counts[seat])
    context.fewest_cards, context.nearly_out = fewest / 8, 1 / max(fewest, 1)


@kernel
def _kind(action: int) -> int:
    if action < DISCARD:
        return GAINS if action in (TAKE, BUY) else LEAVES
    if action < ADD_TO_THREE:
        return DISCARDS if action < LAY_THREE else LAYS
    return ADDS_TO_THREE if action < ADD_BELOW else ADDS_TO_FOUR


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    once, twice = as_sets(view.hand)
    to_threes, below, above = open_ends(view)
    live, goers, now, then = local_array(np.int64, CARDS), to_threes | below | above, local(Plan), local(Plan)
    count_unseen(view, live)
    _describe_table(view, context)
    context.points, context.goers = _points(once, twice) / 60, count(once & goers) / 2
    is_collecting, best_lay = not has(view.down, 0) and not is_laying(view, once, twice), 0
    if is_collecting:
        make_plan(once, twice, view.goal, now)
        context.missing[min(now.missing, FEW - 1)] = 1
        context.worth, context.whole = now.worth / 12, now.whole / 2
    if not has(view.down, 0):
        best_lay, left, doubled = best_layout(view, once, twice)
        if best_lay:
            context.can_lay, context.left_after_laying = 1, (count(left) + count(doubled)) / 4

    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        kind, card = _kind(action), FIRST_CARD[action] if view.phase == PLAYING else view.top
        move.kind[kind] = 1
        if kind == LAYS:
            rest, doubled = after_playing(once, twice, action)
            move.value, move.leaves_least = (
                (_points(once, twice) - _points(rest, doubled)) / 30,
                action == best_lay,
            )
        elif kind != LEAVES:
            rest, doubled = (once, twice) if kind == GAINS else less(once, twice, bit(card))
            _describe_card(view, card, rest, doubled, live, move)
            move.is_goer, move.in_plan = has(goers, card), has(now.needed, card)
            if kind == GAINS:
                rest, doubled = once | bit(card), twice | once & bit(card)
            if is_collecting and (kind == GAINS or has(now.needed, card)):
                make_plan(rest, doubled, view.goal, then)
                move.worth, move.missing = (then.worth - now.worth) / 4, then.missing - now.missing
                move.whole = then.whole - now.whole
        context.can_add = max(context.can_add, kind >= ADDS_TO_THREE)


def _settings(rules: Any) -> Mapping[str, Any]:
    of_a_deal = {
        "network": "moves",
        "hidden": (64, 64),
        "move_hidden": (64, 32),
        "greedy": True,
        "clone": "heuristic",
        "entropy": 0.02,
        "score_deals": 100,
    }
    # Fewer games get further into the match, so that the warm start sees every round.
    of_a_match = {"num_envs": 256, "rollout": 64, "clone_share": 0.3, "score_deals": 30}
    return of_a_deal | of_a_match if rules.match else of_a_deal


PRESET = Preset(_settings, Features(1, Context, Move, describe))
