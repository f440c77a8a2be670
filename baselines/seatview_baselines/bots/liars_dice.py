"""Bots for liar's dice. Each reckons a bid's chance from its own dice and the count of the hidden ones."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from seatview.core.jit import kernel
from seatview.core.memory import local, local_array
from seatview.core.options import Real, Switch
from seatview.core.record import Array, Record, array
from seatview.core.rng import Rng, below, uniform
from seatview.core.table import MAX_ACTIONS, MAX_SEATS, Moves
from seatview.games.liars_dice.bids import BID, FACES, LIAR, MAX_DICE, MAX_QUANTITY, ONE
from seatview.games.liars_dice.rules import (
    bid_at,
    dice_in_play,
    matching,
    next_with_dice,
    ones_count_as,
    rungs,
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
    listen: Annotated[float, Dial(1.0, 0, 10, "The weight that a bid adds to its face in the bidder's cup.")]
    bluff: Annotated[float, Dial(0.2, 0, 1, "How often it bids a face that it lacks, when that looks safe.")]
    a: Annotated[float, Real(0.5, -10, 10, "")]
    b: Annotated[float, Real(0.5, -10, 10, "")]
    c: Annotated[float, Real(0.4, -10, 10, "")]
    d: Annotated[float, Real(0.2, -10, 10, "")]
    e: Annotated[float, Real(0.5, -10, 10, "")]
    f: Annotated[float, Real(0.6, -10, 10, "")]


class Odds(Record):
    """What a seat believes of the hidden dice. All of it is by face first."""

    per_die: Annotated[Array, array(np.float64, FACES, MAX_SEATS)]  # that one die of a cup counts
    next_cup: Annotated[Array, array(np.float64, FACES, MAX_DICE + 2)]  # that it has at least so many
    other_cups: Annotated[Array, array(np.float64, FACES, MAX_QUANTITY + 1)]  # the same, of the rest together
    unseen_by_next: Annotated[Array, array(np.float64, FACES, MAX_QUANTITY + 1)]


@kernel
def _listen(view: View, listen: float, per_die: Array) -> None:
    """Fill in the chance that a die counts, by face and seat. A face that a seat has bid weighs more."""
    rules, seat = view.rules, view.opener
    for other in range(rules.seats):
        for face in range(FACES):
            per_die[face, other] = 1.0
    for rung in range(rungs(rules)):
        if view.bids[rung]:
            per_die[bid_at(rules, rung)[1], seat] += listen
            seat = next_with_dice(rules, view.dice_held, seat)
    for other in range(rules.seats):
        total, ones = 0.0, per_die[ONE, other]
        for face in range(FACES):
            total += per_die[face, other]
        for face in range(FACES):
            per_die[face, other] = (per_die[face, other] + ones * ones_count_as(rules, face)) / total


@kernel
def _add_cup(at_least: Array, counted: int, dice: int, chance: float) -> int:
    """Extend the chances of at least so many among `counted` dice to `dice` more. Return the new count."""
    at_least[0] = 1.0
    for most in range(counted + 1, counted + dice + 1):
        for number in range(most, 0, -1):
            at_least[number] += chance * (at_least[number - 1] - at_least[number])
    return counted + dice


@kernel
def _reckon(view: View, listen: float, odds: Odds) -> None:
    _listen(view, listen, odds.per_die)
    following = next_with_dice(view.rules, view.dice_held, 0)
    for face in range(FACES):
        _add_cup(odds.next_cup[face], 0, view.dice_held[following], odds.per_die[face, following])
        odds.other_cups[face, 0], counted = 1.0, 0
        for seat in range(following + 1, view.rules.seats):
            counted = _add_cup(odds.other_cups[face], counted, view.dice_held[seat], odds.per_die[face, seat])


@kernel
def _chance_true(view: View, odds: Odds, quantity: int, face: int) -> float:
    needed, chance = quantity - matching(view.rules, view.hand, face), 0.0
    if needed <= 0:
        return 1.0
    for held in range(view.rules.dice + 1):
        likelihood = odds.next_cup[face, held] - odds.next_cup[face, held + 1]
        chance += likelihood * odds.other_cups[face, max(needed - held, 0)]
    return chance


SAFE_BLUFF = 0.6


@kernel
def _bluff(view: View, moves: Moves, odds: Odds, safe: float, rng: Rng, otherwise: int) -> int:
    """Any bid on a face that it lacks, among those that are still likely to be true."""
    choice, found = otherwise, 0
    for index in range(moves.count):
        if moves.actions[index] != LIAR:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            if view.hand[face] == 0 and _chance_true(view, odds, quantity, face) >= safe:
                found += 1
                if below(rng, found) == 0:
                    choice = moves.actions[index]
    return choice


@kernel
def _play_best(view: View, moves: Moves, merits: Array, odds: Odds, params: Params, rng: Rng) -> int:
    best = moves.actions[best_index(merits, moves.count, rng)]
    if best != LIAR and uniform(rng) < params.bluff:
        return _bluff(view, moves, odds, params.f, rng, best)
    return best


MISJUDGMENT = 1.0  # the most dice by which `easy` is off in its estimate of a face
LEEWAY = 0.5  # it lets a bid stand that is this far above its estimate


@kernel
def easy(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, expected = local(Odds), local_array(np.float64, FACES)
    _reckon(view, params.listen, odds)
    for face in range(FACES):
        expected[face] = matching(view.rules, view.hand, face) + MISJUDGMENT * (2 * uniform(rng) - 1)
        for seat in range(1, view.rules.seats):
            expected[face] += view.dice_held[seat] * odds.per_die[face, seat]
    if view.quantity and view.quantity > expected[view.face] + LEEWAY:
        return LIAR
    merits = local_array(np.float64, MAX_ACTIONS)
    for index in range(moves.count):
        merits[index] = -np.inf
        if moves.actions[index] != LIAR:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            merits[index] = expected[face] - quantity
    return _play_best(view, moves, merits, odds, params, rng)


@kernel
def medium(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, merits = local(Odds), local_array(np.float64, MAX_ACTIONS)
    _reckon(view, params.listen, odds)
    for index in range(moves.count):
        if moves.actions[index] == LIAR:
            merits[index] = 1 - _chance_true(view, odds, view.quantity, view.face)
        else:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            merits[index] = _chance_true(view, odds, quantity, face)
    return _play_best(view, moves, merits, odds, params, rng)


@kernel
def _chance_to_survive(view: View, odds: Odds, quantity: int, face: int, params: Params) -> float:
    """That this bid does not cost the deal, over all that the next seat may hold of its face."""
    needed, chance = quantity - matching(view.rules, view.hand, face), 0.0
    for held in range(view.rules.dice + 1):
        likelihood = odds.next_cup[face, held] - odds.next_cup[face, held + 1]
        true = odds.other_cups[face, max(needed - held, 0)]
        looks_true = odds.unseen_by_next[face, max(quantity - held, 0)]
        called = min(max(0.5 + (params.c - looks_true) / (2 * params.d), 0.0), 1.0)
        raised = params.a * true + params.b * (1 - true)
        raised = 1 - (1 - raised) * 2 / odds.per_die[0, 0]
        chance += likelihood * (called * true + (1 - called) * raised)
    return chance


@kernel
def hard(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    odds, merits = local(Odds), local_array(np.float64, MAX_ACTIONS)
    _reckon(view, params.listen, odds)
    unseen = dice_in_play(view.dice_held) - view.dice_held[next_with_dice(view.rules, view.dice_held, 0)]
    for face in range(FACES):
        _add_cup(odds.unseen_by_next[face], 0, unseen, (1 + ones_count_as(view.rules, face) + params.e) / (FACES + params.e))
    odds.per_die[0, 0] = 0
    for seat in range(view.rules.seats):
        odds.per_die[0, 0] += view.dice_held[seat] > 0
    for index in range(moves.count):
        if moves.actions[index] == LIAR:
            merits[index] = 1 - _chance_true(view, odds, view.quantity, view.face)
        else:
            quantity, face = bid_at(view.rules, moves.actions[index] - BID)
            merits[index] = _chance_to_survive(view, odds, quantity, face, params)
    return _play_best(view, moves, merits, odds, params, rng)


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
    search_defaults={"pimc": {"samples": 100}},
)
