"""A stock that is drawn from card by card, so that a game tree branches when a card is dealt, not before."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from seatview._compiler.jit import kernel
from seatview._compiler.record import Array, Bits, Record, Small, array
from seatview.core.bits import first_few, members, set_of, without
from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, complete_deal, read_first
from seatview.core.rng import Rng, pick
from seatview.errors import InvalidInput

MAX_STOCK = 63


class Stock(Record):
    """The cards that are not dealt yet. They have no order, unless a fixed position has stacked some."""

    cards: Bits
    stacked: Annotated[Array, array(np.int8, MAX_STOCK)]  # the top card last
    height: Small  # of `stacked`


@kernel
def refill(stock: Stock, cards: int) -> None:
    """Make the stock this set of cards."""
    stock.cards, stock.height = cards, 0


@kernel
def draw_card(stock: Stock, rng: Rng) -> int:
    """Take the top card of a stock that is not empty."""
    if stock.height:
        stock.height -= 1
        card = int(stock.stacked[stock.height])
    else:
        card = pick(rng, stock.cards)
    stock.cards = without(stock.cards, card)
    return card


def stock_positions(labels: Sequence[str], hand_size: int, reader: Labels | None = None) -> dict[str, Any]:
    """`position`, `arrange` and `pack`, as keywords for the `GameSpec` of a game with fixed seats.

    Its state has `hands`, a set of cards for each seat, and `stock`, a Stock.

    Args:
        labels: The cards of the pack.
        hand_size: How many each seat is dealt.
        reader: Reads the labels, if they can be typed in ways other than any case and spacing.
    """
    if len(labels) > MAX_STOCK:
        raise InvalidInput(f"A Stock holds at most {MAX_STOCK} cards, not {len(labels)}.")
    cards = reader or Labels("card", labels, tidy)

    def position(state: Any) -> Position:
        hands = [[labels[card] for card in members(hand)] for hand in state.hands[: state.rules.seats]]
        stacked = [labels[card] for card in reversed(state.stock.stacked[: state.stock.height])]
        return {"hands": hands, "stock": stacked} if stacked else {"hands": hands}

    def arrange(states: Array, position: Position) -> None:
        state, seats = states[0], states["rules"]["seats"].item()
        if read_first(position, seats, 0):
            raise InvalidInput("The seats of this game are fixed, and seat 0 is the first. Leave first out.")
        if "hands" in position or "stock" in position:
            hands = [set_of(hand) for hand in complete_deal(states, position, cards, hand_size)[0]]
            stacked, stock = cards.numbers(position.get("stock"), "The stock"), state["stock"]
            state["hands"][:seats], stock["cards"] = hands, first_few(len(labels)) - sum(hands)
            stock["stacked"][: len(stacked)], stock["height"] = stacked[::-1], len(stacked)

    return {"position": position, "arrange": arrange, "pack": lambda rules: labels}
