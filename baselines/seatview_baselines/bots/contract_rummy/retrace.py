"""Read the latest moves of contract rummy back from a world.

A view does not keep the order of the pile. So the trail starts at the discard of the top card, and there is
none once that card has been taken or bought.
"""

from seatview.core import NONE, Moves, Rng, bit, copy, has, kernel, local, offer, pick, seat_after
from seatview.core.cards import CARDS
from seatview.games.contract_rummy.actions import DISCARD, DRAW, PASS
from seatview.games.contract_rummy.rules import DRAWING, PLAYING, State, begin_turn, step
from seatview.games.contract_rummy.view import total


@kernel
def retrace(world: State, rng: Rng, past: State, moves: Moves) -> None:
    """Go back to before the last discard, which every seat that was asked since has declined."""
    thrower = seat_after(world.rules, world.on_turn, world.rules.seats - 1) if world.turns else NONE
    if world.top == NONE or world.dead or world.thrown_by != thrower:
        return
    if world.phase == PLAYING and not _undo_draw(rng, past):
        return
    now = local(State)
    begin_turn(past, world.on_turn)
    copy(now, past)
    if thrower != NONE:
        _undo_discard(past, thrower)
        offer(moves, DISCARD + world.top)
    while now.phase != PLAYING and (now.phase != world.phase or now.to_move != world.to_move):
        action = DRAW if now.phase == DRAWING else PASS
        offer(moves, action)
        step(now, action)


@kernel
def _undo_draw(rng: Rng, past: State) -> bool:
    """False if the seat has not drawn, or may have laid or added cards since."""
    seat, drawn = past.on_turn, 0
    for card in range(CARDS):
        if past.gained[seat, card] and past.hands[seat, card] > past.known[seat, card]:
            drawn |= bit(card)
    if not drawn or has(past.down, seat) or total(past.hands[seat]) < past.hand_counts[seat]:
        return False
    card = pick(rng, drawn)
    past.hands[seat, card] -= 1
    past.gained[seat, card] -= 1
    past.hand_counts[seat] -= 1
    past.stock[past.stock_count], past.stock_count = card, past.stock_count + 1
    return True


@kernel
def _undo_discard(past: State, seat: int) -> None:
    card = past.top
    past.hands[seat, card] += 1
    past.hand_counts[seat] += 1
    past.known[seat, card] += past.known[seat, card] > 0  # a discard is taken to be the known copy
    past.pile[card] -= 1
    past.top, past.thrown_by, past.turns = past.under, past.under_thrown_by, past.turns - 1
    past.phase, past.on_turn, past.to_move = PLAYING, seat, seat
