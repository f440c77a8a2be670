"""Deal hidden cards among hands, uniformly over all the ways that respect what each hand may hold."""

import numpy as np

from seatview._compiler.jit import kernel
from seatview._compiler.memory import local_array
from seatview._compiler.record import Array
from seatview.core.bits import bit, count, lowest, members, without
from seatview.core.rng import Rng, below, uniform

MAX_HANDS = 16
MAX_ROOM = 8192  # the product of (size + 1) over the hands that the exact count can handle
_QUICK_TRIES = 6


@kernel
def deal_out(cards: int, hands: int, sizes: Array, allowed: Array, rng: Rng, dealt: Array) -> bool:
    """Share a set of cards among hands, uniformly over all the ways, or return False if there is none.

    A few plain shuffles are tried first, and a tight position falls back on counting the deals. It also
    returns False if there are too many to count: the product of (size + 1) over the hands is then above
    8,192.

    Args:
        cards: The set to share out. Every card must go to some hand.
        hands: How many hands there are, at most 16.
        sizes: How many cards each hand gets.
        allowed: For each hand, the set of cards that it may hold.
        rng: The stream to draw from.
        dealt: Where each hand's set is written.
    """
    room = local_array(np.int64, MAX_HANDS)
    somewhere = twice = 0
    for hand in range(hands):
        if sizes[hand] > 0:
            twice |= somewhere & allowed[hand]
            somewhere |= allowed[hand]
    total = 0
    for hand in range(hands):
        dealt[hand] = cards & allowed[hand] & ~twice if sizes[hand] > 0 else 0
        room[hand] = sizes[hand] - count(dealt[hand])
        total += room[hand]
        if room[hand] < 0:
            return False
    free = cards & twice
    if cards & ~somewhere or total != count(free):
        return False
    for _ in range(_QUICK_TRIES):
        if _try_a_shuffle(free, hands, room, allowed, rng, dealt):
            return True
        for hand in range(hands):
            dealt[hand] &= ~free
    return _deal_by_counting(free, hands, room, allowed, rng, dealt)


@kernel
def _try_a_shuffle(cards: int, hands: int, room: Array, allowed: Array, rng: Rng, dealt: Array) -> bool:
    owners = local_array(np.int8, 64)  # one entry for each empty place
    places = 0
    for hand in range(hands):
        for _ in range(room[hand]):
            owners[places] = hand
            places += 1
    misplaced = 0
    for card in members(cards):
        place = below(rng, places)
        places -= 1
        owner, owners[place] = owners[place], owners[places]
        dealt[owner] |= bit(card)
        misplaced |= bit(card) & ~allowed[owner]
    return misplaced == 0


@kernel
def _deal_by_counting(cards: int, hands: int, room: Array, allowed: Array, rng: Rng, dealt: Array) -> bool:
    # A "load" says how many cards each hand holds, as one number with a digit for each hand.
    # ways[load] counts the ways to reach it by dealing the lowest cards in order.
    digit = local_array(np.int64, MAX_HANDS)
    held = local_array(np.int64, MAX_HANDS)
    loads = 1
    for hand in range(hands):
        digit[hand], held[hand] = loads, 0
        loads *= room[hand] + 1
        if loads > MAX_ROOM:
            return False
    order = local_array(np.int64, 64)
    for place in range(count(cards)):
        order[place] = lowest(cards)
        cards = without(cards, order[place])

    ways = local_array(np.float64, MAX_ROOM)
    ways[0] = 1.0
    out = 0
    for load in range(1, loads):
        hand = 0
        while held[hand] == room[hand]:
            out -= held[hand]
            held[hand] = 0
            hand += 1
        held[hand] += 1
        out += 1
        ways[load] = 0.0
        for hand in range(hands):
            if held[hand] > 0 and allowed[hand] & bit(order[out - 1]):
                ways[load] += ways[load - digit[hand]]

    load = loads - 1
    if ways[load] == 0.0:
        return False
    for place in range(out - 1, -1, -1):
        left, taker = uniform(rng) * ways[load], 0
        for hand in range(hands):
            if held[hand] > 0 and allowed[hand] & bit(order[place]) and ways[load - digit[hand]] > 0.0:
                taker = hand
                left -= ways[load - digit[hand]]
                if left < 0.0:
                    break
        dealt[taker] |= bit(order[place])
        held[taker] -= 1
        load -= digit[taker]
    return True
