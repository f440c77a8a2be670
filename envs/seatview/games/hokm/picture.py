"""Hokm as a picture: four hands round the trick. Play passes to the right."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.bits import count, has, members
from seatview.core.schema import NONE, in_order
from seatview.core.text import side_name
from seatview.drawing.canvas import CENTRE, RIGHT
from seatview.drawing.frame import INNER, MARGIN, WIDTH, Frame
from seatview.drawing.hands import Card, face_up, put, spread
from seatview.drawing.palette import EDGE, MUTED, REVEALED
from seatview.drawing.pieces import SUIT_COLOURS
from seatview.drawing.shapes import DISC, SUITS
from seatview.games.hokm.actions import SUIT_NAMES
from seatview.games.hokm.rules import HAND, SEATS, TEAMS, TRICKS_TO_WIN
from seatview.games.hokm.text import as_held
from seatview.games.hokm.view import View

_SIDE = 282  # the room for the hand on each side
# By seat: the left, top and room of its hand with the width of a card, the height of its label, and the
# corner of its card in the trick.
_HANDS = ((MARGIN, 444, INNER, 76), (654, 278, _SIDE, 54), (310, 98, 340, 54), (MARGIN, 278, _SIDE, 54))
_LABELS = (572, 256, 78, 256)
_TRICK = ((444, 317), (530, 258), (444, 199), (358, 258))


def draw(view: View, revealed: Sequence[View]) -> Image:
    status = "The Hakem names trump" if view.trump == NONE else f"Trick {sum(view.tricks) + 1}"
    frame = Frame(view, "Hokm", status, bool(revealed), view.to_move)
    for seat, ((x, y, room, width), label) in enumerate(zip(_HANDS, _LABELS, strict=True)):
        spread(frame, [_hand(view, revealed, seat)], x, y, room, width)
        voids = " or ".join(SUIT_NAMES[suit] for suit in members(view.voids[seat]))
        void, hakem = voids and f"no {voids}", "(Hakem)" * (seat == view.hakem)
        if seat % TEAMS:
            frame.seat(seat, x + room / 2, label, hakem, align=CENTRE)
            frame.text(x + room / 2, y + 94, void, 17, MUTED, align=CENTRE, room=room)
        else:
            frame.seat(seat, WIDTH / 2, label, f"{hakem} {void}".strip(), align=CENTRE, room=460)
    _trick(frame, view)
    if view.trump != NONE:
        frame.text(MARGIN, 108, "Trump", 17, MUTED)
        frame.shape(SUITS[view.trump], MARGIN + 16, 142, 32, SUIT_COLOURS[view.trump])
        frame.text(MARGIN + 42, 142, SUIT_NAMES[view.trump], 20)
        _tally(frame, view)
    return frame.image


def _hand(view: View, revealed: Sequence[View], seat: int) -> list[Card]:
    """Until trump is named, no seat has seen all of its own cards."""
    if seat == 0:
        seen = face_up(as_held(view.hand))
    else:
        seen = [Card(card, REVEALED) for card in as_held(revealed[seat].hand)] if revealed else []
    return [Card()] * (HAND - count(view.played_by[seat]) - len(seen)) + seen


def _trick(frame: Frame, view: View) -> None:
    """A finished trick stays until the next lead, or its fourth card would never be seen."""
    frame.table(324, 186, 312, 245)
    played = in_order(view.played)
    trick = played[-(count(view.trick) or SEATS) :]
    for card in trick:
        seat = next(seat for seat in range(SEATS) if has(view.played_by[seat], card))
        put(frame, Card(card, marked=card == trick[-1]), *_TRICK[seat], 72)
    if trick:
        frame.text(
            338, 414, f"{SUIT_NAMES[view.led]} led" if view.trick else "last trick", 16, MUTED, room=100
        )


def _tally(frame: Frame, view: View) -> None:
    right = WIDTH - MARGIN
    frame.text(right, 108, "Tricks", 17, MUTED, align=RIGHT)
    for side in range(TEAMS):
        y, colour = 135 + 26 * side, frame.colour_of(side)
        frame.text(right - 18 * TRICKS_TO_WIN - 4, y, side_name(view.rules, side), 17, colour, align=RIGHT)
        for trick in range(TRICKS_TO_WIN):
            x = right - 18 * (TRICKS_TO_WIN - 1 - trick) - 7
            if trick < view.tricks[side]:
                frame.shape(DISC, x, y, 14, colour)
            else:
                frame.outline(x - 7, y - 7, 14, 14, EDGE, 7)
