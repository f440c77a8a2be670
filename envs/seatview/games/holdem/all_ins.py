"""What a deal was worth when its betting ended, before the rest of the board was turned up."""

import numpy as np

from seatview.core import MAX_SEATS, Array, Rng, below, bit, count, kernel, local_array, members, stream
from seatview.core.cards import CARDS
from seatview.games.holdem.rules import BOARD_CARDS, State, board_cards, share_out

BOARDS = 1000  # sampled in place of the 1.7 million that can follow an all-in before the flop
_SAMPLED = 2  # the purpose of their stream, after those of the stock


@kernel
def list_cards(cards: int, pack: Array) -> int:
    """Write out a set of cards, each as a set of its own, and return how many."""
    size = 0
    for card in members(cards):
        pack[size] = bit(card)
        size += 1
    return size


@kernel
def some_of(pack: Array, size: int, wanted: int, rng: Rng) -> int:
    """A random set from what `list_cards` wrote. It moves those cards to the front."""
    cards = 0
    for place in range(wanted):
        other = place + below(rng, size - place)
        pack[place], pack[other] = pack[other], pack[place]
        cards |= pack[place]
    return cards


@kernel
def expected_points(state: State, points: Array) -> None:
    """Settle an all-in by equity: over every turn and river, or before the flop over a sample of boards."""
    known = board_cards(state.board, state.betting.round)
    missing = BOARD_CARDS - count(known)
    if not state.showdown or not missing:
        for seat in range(state.rules.seats):
            points[seat] = state.points[seat]
        return

    pack, takings, boards = local_array(np.int64, CARDS), local_array(np.int64, MAX_SEATS), 0
    takings[:] = 0
    size = list_cards(state.stock.cards | board_cards(state.board) & ~known, pack)
    if known:
        for last in range(size):
            for other in range(last if missing == 2 else 1):
                share_out(state, known | pack[last] | (pack[other] if missing == 2 else 0), takings)
                boards += 1
    else:
        rng, boards = stream(state, _SAMPLED, 0), BOARDS
        for _ in range(boards):
            share_out(state, some_of(pack, size, missing, rng), takings)
    for seat in range(state.rules.seats):
        points[seat] = takings[seat] / boards - state.betting.stakes[seat]
