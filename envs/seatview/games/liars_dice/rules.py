"""Liar's dice for two to six seats.

Each seat rolls its dice in secret. In turn, each either makes a higher bid, a claim that at least so many
of all the dice show a face, or calls the last bid a lie. Ones count as every face, unless they are plain.
A call shows all the dice: a true bid beats the caller, and a false one the bidder. In a match the loser
gives up a die, and the last seat with dice wins.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Small, array, kernel
from seatview.core.base import MAX_SEATS, BaseRules, BaseState, Moves, finish_deal, offer, seat_after, stream
from seatview.core.bits import bit, count, has, without
from seatview.core.contract import Setup
from seatview.core.move_lists import offer_run
from seatview.core.options import OneOf, Whole
from seatview.core.rng import Rng, below, digits
from seatview.core.schema import NONE
from seatview.core.secrets import Private
from seatview.games.liars_dice.bids import (
    BID,
    BID_AT,
    FACE_LABELS,
    FACES,
    FEWEST_FACES,
    LADDER,
    LIAR,
    MAX_DICE,
    ONE,
    PERUDO,
    PLAIN,
    RUNG_ABOVE,
    WORD,
    WORDS,
    bid_label,
    ladder,
)

ROLL = 0  # the purpose of the one random stream
FULL_ROLLS = np.arange(FACES + 1) ** MAX_DICE  # by the faces of a die


class Rules(BaseRules):
    dice: Annotated[int, Whole(5, 1, MAX_DICE, "The dice that each seat starts with.")]
    seats: Annotated[int, Whole(2, 2, MAX_SEATS, "Each plays for itself.")]
    ones: Annotated[
        int, OneOf(("top", "perudo", "plain"), "Wild and highest; wild and worth double; or not wild.")
    ]
    faces: Annotated[int, Whole(FACES, FEWEST_FACES, FACES, "The faces of a die, numbered from 1.")]


class State(BaseState):
    rules: Rules
    bids: Annotated[Array, array(np.int64, WORDS)]  # the set of rungs that have been bid
    cups: Annotated[Array, array(np.int16, MAX_SEATS, FACES), Private()]  # how many dice show each face
    shown: Annotated[Array, array(np.int16, MAX_SEATS, FACES)]
    dice_held: Annotated[Array, array(np.int16, MAX_SEATS)]
    opener: Small
    bidder: Small
    quantity: Small  # 0 until the opening bid
    face: Small
    called_quantity: Small
    called_face: Small
    caller: Small


def face_labels(rules: Rules) -> tuple[str, ...]:
    return FACE_LABELS[: rules.faces]


def bid_labels(rules: Rules) -> list[str]:
    return [bid_label(*bid) for bid in ladder(rules.ones, rules.dice * rules.seats, rules.faces)]


def setup(rules: Rules) -> Setup:
    actions = ("liar", *(f"bid {label}" for label in bid_labels(rules)))
    return Setup(rules.seats, rules.seats, actions, points=(-1, 0), scores=(-rules.dice, 0))


@kernel
def rungs(rules: Rules) -> int:
    return rules.dice * rules.seats * rules.faces


@kernel
def ladder_number(rules: Rules) -> int:
    return LADDER[rules.ones, rules.faces, rules.dice * rules.seats]


@kernel
def bid_at(rules: Rules, rung: int) -> tuple[int, int]:
    """The quantity and face of a rung."""
    bid = BID_AT[ladder_number(rules), rung]
    return int(bid[0]), int(bid[1])


@kernel
def was_bid(bids: Array, rung: int) -> bool:
    return has(bids[rung // WORD], rung % WORD)


@kernel
def dice_in_play(dice_held: Array) -> int:
    total = 0
    for seat in range(MAX_SEATS):
        total += dice_held[seat]
    return total


@kernel
def next_with_dice(rules: Rules, dice_held: Array, seat: int) -> int:
    """Seats that are out are passed over."""
    seat = seat_after(rules, seat, 1)
    while dice_held[seat] == 0:
        seat = seat_after(rules, seat, 1)
    return seat


@kernel
def ones_count_as(rules: Rules, face: int) -> bool:
    """Whether ones add to the dice that show this face."""
    return face != ONE and rules.ones != PLAIN


@kernel
def matching(rules: Rules, cup: Array, face: int) -> int:
    """How many dice of a cup count towards a bid on this face."""
    return cup[face] + cup[ONE] * ones_count_as(rules, face)


@kernel
def roll(rng: Rng, dice: int, cup: Array, faces: int = FACES) -> None:
    """Roll a full cup and keep the first `dice`, so that no roll depends on who has lost how many."""
    for face in range(FACES):
        cup[face] = 0
    rolled = digits(rng, FULL_ROLLS[faces], faces, dice)
    if faces == FACES:  # a constant divides faster
        _count_faces(rolled, dice, cup, FACES)
    else:
        _count_faces(rolled, dice, cup, faces)


@kernel
def _count_faces(rolled: int, dice: int, cup: Array, faces: int) -> None:
    for _ in range(dice):
        cup[rolled % faces] += 1
        rolled //= faces


@kernel
def deal(state: State) -> None:
    rules, rng = state.rules, stream(state, ROLL, 0)
    for seat in range(rules.seats):
        state.dice_held[seat] = dice_left(state, seat)
        roll(rng, state.dice_held[seat], state.cups[seat], rules.faces)
    for word in range(WORDS):
        state.bids[word] = 0
    state.quantity, state.face = 0, NONE

    if state.deals == 0:
        state.opener = below(rng, rules.seats)
        state.called_face = state.caller = NONE
    else:
        for seat in range(rules.seats):
            if state.points[seat] < 0:
                state.opener = seat if state.dice_held[seat] else next_with_dice(rules, state.dice_held, seat)
    state.to_move = state.opener


@kernel
def dice_left(state: State, seat: int) -> int:
    """Each lost deal costs a point and a die."""
    return state.rules.dice + state.scores[seat]


@kernel
def offer_moves(rules: Rules, in_play: int, quantity: int, face: int, moves: Moves) -> None:
    """The legal answers to this bid. A quantity of 0 asks for the openings."""
    lowest = 0
    if quantity > 0:
        offer(moves, LIAR)
        lowest = RUNG_ABOVE[ladder_number(rules), quantity, face]
    if rules.ones != PERUDO:  # the ladder is in order of quantity
        offer_run(moves, BID + lowest, BID + in_play * rules.faces)
        return
    for rung in range(lowest, rungs(rules)):
        new_quantity, new_face = bid_at(rules, rung)
        if new_quantity <= in_play and (new_face != ONE or quantity > 0):
            offer(moves, BID + rung)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    if action == LIAR:
        call_liar(state)
        return
    rung = action - BID
    state.bids[rung // WORD] |= bit(rung % WORD)
    state.quantity, state.face = bid_at(state.rules, rung)
    state.bidder = state.to_move
    state.to_move = next_with_dice(state.rules, state.dice_held, state.to_move)


@kernel
def call_liar(state: State) -> None:
    found = playing = 0
    for seat in range(state.rules.seats):
        found += matching(state.rules, state.cups[seat], state.face)
        if state.dice_held[seat]:
            playing |= bit(seat)
        for face in range(FACES):
            state.shown[seat, face] = state.cups[seat, face]
    state.called_quantity, state.called_face, state.caller = state.quantity, state.face, state.to_move

    loser = state.caller if found >= state.quantity else state.bidder
    finish_deal(state, without(playing, loser))
    state.points[loser] = -1


@kernel
def match_winners(state: State) -> int:
    playing = 0
    for seat in range(state.rules.seats):
        if dice_left(state, seat):
            playing |= bit(seat)
    return playing if count(playing) == 1 else 0
