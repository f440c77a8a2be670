"""Fixed positions of goofspiel. The stock is the order of the prizes, from the first turn on."""

from collections.abc import Iterator
from itertools import permutations

from seatview.core import Array
from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, complete_deal, read_hands, refuse_first
from seatview.errors import InvalidInput
from seatview.games.goofspiel.rules import DESCENDING, LABELS, SEATS, Rules, State, labels


def position(state: State) -> Position:
    return {"stock": [LABELS[prize] for prize in state.stock[: state.rules.cards]]}


def pack(rules: Rules) -> tuple[str, ...]:
    return () if rules.prizes == DESCENDING else labels(rules)


def starts(rules: Rules) -> Iterator[Position]:
    stocks = [labels(rules)[::-1]] if rules.prizes == DESCENDING else permutations(labels(rules))
    return ({"stock": stock} for stock in stocks)


def arrange(states: Array, position: Position) -> None:
    cards = states["rules"]["cards"].item()
    refuse_first(position, SEATS)
    # Every hand holds every card, so a hand can only be checked.
    for seat, hand in enumerate(read_hands(position, Labels("card", LABELS[:cards], tidy), SEATS, cards)):
        if len(set(hand)) < len(hand):
            raise InvalidInput(f"Hand {seat} has a card twice, but a hand holds 1 to {cards} once each.")
    prizes = Labels("prize", LABELS[:cards], tidy)
    if states["rules"]["prizes"].item() == DESCENDING:
        given = prizes.numbers(position.get("stock"), "The stock")
        if given != list(reversed(range(cards)))[: len(given)]:
            raise InvalidInput(
                f"With prizes=descending the stock runs from {cards} down to 1. Leave stock out, "
                "or use prizes=random to choose its order."
            )
    elif "stock" in position:
        _, stock = complete_deal(states, {"stock": position["stock"]}, prizes, 0)
        states["stock"][0, :cards] = stock
