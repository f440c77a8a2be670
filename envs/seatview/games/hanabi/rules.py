"""Hanabi, as the Hanabi Learning Environment plays it. All seats are one side, and seat 0 moves first.

A seat sees every hand but its own. On its turn it plays a card, discards one to regain a hint token, or
spends a token to show another seat all its cards of one colour or one rank. A play must be the next rank of
its colour's firework, or it costs a life. The game ends when the fireworks are complete, when the last life
is lost, which scores 0, or one round after the last card is drawn.
"""

from typing import Annotated

import numpy as np

from seatview.core import (
    Array,
    BaseState,
    Hidden,
    HiddenFromOwner,
    Rng,
    Setup,
    array,
    award_deal,
    kernel,
    members,
    seat_after,
    shuffle,
    stream,
)
from seatview.errors import InvalidInput
from seatview.games.hanabi.actions import COLOR_HINT, DISCARD, MISPLAYED, PLAY, SHOWN, TOUCHED, meaning, names
from seatview.games.hanabi.board import Board, is_over, is_playable, lay_out, record, score, take_out
from seatview.games.hanabi.cards import CARD_OF, COLOR, PACK, RANK, whole_pack
from seatview.games.hanabi.options import PLACES, SEATS, Rules, pack_size, places_in_hand, stock_size

SHUFFLE = 0  # the purpose of the one random stream


class State(BaseState):
    rules: Rules
    board: Board
    # The oldest card first. `board.held` says how many count.
    hands: Annotated[Array, array(np.int8, SEATS, PLACES), HiddenFromOwner()]
    # The top card last. `board.stock` says how many count.
    stock: Annotated[Array, array(np.int8, PACK), Hidden()]


def setup(rules: Rules) -> Setup:
    if stock_size(rules) < 0:
        raise InvalidInput(
            f"{rules.seats} hands of {places_in_hand(rules)} cannot be dealt from the {pack_size(rules)} "
            f"cards that colors={rules.colors} and ranks={rules.ranks} make. Lower hand_size or seats."
        )
    points, resolved = (0, rules.colors * rules.ranks), {"hand_size": places_in_hand(rules)}
    return Setup(rules.seats, 1, names(rules), points, resolved=resolved)


@kernel
def deal(state: State) -> None:
    lay_out(state.board, state.rules, 0)
    top = shuffle_stock(state, whole_pack(state.rules), stream(state, SHUFFLE, 0))
    for seat in range(state.rules.seats):
        for place in range(state.board.held[seat]):
            top -= 1
            state.hands[seat, place], state.stock[top] = state.stock[top], 0
    state.to_move = 0


@kernel
def shuffle_stock(state: State, pool: int, rng: Rng) -> int:
    """Make the stock this set of copies, in random order, and return how many they are."""
    size = 0
    for copy in members(pool):
        state.stock[size] = CARD_OF[copy]
        size += 1
    shuffle(rng, state.stock, size)
    return size


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    board, rules, seat = state.board, state.rules, state.to_move
    kind, steps, which = meaning(rules, action)
    if kind in (DISCARD, PLAY):
        card = _replace_card(state, seat, which)
        result = card + (MISPLAYED if kind == PLAY and not is_playable(board, card) else SHOWN)
    else:
        target = seat_after(rules, seat, steps)
        result = TOUCHED + touched_by(state.hands[target], board.held[target], kind, which)
    record(board, rules, action, result)
    state.to_move = board.mover
    if is_over(board, rules):
        award_deal(state, 0, score(board))


@kernel
def _replace_card(state: State, seat: int, place: int) -> int:
    """Take a card from a hand. The top card of the stock, if there is one, goes last."""
    card, last = state.hands[seat, place], state.board.held[seat] - 1
    take_out(state.hands[seat], place)
    state.hands[seat, last] = state.stock[state.board.stock - 1] if state.board.stock else 0
    return card


@kernel
def touched_by(hand: Array, held: int, kind: int, value: int) -> int:
    """The set of the places that a hint points to."""
    places, values = 0, COLOR if kind == COLOR_HINT else RANK
    for place in range(held):
        places |= int(values[hand[place]] == value) << place
    return places


@kernel
def points_so_far(state: State, side: int) -> int:
    return score(state.board)
