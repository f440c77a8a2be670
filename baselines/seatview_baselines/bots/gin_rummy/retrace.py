"""Read a deal of gin rummy back from a world, one move at a time.

The pile gives each discard that is still there, and so each draw. The world does not say which card a draw
brought, or when a pickup was made, so both are drawn at random among those that fit.
"""

from seatview.core import NONE, Moves, Rng, bit, has, kernel, offer, pick, without
from seatview.core.base import WAIT
from seatview.core.cards import CARDS
from seatview.games.gin_rummy.actions import DISCARD, DRAW, PASS, TAKE
from seatview.games.gin_rummy.rules import (
    DISCARDING,
    DRAWING,
    FIRST_DRAW,
    FIRST_UPCARD,
    State,
    put_on_pile,
)


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """Go back to the first upcard, or to a take that no card can explain."""
    action = _undo(world, rng, past)
    while action != WAIT:
        offer(moves, action)
        action = _undo(world, rng, past)
    for first in range(moves.count // 2):
        last = moves.count - 1 - first
        moves.actions[first], moves.actions[last] = moves.actions[last], moves.actions[first]


@kernel
def _undo(world: State, rng: Rng, past: State) -> int:
    """Take back the last move, and return it; WAIT if that cannot be done."""
    if past.phase == DRAWING:
        return _undo_discard(world, rng, past)
    if past.phase == DISCARDING:
        return _undo_draw(rng, past) if past.just_taken == NONE else _undo_take(past)
    seat = 1 - past.to_move
    if (past.phase == FIRST_UPCARD and seat != past.first) or not has(past.declined[seat], past.upcard):
        return WAIT
    past.declined[seat] = without(past.declined[seat], past.upcard)
    past.phase, past.to_move = FIRST_UPCARD, seat
    return PASS


@kernel
def _at_height(past: State, height: int) -> int:
    """The card at this place in the pile, from 1, or NONE."""
    for card in range(CARDS if height > 0 else 0):
        if past.pile[card] == height:
            return card
    return NONE


@kernel
def _undo_discard(world: State, rng: Rng, past: State) -> int:
    seat, card, under = 1 - past.to_move, past.upcard, _at_height(past, past.pile_count - 1)
    if past.turns == 0:  # only in a world from a made-up observation
        return WAIT
    if under == NONE or (past.turns > 1 and not has(past.discarded_by[1 - seat], under)):
        # The turn began with a take: of a card that the seat still holds, or else of one that it threw later.
        taken = past.picked_up[seat] or past.hands[seat] & ~world.hands[seat]
        if not taken:
            return WAIT
        past.just_taken = pick(rng, taken)
        past.picked_up[seat] |= bit(past.just_taken)
    past.hands[seat] |= bit(card)
    past.discarded_by[seat] = without(past.discarded_by[seat], card)
    past.pile[card], past.pile_count, past.turns = 0, past.pile_count - 1, past.turns - 1
    past.phase, past.to_move, past.upcard = DISCARDING, seat, NONE
    return DISCARD + card


@kernel
def _undo_draw(rng: Rng, past: State) -> int:
    seat, upcard = past.to_move, _at_height(past, past.pile_count)
    hidden = past.hands[seat] & ~past.picked_up[seat]
    if upcard == NONE or not hidden:  # only in a world from a made-up observation
        return WAIT
    card = pick(rng, hidden)
    past.hands[seat] = without(past.hands[seat], card)
    past.stock[past.stock_count], past.stock_count = card, past.stock_count + 1
    past.phase, past.upcard = DRAWING if past.turns else FIRST_DRAW, upcard
    if past.turns:
        past.declined[seat] = without(past.declined[seat], upcard)
    return DRAW


@kernel
def _undo_take(past: State) -> int:
    seat, card = past.to_move, past.just_taken
    past.hands[seat] = without(past.hands[seat], card)
    past.picked_up[seat] = without(past.picked_up[seat], card)
    put_on_pile(past, card)
    if past.turns:
        past.discarded_by[1 - seat] |= bit(card)
    past.phase, past.just_taken = DRAWING if past.turns else FIRST_UPCARD, NONE
    return TAKE
