"""Fixed positions of goofspiel. The stock is the order of the prizes, from the first turn on."""

from collections.abc import Iterator
from itertools import permutations

from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, complete_deal, read_hands, refuse_first
from seatview.core.record import Array
from seatview.errors import InvalidInput
from seatview.games.goofspiel.rules import LABELS, SEATS, Rules, State, labels


def position(state: State) -> Position:
    return {"stock": [LABELS[prize] for prize in state.stock[: state.rules.cards]]}


def starts(rules: Rules) -> Iterator[Position]:
    return ({"stock": stock} for stock in permutations(labels(rules)))


def arrange(states: Array, position: Position) -> None:
    cards = states["rules"]["cards"].item()
    refuse_first(position, SEATS)
    # Every hand holds every card, so a hand can only be checked.
    for seat, hand in enumerate(read_hands(position, Labels("card", LABELS[:cards], tidy), SEATS, cards)):
        if len(set(hand)) < len(hand):
            raise InvalidInput(f"Hand {seat} has a card twice, but a hand holds 1 to {cards} once each.")
    if "stock" in position:
        _, stock = complete_deal(
            states, {"stock": position["stock"]}, Labels("prize", LABELS[:cards], tidy), 0
        )
        states["stock"][0, :cards] = stock
