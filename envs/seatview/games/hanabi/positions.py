"""Fixed positions of Hanabi. A hand lists its oldest card first."""

from collections import Counter

from seatview.core import Array, Labels, Position, complete_deal
from seatview.core.positions import refuse_other_first
from seatview.games.hanabi.actions import tidy
from seatview.games.hanabi.cards import LABELS, pack_labels
from seatview.games.hanabi.options import Rules, places_in_hand
from seatview.games.hanabi.rules import State


def position(state: State) -> Position:
    board = state.board
    hands = [state.hands[seat][: board.held[seat]] for seat in range(state.rules.seats)]
    return {
        "hands": [[LABELS[card] for card in hand] for hand in hands],
        "stock": [LABELS[card] for card in reversed(state.stock[: board.stock])],
    }


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    rules = Rules.read(state["rules"])
    refuse_other_first(position, rules.seats)
    if "hands" not in position and "stock" not in position:
        return
    pack, size = Counter(pack_labels(rules)), places_in_hand(rules)
    reader, cards = Labels("card", list(pack), tidy), [LABELS.index(label) for label in pack]
    hands, stock = complete_deal(states, position, reader, size, list(pack.values()))
    state["hands"][: rules.seats, :size] = [[cards[item] for item in hand] for hand in hands]
    state["stock"][: len(stock)] = [cards[item] for item in reversed(stock)]
