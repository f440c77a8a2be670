"""Liar's dice as a picture: each seat's dice, and beside them the bids."""

import inspect
from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.text import plural, seat_name
from seatview.drawing.canvas import CENTRE, RIGHT
from seatview.drawing.frame import FOOT, HEIGHT, MARGIN, TOP, WIDTH, Frame, is_showdown
from seatview.drawing.hands import mark
from seatview.drawing.palette import INK, MUTED, ORANGE, REVEALED, RULE, WHITE
from seatview.drawing.pieces import die
from seatview.drawing.shapes import CROSS
from seatview.games.liars_dice.bids import ONE, ladder, rungs_in
from seatview.games.liars_dice.rules import ones_count_as
from seatview.games.liars_dice.text import bidders, dice_text, was_true
from seatview.games.liars_dice.view import View

_ones_count_as = inspect.unwrap(ones_count_as)  # the kernel's own Python
_BODY = HEIGHT - TOP - FOOT
_CUPS = 600  # the width of the dice's part
_BIDS, _BID = 660, 42  # the left edge of the bids, and the height of one
_MOST_BIDS = 9


def draw(view: View, revealed: Sequence[View]) -> Image:
    seats, total = view.rules.seats, sum(view.dice_held)
    frame = Frame(view, "Liar's dice", f"{total} dice; {dice_text(view.rules)}", bool(revealed), view.to_move)
    height = _BODY / seats
    size = int(min(height - 44, _CUPS / view.rules.dice - 14, 104))
    for row, seat in enumerate([*range(1, seats), 0]):
        _cup(frame, view, revealed, seat, TOP + height * row + (height - size - 34) / 2, size)
        if row:
            frame.box(MARGIN, TOP + height * row, _CUPS, 1, RULE)
    _bids(frame, view)
    return frame.image


def _faces(cup: Sequence[int]) -> list[int]:
    return [face for face, times in enumerate(cup) for _ in range(times)]


def _counts(view: View, face: int) -> bool:
    """Whether a die counted towards the bid that was called."""
    return face == view.called_face or (face == ONE and _ones_count_as(view.rules, view.called_face))


def _cup(frame: Frame, view: View, revealed: Sequence[View], seat: int, top: float, size: int) -> None:
    shown, called = _faces(view.shown[seat]), is_showdown(view)
    frame.seat(
        seat,
        MARGIN,
        top + 12,
        "out" * (not view.dice_held[seat]),
        "called liar" * (called and seat == view.caller),
    )
    if called:
        dice = [die(face + 1, size) for face in shown]
    elif seat == 0 or revealed:
        cup = revealed[seat].hand if seat else view.hand
        dice = [die(face + 1, size, REVEALED if seat else WHITE) for face in _faces(list(cup))]
    else:
        dice = [die(None, size)] * view.dice_held[seat]
    for place, one in enumerate(dice):
        x = MARGIN + (size + 14) * place
        if called and _counts(view, shown[place]):
            mark(frame, x, top + 34, size, size)
        frame.place(one, x, top + 34)
    if shown and not called:
        left = MARGIN + _CUPS - 29 * view.rules.dice
        frame.text(left - 10, top + 13, "at the last call", 16, MUTED, align=RIGHT)
        for place, face in enumerate(shown):
            frame.place(die(face + 1, 25), left + 29 * place, top)


def _bid(frame: Frame, y: float, who: str, colour: str, quantity: int, face: int) -> None:
    right = WIDTH - MARGIN - 20
    frame.text(_BIDS + 20, y, who, 19, colour)
    frame.text(right - 58, y, str(quantity), 25, align=RIGHT, bold=True)
    frame.shape(CROSS, right - 46, y, 10, MUTED)
    frame.place(die(face + 1, 32), right - 32, y - 16)


def _bids(frame: Frame, view: View) -> None:
    rules, width = view.rules, WIDTH - MARGIN - _BIDS
    frame.table(_BIDS, TOP + 4, width, _BODY - 4)
    rungs = ladder(rules.ones, rules.dice * rules.seats, rules.faces)
    made = list(zip((rungs[rung] for rung in rungs_in(view.bids)), bidders(view), strict=False))
    latest = made[-_MOST_BIDS:]
    heading = plural(len(made), "bid") if latest == made else f"The last {len(latest)} of {len(made)} bids"
    frame.text(_BIDS + 20, TOP + 28, heading if made else "No bid yet", 17, MUTED)
    for row, (bid, seat) in enumerate(latest):
        y = TOP + 66 + _BID * row
        if row == len(latest) - 1:
            frame.outline(_BIDS + 9, y - _BID / 2, width - 18, _BID, ORANGE, 9, 2.5)
        _bid(frame, y, seat_name(rules, seat), frame.colour_of(seat), *bid)
    if view.deals:
        found = sum(_counts(view, face) for cup in view.shown for face in _faces(cup))
        verdict = f"{'True' if was_true(view) else 'A lie'}: the cups held {found}"
        y = TOP + _BODY - 58
        _bid(
            frame,
            y,
            "Called" if is_showdown(view) else "Last call",
            INK,
            view.called_quantity,
            view.called_face,
        )
        frame.text(_BIDS + width / 2, y + 35, verdict, 19, align=CENTRE, bold=True)
