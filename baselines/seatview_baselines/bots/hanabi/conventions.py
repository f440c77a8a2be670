"""What the moves mean between seats that all play `heuristic`.

Each reading uses only what every seat knows, so a mover can tell just what its move will be taken to say.
"""

from typing import Annotated

import numpy as np

from seatview.core import NONE, Array, Record, array, count, has, kernel, length, lowest, seat_after
from seatview.games.hanabi.actions import DISCARD, MISPLAYED, PLAY, RANK_HINT, TOUCHED, card_in, meaning
from seatview.games.hanabi.board import Board, allowed, lay_out, record, take_out
from seatview.games.hanabi.cards import CARD_OF, COLOR, OF_CARD, less_one, whole_pack
from seatview.games.hanabi.options import PLACES, SEATS, Rules
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.counting import Tally, is_one_card, named_by, recount, surely

# The risk of a discard, for a copy that is critical, still needed, or playable; and for each place newer.
RISK_CRITICAL, RISK_NEEDED, RISK_PLAYABLE, RISK_NEWER = 1.0, 0.75, 0.28, 0.008


class Notes(Record):
    board: Board
    tally: Tally
    # By seat and place: the set of the copies that the card is taken to be.
    beliefs: Annotated[Array, array(np.int64, SEATS, PLACES)]


@kernel
def take_notes(view: View, notes: Notes) -> None:
    """Read the whole log into blank notes."""
    begin_notes(view, notes)
    for turn in range(length(view.moves)):
        note_move(notes, view.rules, view.moves[turn], view.results[turn])


@kernel
def begin_notes(view: View, notes: Notes) -> None:
    """Make blank notes those of the deal."""
    rules = view.rules
    lay_out(notes.board, rules, view.first)
    notes.tally.left = whole_pack(rules)
    for color in range(rules.colors):
        recount(notes.tally, rules, color, 0)
    settle(notes, rules)


@kernel
def note_move(notes: Notes, rules: Rules, action: int, result: int) -> None:
    """Read one more move, with its result."""
    board, tally, mover = notes.board, notes.tally, notes.board.mover
    kind, steps, which = meaning(rules, action)
    if steps != 1:
        read_silence(notes, rules, kind, notes.beliefs[seat_after(rules, mover, 1)])
    if kind in (DISCARD, PLAY):
        if kind == PLAY and result < MISPLAYED:
            _keep_plays_alive(notes, rules, card_in(result))
        note_card_gone(notes, rules, action, result)
    else:
        target = seat_after(rules, mover, steps)
        read_hint(tally, notes.beliefs[target], board.held[target], kind, which, result - TOUCHED)
        record(board, rules, action, result)
    settle(notes, rules)


@kernel
def note_card_gone(notes: Notes, rules: Rules, action: int, result: int) -> None:
    """The facts of a play or a discard."""
    board, card = notes.board, card_in(result)
    take_out(notes.beliefs[board.mover], meaning(rules, action)[2])
    record(board, rules, action, result)
    notes.tally.left = less_one(notes.tally.left, card)
    recount(notes.tally, rules, COLOR[card], board.fireworks[COLOR[card]])


@kernel
def read_hint(tally: Tally, hand: Array, held: int, kind: int, value: int, touched: int) -> None:
    """Narrow the beliefs about a hand by what a hint says, and by what it is taken to mean.

    A hint that makes a touched card a sure play means no more. Failing that, a rank that touches the chop
    says that it is critical. Any other hint says to play the newest touched card that may be playable.
    """
    named, at_risk = named_by(kind, value), chop(tally, hand, held)
    is_explained, focus = False, NONE
    for place in range(held):
        was_sure = surely(hand[place], tally.playable)
        hand[place] &= named if has(touched, place) else ~named
        if has(touched, place) and not was_sure and hand[place] & tally.playable:
            is_explained |= surely(hand[place], tally.playable)
            focus = place
    if is_explained:
        return
    if kind == RANK_HINT and at_risk != NONE and has(touched, at_risk) and hand[at_risk] & tally.critical:
        hand[at_risk] &= tally.critical
    elif focus != NONE:
        hand[focus] &= tally.playable


@kernel
def read_silence(notes: Notes, rules: Rules, kind: int, hand: Array) -> None:
    """Narrow the beliefs about the next seat's hand, if the mover could hint to it and makes another move.

    That says that its chop is not critical. A discard also says that its newest card is not playable.
    """
    board, tally = notes.board, notes.tally
    if board.stock == 0 or board.hints == 0:
        return
    held = board.held[seat_after(rules, board.mover, 1)]
    at_risk = chop(tally, hand, held)
    if at_risk != NONE:
        _narrow(hand, at_risk, ~tally.critical)
        if kind == DISCARD:
            _narrow(hand, held - 1, ~tally.playable)


@kernel
def chop(tally: Tally, hand: Array, held: int) -> int:
    """The place that a seat is expected to discard, or NONE if it has a sure play or a sure discard."""
    best, least = NONE, np.inf
    for place in range(held):
        belief = hand[place]
        if surely(belief, tally.playable) or surely(belief, tally.dead):
            return NONE
        total = RISK_CRITICAL * count(belief & tally.critical) + RISK_NEEDED * count(belief & ~tally.dead)
        total += RISK_PLAYABLE * count(belief & tally.playable)
        risk = total / max(count(belief), 1) + RISK_NEWER * place
        if risk < least:
            best, least = place, risk
    return best


@kernel
def _keep_plays_alive(notes: Notes, rules: Rules, played: int) -> None:
    """A card that was a sure play is taken not to be the one that has just been played."""
    for seat in range(rules.seats):
        for place in range(notes.board.held[seat]):
            if surely(notes.beliefs[seat, place], notes.tally.playable):
                _narrow(notes.beliefs[seat], place, ~OF_CARD[played])


@kernel
def settle(notes: Notes, rules: Rules) -> None:
    """Strike out the copies that are gone or known to lie elsewhere. With none left, trust only the hints."""
    left = free = notes.tally.left
    for seat in range(rules.seats):
        for place in range(notes.board.held[seat]):
            belief = notes.beliefs[seat, place] & left or allowed(notes.board, seat, place) & left
            notes.beliefs[seat, place] = belief
            if is_one_card(belief):
                free = less_one(free, CARD_OF[lowest(belief)])
    if free == left:
        return
    for seat in range(rules.seats):
        for place in range(notes.board.held[seat]):
            if not is_one_card(notes.beliefs[seat, place]):
                _narrow(notes.beliefs[seat], place, free)


@kernel
def _narrow(hand: Array, place: int, kind: int) -> None:
    """Take a card to be of this kind, if it can be."""
    if hand[place] & kind:
        hand[place] &= kind
