"""Fixed positions of liar's dice."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from seatview.core import Array
from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, given_hands, read_first, refuse_stock, rest_from_seed
from seatview.errors import InvalidInput
from seatview.games.liars_dice.bids import FACE_LABELS, FACES
from seatview.games.liars_dice.rules import Rules, State, face_labels
from seatview.games.liars_dice.text import dice_labels


def position(state: State) -> Position:
    return {"hands": [dice_labels(cup) for cup in state.cups[: state.rules.seats]], "first": state.opener}


def starts(rules: Rules) -> Iterator[Position]:
    for dice in product(face_labels(rules), repeat=rules.seats * rules.dice):
        for first in range(rules.seats):
            yield {"hands": [dice[seat :: rules.seats] for seat in range(rules.seats)], "first": first}


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    seats, dice, faces = (int(state["rules"][option]) for option in ("seats", "dice", "faces"))
    reader = Labels("die face", FACE_LABELS[:faces], tidy)
    refuse_stock(position)
    if "hands" in position:
        rolls = rest_from_seed(states).integers(faces, size=(seats, dice))
        for seat, hand in enumerate(given_hands(position, seats)):
            given = reader.numbers(hand, f"Hand {seat}")
            held = state["dice_held"][seat]
            if len(given) > held:
                raise InvalidInput(f"Hand {seat} has {len(given)} dice, but a cup holds {held}.")
            rolls[seat, : len(given)] = given
            state["cups"][seat] = np.bincount(rolls[seat, :held], minlength=FACES)
    state["opener"] = state["to_move"] = read_first(position, seats, state["opener"])
