"""Fixed positions of contract rummy. The stock is listed top first, so it begins with the card turned up."""

import numpy as np

from seatview.core import Array, driver
from seatview.core.cards import CARD_READER, CARDS, LABELS
from seatview.core.contract import Position
from seatview.core.positions import complete_deal, read_first
from seatview.games.contract_rummy.groups import COPIES, DEALT
from seatview.games.contract_rummy.rules import State, begin_turn
from seatview.games.contract_rummy.text import labels_in


def position(state: State) -> Position:
    return {
        "hands": [labels_in(hand) for hand in state.hands[: state.rules.seats]],
        "stock": [LABELS[card] for card in (state.top, *reversed(state.stock[: state.stock_count]))],
        "first": state.first,
    }


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    seats = int(state["rules"]["seats"])
    if "hands" in position or "stock" in position:
        hands, (top, *stock) = complete_deal(states, position, CARD_READER, int(DEALT[state["goal"]]), COPIES)
        state["hands"][:seats] = [np.bincount(hand, minlength=CARDS) for hand in hands]
        state["stock"][: len(stock)] = stock[::-1]
        state["pile"][state["top"]] = 0
        state["pile"][top], state["top"] = 1, top
    state["first"] = read_first(position, seats, state["first"])
    _begin_first_turn(states)


@driver
def _begin_first_turn(states: Array) -> None:
    begin_turn(states[0], states[0].first)
