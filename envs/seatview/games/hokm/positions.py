"""Fixed positions of Hokm. The first five cards listed in a hand are those that a Hakem sees first."""

from seatview.core import Array
from seatview.core.bits import members, set_of
from seatview.core.cards import CARD_READER, LABELS
from seatview.core.contract import Position
from seatview.core.positions import complete_deal, read_first, refuse_stock
from seatview.games.hokm.rules import HAND, SEATS, SEEN_FIRST, State


def position(state: State) -> Position:
    hands = [
        [LABELS[card] for card in (*members(five), *members(hand & ~five))]
        for hand, five in zip(state.hands, state.first_five, strict=True)
    ]
    return {"hands": hands, "first": state.hakem}


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    refuse_stock(position)
    if "hands" in position:
        hands, _ = complete_deal(states, position, CARD_READER, HAND)
        state["hands"][:] = [set_of(hand) for hand in hands]
        state["first_five"][:] = [set_of(hand[:SEEN_FIRST]) for hand in hands]
    state["hakem"] = state["to_move"] = read_first(position, SEATS, state["hakem"])
