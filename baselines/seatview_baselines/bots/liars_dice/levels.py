"""Bots for liar's dice. Each reckons a bid's chance from its own dice and the count of the hidden ones."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Record, Small, array, kernel, local, local_array
from seatview.core.base import MAX_ACTIONS, MAX_SEATS, Moves
from seatview.core.options import Real, Switch
from seatview.core.rng import Rng, below, uniform
from seatview.games.liars_dice.bids import BID, FACES, LIAR, MAX_DICE, MAX_QUANTITY, ONE
from seatview.games.liars_dice.rules import (
    bid_at,
    dice_in_play,
    matching,
    next_with_dice,
    ones_count_as,
    rungs,
    was_bid,
)
from seatview.games.liars_dice.view import View
from seatview_baselines.bot import Baselines, BotSpec, best_index


@dataclass(frozen=True)
class Dial(Real):
    """An amount that may also be switched: False is none of it, and True the usual amount."""

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, True or False"

    def read(self, value: Any) -> float | None:
        switched = Switch(False, "").read(value)
        return super().read(value) if switched is None else self.default * switched


class Params(Record):
    listen: Annotated[float, Dial(3.0, 0, 10, "The weight that a bid adds to its face in the bidder's cup.")]
    bluff: Annotated[float, Dial(0.25, 0, 1, "How often it bids a face that it lacks, if that looks safe.")]


class Odds(Record):
    """What a seat believes of the hidden dice, for a bid on each face."""

    per_die: Annotated[Array, array(np.float64, FACES, MAX_SEATS)]  # the chance that a die of a cup counts
    next_cup: Annotated[Array, array(np.float64, FACES, MAX_DICE + 2)]  # that at least so many of it do
    other_cups: Annotated[Array, array(np.float64, FACES, MAX_QUANTITY + 2)]  # the same, of all the rest
    next_seat: Small


SMALL_CUP = 3  # with fewer dice than this, a bid says more about each of them
WILD_HINT = 0.2  # a bid also hints at the wild ones behind it, by this share of its weight


@kernel
def _listen(view: View, listen: float, per_die: Array) -> None:
    """Every face starts with a weight of 1 in each cup, and gains with each bid on it by that seat."""
    rules, bidder = view.rules, view.opener
    for seat in range(rules.seats):
        for face in range(rules.faces):
            per_die[face, seat] = 1.0
    for rung in range(rungs(rules)):
        if was_bid(view.bids, rung):
            _, face = bid_at(rules, rung)
            weight = listen * max(SMALL_CUP / view.dice_held[bidder], 1.0)
            per_die[face, bidder] += weight
            per_die[ONE, bidder] += weight * WILD_HINT * ones_count_as(rules, face)
            bidder = next_with_dice(rules, view.dice_held, bidder)
    for seat in range(rules.seats):
        total, ones = 0.0, per_die[ONE, seat]
        for face in range(rules.faces):
            total += per_die[face, seat]
        for face in range(rules.faces):
            per_die[face, seat] = (per_die[face, seat] + ones * ones_count_as(rules, face)) / total


@kernel
def _add_dice(at_least: Array, counted: int, dice: int, chance: float) -> int:
    """Extend the chances of at least so many among `counted` dice by `dice` more. Return the new count."""
    at_least[0] = 1.0
    for most in range(counted + 1, counted + dice + 1):
        for number in range(most, 0, -1):
            at_least[number] += chance * (at_least[number - 1] - at_least[number])
    return counted + dice


@kernel
def reckon(view: View, listen: float, odds: Odds) -> None:
    """Fill in blank odds."""
    _listen(view, listen, odds.per_die)
    held = view.dice_held
    odds.next_seat = next_with_dice(view.rules, held, 0)
    for face in range(view.rules.faces):
        _add_dice(odds.next_cup[face], 0, held[odds.next_seat], odds.per_die[face, odds.next_seat])
        odds.other_cups[face, 0], counted = 1.0, 0
        for seat in range(odds.next_seat + 1, view.rules.seats):
            counted = _add_dice(odds.other_cups[face], counted, held[seat], odds.per_die[face, seat])


@kernel
def chance_true(view: View, odds: Odds, quantity: int, face: int) -> float:
    needed, chance = quantity - matching(view.rules, view.hand, face), 0.0
    if needed <= 0:
        return 1.0
    for held in range(view.dice_held[odds.next_seat] + 1):
        likelihood = odds.next_cup[face, held] - odds.next_cup[face, held + 1]
        chance += likelihood * odds.other_cups[face, max(needed - held, 0)]
    return chance


SAFE_BLUFF = 0.6  # the least chance that a bluff must have of being true all the same


@kernel
def _best_or_bluff(view: View, moves: Moves, merits: Array, odds: Odds, bluff: float, rng: Rng) -> int:
    """The move of most merit; or now and then, in place of a bid, any safe one on a face that it lacks."""
    choice, bluffs = moves.actions[best_index(merits, moves.count, rng)], 0
    if choice == LIAR or uniform(rng) >= bluff:
        return choice
    for action in moves.actions[: moves.count]:
        if action != LIAR:
            quantity, face = bid_at(view.rules, action - BID)
            if view.hand[face] == 0 and chance_true(view, odds, quantity, face) >= SAFE_BLUFF:
                bluffs += 1
                if below(rng, bluffs) == 0:
                    choice = action
    return choice


MISJUDGMENT = 1.0  # the most dice by which `easy` is off in its estimate of a face
LEEWAY = 0.5  # it lets a bid stand that is this far above its estimate


@kernel
def easy(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, expected = local(Odds), local_array(np.float64, FACES)
    reckon(view, params.listen, odds)
    for face in range(view.rules.faces):
        expected[face] = matching(view.rules, view.hand, face) + MISJUDGMENT * (2 * uniform(rng) - 1)
        for seat in range(1, view.rules.seats):
            expected[face] += view.dice_held[seat] * odds.per_die[face, seat]
    if view.quantity and view.quantity > expected[view.face] + LEEWAY:
        return LIAR
    merits = local_array(np.float64, MAX_ACTIONS)
    for index in range(moves.count):
        if moves.actions[index] == LIAR:
            merits[index] = -np.inf
        else:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            merits[index] = expected[face] - quantity
    return _best_or_bluff(view, moves, merits, odds, params.bluff, rng)


@kernel
def medium(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, merits = local(Odds), local_array(np.float64, MAX_ACTIONS)
    reckon(view, params.listen, odds)
    for index in range(moves.count):
        if moves.actions[index] == LIAR:
            merits[index] = 1 - chance_true(view, odds, view.quantity, view.face)
        else:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            merits[index] = chance_true(view, odds, quantity, face)
    return _best_or_bluff(view, moves, merits, odds, params.bluff, rng)


class Reply(Record):
    """How `hard` expects the next seat to see its bid."""

    unseen: Annotated[
        Array, array(np.float64, FACES, MAX_QUANTITY + 1)
    ]  # as in Odds, of all cups but its own
    playing: Small


TRUST = 1.0  # the weight that the next seat adds to the face that was bid
ALWAYS_CALLED, NEVER_CALLED = 0.25, 0.75  # by the chance that the next seat gives the bid

# With two seats, the risk of losing the deal after a bid is raised.
RISK = 0.25
RISK_SAVED_IF_TRUE = 0.1
RISK_IF_ROOM = 0.4  # one more of the face is there, so the next seat has a true raise


@kernel
def _chance_to_survive(view: View, odds: Odds, reply: Reply, quantity: int, face: int) -> float:
    """That this bid does not cost the deal, over all that the next seat may hold of its face."""
    needed, chance = quantity - matching(view.rules, view.hand, face), 0.0
    for held in range(view.dice_held[odds.next_seat] + 1):
        likelihood = odds.next_cup[face, held] - odds.next_cup[face, held + 1]
        true = odds.other_cups[face, max(needed - held, 0)]
        room = odds.other_cups[face, max(needed + 1 - held, 0)]
        looks_true = reply.unseen[face, max(quantity - held, 0)]
        called = min(max((NEVER_CALLED - looks_true) / (NEVER_CALLED - ALWAYS_CALLED), 0.0), 1.0)
        risk = (RISK - RISK_SAVED_IF_TRUE * true + RISK_IF_ROOM * room) * 2 / reply.playing
        chance += likelihood * (called * true + (1 - called) * (1 - risk))
    return chance


@kernel
def _is_backed(view: View, face: int) -> bool:
    """A bid is no bluff if the seat holds its face, holds only wild ones, or follows the bid that stands."""
    return (
        view.hand[face] > 0 or matching(view.rules, view.hand, face) == view.dice_held[0] or face == view.face
    )


@kernel
def hard(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, reply, merits = local(Odds), local(Reply), local_array(np.float64, MAX_ACTIONS)
    reckon(view, params.listen, odds)
    unseen = dice_in_play(view.dice_held) - view.dice_held[odds.next_seat]
    for face in range(view.rules.faces):
        weight = 1 + ones_count_as(view.rules, face) + TRUST
        _add_dice(reply.unseen[face], 0, unseen, weight / (view.rules.faces + TRUST))
    for seat in range(view.rules.seats):
        reply.playing += view.dice_held[seat] > 0

    for index in range(moves.count):
        if moves.actions[index] == LIAR:
            merits[index] = 1 - chance_true(view, odds, view.quantity, view.face)
        else:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            honest = _is_backed(view, face)
            merits[index] = _chance_to_survive(view, odds, reply, quantity, face) if honest else -1.0
    return _best_or_bluff(view, moves, merits, odds, params.bluff, rng)


_WORTH_A_SEARCH = 3  # quantities above the last bid


@kernel
def _lowest_moves(view: View, moves: Moves, rng: Rng) -> None:
    moves.count = min(moves.count, 1 + _WORTH_A_SEARCH * view.rules.faces)  # with the call


_HARD = BotSpec("Listens, weighs each bid by how the next seat will answer it, and bluffs.", hard, Params)

BASELINES = Baselines(
    bots={
        "easy": BotSpec(
            "Estimates each face roughly, and calls a bid above that.",
            easy,
            Params,
            {"listen": 0.0, "bluff": 0.0},
        ),
        "medium": BotSpec(
            "Listens to the bids, and makes the bid or call that is likeliest to be right.",
            medium,
            Params,
            {"bluff": 0.0},
        ),
        "hard": _HARD,
        "heuristic": _HARD,
    },
    shortlist=_lowest_moves,
    search_defaults={"pimc": {"samples": 100, "drop": 2.5}},
)
