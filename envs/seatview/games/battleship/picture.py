"""Battleship as a picture: the opponent's waters and the viewer's own."""

import re
from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.schema import NONE, in_order
from seatview.drawing.canvas import CENTRE, RIGHT, text_width
from seatview.drawing.frame import WIDTH, Frame
from seatview.drawing.palette import BACK_PATTERN, EDGE, INK, MUTED, ORANGE, RED, REVEALED, RULE, TABLE, WHITE
from seatview.drawing.shapes import CROSS, DISC
from seatview.games.battleship.grid import COLUMNS
from seatview.games.battleship.rules import HIT, MISS, SUNK, lengths
from seatview.games.battleship.text import afloat_text, ships_in
from seatview.games.battleship.view import View

_GRID, _TOP = 410, 134
_LEFTS = (526, 54)  # by the seat whose waters they are
_HULL = "#c3cfda"
_KEY = (("ship", _HULL, 0), ("miss", None, MISS), ("hit", None, HIT), ("sunk", INK, SUNK))


def draw(view: View, revealed: Sequence[View]) -> Image:
    ships = lengths(view.rules)
    placing = min(view.placed) < len(ships)
    status = f"Shot {sum(map(max, view.shots)) + 1}"
    if placing and view.to_move != NONE:
        status = f"Placing a ship of length {ships[view.placed[view.to_move]]}"
    frame = Frame(view, "Battleship", status, bool(revealed), view.to_move)
    for seat, left in enumerate(_LEFTS):
        note = f"placed {view.placed[seat]} of {len(ships)}" if placing else f"afloat: {_afloat(view, seat)}"
        frame.seat(seat, left + _GRID / 2, 84, note, align=CENTRE, room=_GRID)
        _waters(frame, view, revealed, seat)
    _key(frame)
    return frame.image


def _afloat(view: View, seat: int) -> str:
    """With commas between lengths, as the font's space is too narrow to part them."""
    return re.sub(r"(?<=\d) (?=\d)", ", ", afloat_text(view, seat))


def _ships(view: View, revealed: Sequence[View], seat: int) -> list[tuple[list[int], str]]:
    """The cells and colour of each of a seat's ships that can be drawn."""
    if seat == 0 or revealed:
        fleet = ships_in(view.rules, revealed[seat].hand if seat else view.hand)
        afloat = REVEALED if seat else _HULL
        return [
            (ship, INK if all(view.answers[1 - seat][cell] for cell in ship) else afloat) for ship in fleet
        ]
    wrecks = range(1, max(view.wrecks) + 1)
    return [([cell for cell, number in enumerate(view.wrecks) if number == wreck], INK) for wreck in wrecks]


def _waters(frame: Frame, view: View, revealed: Sequence[View], seat: int) -> None:
    size = view.rules.size
    side = _GRID // size
    whole, left = side * size, _LEFTS[seat]

    def corner(cell: int) -> tuple[int, int]:
        return left + side * (cell % size), _TOP + side * (cell // size)

    frame.box(left, _TOP, whole, whole, TABLE)
    for line in range(size):
        frame.box(left + side * line, _TOP, 1, whole, RULE)
        frame.box(left, _TOP + side * line, whole, 1, RULE)
        frame.text(left + side * (line + 0.5), _TOP - 14, COLUMNS[line], 17, MUTED, align=CENTRE)
        frame.text(left - 8, _TOP + side * (line + 0.5), str(line + 1), 17, MUTED, align=RIGHT)
    frame.outline(left, _TOP, whole + 1, whole + 1, EDGE, 0)

    sunk = set()
    for cells, colour in _ships(view, revealed, seat):
        if cells:
            (x, y), (last_x, last_y) = corner(min(cells)), corner(max(cells))
            _hull(frame, x, y, last_x - x + side, last_y - y + side, colour)
            sunk |= set(cells) if colour == INK else set()
    shots = in_order(view.shots[1 - seat])
    for cell in shots:
        answer = SUNK if cell in sunk else view.answers[1 - seat][cell]
        if answer == SUNK and cell not in sunk:  # the rules tell of the sinking, but not where the ship lay
            _hull(frame, *corner(cell), side, side, INK)
        _peg(frame, *corner(cell), side, answer)
    if shots:
        frame.outline(*corner(shots[-1]), side + 1, side + 1, ORANGE, 4, 3)


def _hull(frame: Frame, x: float, y: float, width: int, height: int, colour: str) -> None:
    inset = round(0.11 * min(width, height))
    box = x + inset + 1, y + inset + 1, width - 2 * inset - 1, height - 2 * inset - 1
    frame.box(*box, colour, 0.42 * min(box[2:]))
    frame.outline(*box, INK if colour == INK else MUTED, 0.42 * min(box[2:]), 1.5)


def _peg(frame: Frame, x: float, y: float, side: int, answer: int) -> None:
    middle = x + (side + 1) / 2, y + (side + 1) / 2
    if answer == MISS:
        frame.shape(DISC, *middle, 0.25 * side, BACK_PATTERN)
    elif answer:
        frame.shape(CROSS, *middle, 0.44 * side, WHITE if answer == SUNK else RED)


def _key(frame: Frame) -> None:
    side, y, x = 28, 556, WIDTH / 2 - 240
    for name, hull, answer in (*_KEY, ("last shot", None, 0)):
        if hull:
            _hull(frame, x, y, side, side, hull)
        elif not answer:
            frame.outline(x + 3, y + 3, side - 5, side - 5, ORANGE, 4, 3)
        _peg(frame, x, y, side, answer)
        frame.text(x + side + 4, y + side / 2, name, 17, MUTED)
        x += side + text_width(name, 17) + 30
