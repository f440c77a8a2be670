"""Fixed positions of gin rummy. The stock is listed top first, so it begins with the upcard."""

from seatview.core import Array
from seatview.core.bits import members, set_of
from seatview.core.cards import CARD_READER, LABELS
from seatview.core.contract import Position
from seatview.core.positions import complete_deal, read_first
from seatview.games.gin_rummy.rules import HAND, OKLAHOMA_LIMIT, SEATS, State


def position(state: State) -> Position:
    return {
        "hands": [[LABELS[card] for card in members(hand)] for hand in state.hands],
        "stock": [LABELS[card] for card in (state.upcard, *reversed(state.stock[: state.stock_count]))],
        "first": state.first,
    }


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    if "hands" in position or "stock" in position:
        hands, (upcard, *stock) = complete_deal(states, position, CARD_READER, HAND)
        state["hands"][:] = [set_of(hand) for hand in hands]
        state["stock"][: len(stock)] = stock[::-1]
        state["pile"][state["upcard"]] = 0
        state["pile"][upcard], state["upcard"] = 1, upcard
        if state["rules"]["oklahoma"]:
            state["knock_limit"] = OKLAHOMA_LIMIT[upcard]
    state["first"] = state["to_move"] = read_first(position, SEATS, state["first"])
