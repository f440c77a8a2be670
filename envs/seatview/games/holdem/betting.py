"""The betting, which is all public and knows no card. It follows PokerKit."""

from typing import Annotated

import numpy as np

from seatview.core import (
    MAX_SEATS,
    NONE,
    Array,
    Medium,
    Record,
    Small,
    array,
    bit,
    count,
    first_few,
    has,
    kernel,
    lowest,
    members,
    seat_after,
    without,
)
from seatview.games.holdem.options import (
    BIG_BLIND,
    CALL,
    FOLD,
    LIMIT,
    LIMIT_BETS,
    MOST_LIMIT_RAISES,
    MOST_MOVES,
    MOST_SIZES,
    PREFLOP,
    RAISE,
    RIVER,
    ROUNDS,
    SMALL_BLIND,
    Rules,
)


class Betting(Record):
    stacks: Annotated[Array, array(np.int32, MAX_SEATS)]  # the chips not yet put in
    stakes: Annotated[Array, array(np.int32, MAX_SEATS)]  # those put in, over all rounds
    bets: Annotated[Array, array(np.int32, ROUNDS, MAX_SEATS)]
    pot: Medium
    top: Medium  # the highest bet of this round
    full_raise: Medium  # its largest raise
    short_raises: Medium  # the sum of the latest all-in raises, while that is less than a full one
    live: Small  # the set of seats that have not folded
    active: Small  # those of them that have chips
    pending: Small  # those that have yet to move in this round
    acted: Small  # those that have moved since the last full raise
    first: Small  # who posts the small blind
    to_move: Small  # NONE once the betting is over
    round: Small
    turns: Small
    raises: Annotated[Array, array(np.int16, ROUNDS)]
    raisers: Annotated[Array, array(np.int16, ROUNDS)]  # the last of each round, or NONE
    moves: Annotated[Array, array(np.int16, MOST_MOVES)]


@kernel
def post_blinds(betting: Betting, rules: Rules, first: int) -> None:
    """Begin, in a blank record."""
    betting.first = first
    betting.live = betting.active = first_few(rules.seats)
    for place in range(rules.seats):
        betting.stacks[seat_after(rules, first, place)] = rules.stack[place] or rules.stack[0]
    for each in range(ROUNDS):
        betting.raisers[each] = NONE
    for blind in (SMALL_BLIND, BIG_BLIND):
        seat = seat_after(rules, first, blind)
        _put_in(betting, seat, min(rules.blinds[blind], betting.stacks[seat]))
    for seat in members(betting.active):
        if _can_be_outbid(betting, seat, betting.bets[PREFLOP, seat]):
            betting.pending |= bit(seat)
    betting.to_move = next_among(betting.pending, seat_after(rules, first, BIG_BLIND))


@kernel
def _put_in(betting: Betting, seat: int, chips: int) -> None:
    betting.stacks[seat] -= chips
    betting.stakes[seat] += chips
    betting.bets[betting.round, seat] += chips
    betting.pot += chips
    betting.top = max(betting.top, betting.bets[betting.round, seat])
    if not betting.stacks[seat]:
        betting.active = without(betting.active, seat)


@kernel
def next_among(seats: int, after: int) -> int:
    """The first of a set of seats that comes after this one, going round the table."""
    return lowest(seats & ~first_few(after + 1) or seats)


@kernel
def _can_be_outbid(betting: Betting, seat: int, bet: int) -> bool:
    """Whether another seat has the chips to go beyond this bet."""
    most = 0
    for other in members(without(betting.live, seat)):
        most = max(most, betting.bets[betting.round, other] + betting.stacks[other])
    return most > bet


@kernel
def button(rules: Rules, first: int) -> int:
    """The seat that is last after the flop."""
    return first if rules.seats == 2 else seat_after(rules, first, rules.seats - 1)


@kernel
def goes_to_showdown(betting: Betting) -> bool:
    """Whether the betting is over with more than one seat in the pot."""
    return betting.to_move == NONE and count(betting.live) > 1


@kernel
def to_call(betting: Betting) -> int:
    """What a call costs the seat to move."""
    seat = betting.to_move
    return min(betting.top - betting.bets[betting.round, seat], betting.stacks[seat])


@kernel
def least_raise(betting: Betting, rules: Rules) -> int:
    """By how much the seat to move must raise, unless it goes all in; 0 if it may not raise."""
    seat, call = betting.to_move, to_call(betting)
    if call == betting.stacks[seat] or not _can_be_outbid(betting, seat, betting.top):
        return 0
    if call < betting.full_raise or (betting.short_raises and has(betting.acted, seat)):
        return 0  # a short all-in does not reopen the betting
    if rules.betting != LIMIT:
        return max(betting.full_raise, rules.blinds[BIG_BLIND])
    is_capped = betting.raises[betting.round] == MOST_LIMIT_RAISES
    return 0 if is_capped else LIMIT_BETS[betting.round] * rules.blinds[BIG_BLIND]


@kernel
def last_action(rules: Rules) -> int:
    """`raise` with a limit, and otherwise `all in`."""
    action = RAISE
    if rules.betting != LIMIT:
        for size in range(MOST_SIZES):
            action += rules.raises[size] > 0
    return action


@kernel
def price(rules: Rules, action: int, pot: int, call: int, least: int, stack: int) -> int:
    """The chips that an action puts in, or NONE if it is not legal. `least` is the `least_raise`."""
    if action == FOLD:
        return 0 if call else NONE
    if action == CALL:
        return call
    if not least:
        return NONE
    if rules.betting == LIMIT:
        return min(call + least, stack)
    if action == last_action(rules):
        return stack
    by = (pot + call) * rules.raises[action - RAISE] // 100
    return call + by if least <= by < stack - call else NONE


@kernel
def act(betting: Betting, rules: Rules, action: int) -> bool:
    """Make a move for the seat to move; False, and no change, if it is not legal."""
    seat, top = betting.to_move, betting.top
    least = least_raise(betting, rules) if action >= RAISE else 0
    chips = price(rules, action, betting.pot, to_call(betting), least, betting.stacks[seat])
    if chips == NONE:
        return False
    betting.moves[betting.turns] = action
    betting.turns += 1
    _put_in(betting, seat, chips)
    if action == FOLD:
        betting.live, betting.active = without(betting.live, seat), without(betting.active, seat)
    elif action >= RAISE:
        _note_raise(betting, seat, betting.top - top)
    betting.acted |= bit(seat)
    betting.pending = without(betting.pending, seat)

    if betting.pending and count(betting.live) > 1:
        betting.to_move = next_among(betting.pending, seat)
    elif betting.round < RIVER and count(betting.active) > 1:
        _next_round(betting, rules)
    else:
        betting.to_move = NONE
    return True


@kernel
def _note_raise(betting: Betting, seat: int, by: int) -> None:
    betting.raises[betting.round] += 1
    betting.raisers[betting.round] = seat
    betting.pending = betting.active
    if by >= betting.full_raise:
        betting.full_raise, betting.acted = by, 0
    betting.short_raises += by
    if betting.short_raises >= betting.full_raise:
        betting.short_raises = 0


@kernel
def _next_round(betting: Betting, rules: Rules) -> None:
    betting.round += 1
    betting.top = betting.full_raise = betting.short_raises = betting.acted = 0
    betting.pending = betting.active
    betting.to_move = next_among(betting.pending, button(rules, betting.first))


@kernel
def replay(betting: Betting, rules: Rules, first: int, moves: Array) -> bool:
    """Make a series of moves in a blank record; False if one of them is not legal."""
    post_blinds(betting, rules, first)
    for turn in range(len(moves)):
        if not moves[turn]:
            break
        if betting.to_move == NONE or not act(betting, rules, moves[turn]):
            return False
    return True
