"""Fixed positions of Hanabi. A hand lists its oldest card first."""

from collections import Counter

from seatview.core import Array, Labels, Position, read_first, read_hands, rest_from_seed
from seatview.errors import InvalidInput
from seatview.games.hanabi.actions import tidy
from seatview.games.hanabi.cards import LABELS, pack_labels
from seatview.games.hanabi.options import Rules, places_in_hand, stock_size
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
    if read_first(position, rules.seats, 0):
        raise InvalidInput("The seats of this game are fixed, and seat 0 is the first. Leave first out.")
    if "hands" not in position and "stock" not in position:
        return
    pack, size = Counter(pack_labels(rules)), places_in_hand(rules)
    reader = Labels("card", list(pack), tidy)
    hands = [[reader.labels[n] for n in hand] for hand in read_hands(position, reader, rules.seats, size)]
    stock = [reader.labels[n] for n in reader.numbers(position.get("stock"), "The stock")]
    if len(stock) > stock_size(rules):
        raise InvalidInput(f"The stock has {len(stock)} cards, but it holds {stock_size(rules)}.")
    used = Counter(label for place in (*hands, stock) for label in place)
    for label in used - pack:
        raise InvalidInput(f"The position has {label} {used[label]} times; the pack has {pack[label]}.")

    rest = list((pack - used).elements())
    rest_from_seed(states).shuffle(rest)
    for seat, hand in enumerate(hands):
        hand += [rest.pop() for _ in range(size - len(hand))]
        state["hands"][seat, :size] = [LABELS.index(label) for label in hand]
    state["stock"][: stock_size(rules)] = [LABELS.index(label) for label in reversed(stock + rest)]
