"""Card games with fixed seats. The stock is drawn from card by card, so a tree branches as each is dealt."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from seatview._compiler.jit import kernel
from seatview._compiler.record import Array, Bits, Record, Small, Truth, array
from seatview.core.base import MAX_SEATS, BaseState, stream
from seatview.core.bits import bit, count, first_few, members, set_of, without
from seatview.core.cards import tidy
from seatview.core.contract import Position
from seatview.core.positions import Labels, complete_deal, refuse_other_first
from seatview.core.rng import Rng, pick
from seatview.core.secrets import Private
from seatview.errors import InvalidInput

MAX_STOCK = 63
_DEALT, _TURNED_UP = range(2)  # the purposes of the streams


class Stock(Record):
    """The cards that are not dealt yet. They have no order, unless a fixed position has stacked some.

    Attributes:
        cards: The set of them.
        stacked: Those that lie in a fixed order on top, with the top card last.
        height: How many are stacked.
    """

    cards: Bits
    stacked: Annotated[Array, array(np.int8, MAX_STOCK)]
    height: Small


class CardState(BaseState):
    """The base of a State with a hand for each seat, which is private until a showdown, and a stock.

    Attributes:
        hands: A set of cards for each seat.
        stock: The cards that are not dealt.
        first: Who moves first: seat 0, except in a sampled world, where the viewer is seat 0.
        showdown: Whether the hands are face up. The game sets it.
    """

    hands: Annotated[Array, array(np.int64, MAX_SEATS), Private(until=lambda state: state.showdown)]
    stock: Stock
    first: Small
    showdown: Truth


@kernel
def refill(stock: Stock, cards: int) -> None:
    """Make the stock a set of cards, in no order.

    Args:
        stock: Whatever it held is gone.
        cards: The set.
    """
    stock.cards, stock.height = cards, 0


@kernel
def draw_card(stock: Stock, rng: Rng) -> int:
    """Take the top card of a stock, and return its number.

    Args:
        stock: It must not be empty.
        rng: The stream that picks the card, unless one is stacked.
    """
    if stock.height:
        stock.height -= 1
        card = int(stock.stacked[stock.height])
    else:
        card = pick(rng, stock.cards)
    stock.cards = without(stock.cards, card)
    return card


@kernel
def deal_hands(state: CardState, pack_size: int, hand_size: int) -> None:
    """Deal each seat its hand in turn, seat 0 first, and leave the rest of the pack as the stock.

    Args:
        state: The state that `deal` is given.
        pack_size: How many cards there are, at most 63.
        hand_size: How many each seat gets.
    """
    refill(state.stock, first_few(pack_size))
    state.showdown = False
    for seat in range(state.rules.seats):
        rng = stream(state, _DEALT, seat)
        state.hands[seat] = 0
        for _ in range(hand_size):
            state.hands[seat] |= bit(draw_card(state.stock, rng))


@kernel
def turn_up(state: CardState) -> int:
    """Take the top card of the stock in mid-deal, and return it as a set of one card.

    Args:
        state: The state that `step` is given. Its stock must not be empty.
    """
    return bit(draw_card(state.stock, stream(state, _TURNED_UP, count(state.stock.cards))))


def stock_positions(labels: Sequence[str], hand_size: int, reader: Labels | None = None) -> dict[str, Any]:
    """`position`, `arrange` and `pack`, as keywords for the `GameSpec` of a game with fixed seats.

    Its state has `hands`, a set of cards for each seat, and `stock`, a Stock, as a CardState does.

    Args:
        labels: The cards of the pack.
        hand_size: How many each seat is dealt.
        reader: Reads the labels. By default any case and spacing will do, and so will suit signs and the
            suit before the rank.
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
        refuse_other_first(position, seats)
        if "hands" in position or "stock" in position:
            hands = [set_of(hand) for hand in complete_deal(states, position, cards, hand_size)[0]]
            stacked, stock = cards.numbers(position.get("stock"), "The stock"), state["stock"]
            state["hands"][:seats], stock["cards"] = hands, first_few(len(labels)) - sum(hands)
            stock["stacked"][: len(stacked)], stock["height"] = stacked[::-1], len(stacked)

    return {"position": position, "arrange": arrange, "pack": lambda rules: labels}
