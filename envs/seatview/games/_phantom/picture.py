"""A phantom game as a picture: the board as far as the seat knows it, and its tries in order."""

import math
from collections.abc import Sequence

from PIL.Image import Image

from seatview.core import NONE, has
from seatview.drawing.canvas import CENTRE, RIGHT
from seatview.drawing.frame import FOOT, HEIGHT, MARGIN, TOP, WIDTH, Frame
from seatview.drawing.palette import EDGE, MUTED, ORANGE, REVEALED, WHITE
from seatview.drawing.shapes import CROSS, DISC, Shape
from seatview.games._phantom.boards import CELLS, COLUMNS, HEX, LABELS, SIDE_LENGTH
from seatview.games._phantom.text import MARKS, goal, tried_cells
from seatview.games._phantom.view import View

_CORNERS = [math.pi * (corner + 0.5) / 3 for corner in range(6)]
_HEXAGON = Shape([[(0.5 + 0.5 * math.cos(angle), 0.5 + 0.5 * math.sin(angle)) for angle in _CORNERS]])
_SQUARE = Shape([[(0, 0), (1, 0), (1, 1), (0, 1)]])

_X, _Y, _PITCH = 322, 336, 116  # of the middle cell, and from one cell to the next
_HEX_SIZE = _PITCH / math.cos(math.pi / 6)  # from corner to corner
_LOG, _LINE = 640, 34


def draw(view: View, revealed: Sequence[View]) -> Image:
    is_hex = view.rules.board == HEX
    title = ("Dark hex" if is_hex else "Phantom tic-tac-toe") + ", abrupt" * view.rules.abrupt
    to_move = NONE if view.done else int(not view.on_turn)
    frame = Frame(view, title, f"Your goal: {goal(view.rules, view.first)}", bool(revealed), to_move)
    frame.table(MARGIN, 98, 2 * (_X - MARGIN), 456)
    for seat, height in enumerate((574, 80)):
        frame.seat(seat, _X, height, f"plays {MARKS[seat ^ view.first].upper()}", align=CENTRE)
    if is_hex:
        _borders(frame, view)
    for place in range(SIDE_LENGTH):
        x, y = _centre(is_hex, -0.95 if is_hex else -0.7, place)
        frame.text(x, y, COLUMNS[place], 20, MUTED, align=CENTRE)
        x, y = _centre(is_hex, place, -0.85 if is_hex else -0.7)
        frame.text(x, y, str(place + 1), 20, MUTED, align=CENTRE)
    for cell in range(CELLS):
        _cell(frame, view, cell, revealed[1].placed if revealed else view.found)
    _log(frame, revealed or [view])
    return frame.image


def _centre(is_hex: bool, row: float, column: float) -> tuple[float, float]:
    if is_hex:
        return _X + _PITCH * (column - 1 + (row - 1) / 2), _Y + 0.75 * _HEX_SIZE * (row - 1)
    return _X + _PITCH * (column - 1), _Y + _PITCH * (row - 1)


def _borders(frame: Frame, view: View) -> None:
    """Hexagons behind those at the edges, pushed outward, in the colour of the seat that joins them."""
    for edge, outward in (0, -0.11), (SIDE_LENGTH - 1, 0.11):
        for place in range(SIDE_LENGTH):
            along = place - outward / 2
            for role, (row, column) in enumerate(((edge + outward, along), (along, edge + outward))):
                colour = frame.colour_of(role ^ view.first)
                frame.shape(_HEXAGON, *_centre(True, row, column), _HEX_SIZE, colour)


def _cell(frame: Frame, view: View, cell: int, opponents: int) -> None:
    is_hex = view.rules.board == HEX
    shape, size = (_HEXAGON, _HEX_SIZE) if is_hex else (_SQUARE, _PITCH)
    x, y = _centre(is_hex, *divmod(cell, SIDE_LENGTH))
    paper = REVEALED if has(opponents & ~view.found, cell) else WHITE
    frame.shape(shape, x, y, size + 2, EDGE)
    frame.shape(shape, x, y, size - 3, paper)
    if tried_cells(list(view.tries))[-1:] == [cell]:
        frame.shape(shape, x, y, size - 3, ORANGE)
        frame.shape(shape, x, y, size - 15, paper)
    if has(view.placed | opponents, cell):
        seat = int(has(opponents, cell))
        if seat == view.first:
            frame.shape(CROSS, x, y, 60, frame.colour_of(seat))
        else:
            frame.shape(DISC, x, y, 68, frame.colour_of(seat))
            frame.shape(DISC, x, y, 42, paper)


def _log(frame: Frame, views: Sequence[View]) -> None:
    frame.table(_LOG, TOP + 4, WIDTH - MARGIN - _LOG, HEIGHT - FOOT - TOP - 4)
    frame.text(_LOG + 18, TOP + 30, "Try", 17, MUTED)
    logs = [tried_cells(list(view.tries)) for view in views]
    for row in range(max(map(len, logs))):
        frame.text(_LOG + 42, TOP + 66 + _LINE * row, str(row + 1), 18, MUTED, align=RIGHT)
    for seat, (view, cells) in enumerate(zip(views, logs, strict=True)):
        x = _LOG + 70 + 110 * seat
        frame.text(x, TOP + 30, "Opponent" if seat else "You", 17, frame.colour_of(seat), bold=True)
        for row, cell in enumerate(cells):
            y = TOP + 66 + _LINE * row
            frame.text(x, y, LABELS[cell], 18, bold=has(view.placed, cell))
            frame.text(x + 34, y, "taken" * has(view.found, cell), 17, MUTED)
