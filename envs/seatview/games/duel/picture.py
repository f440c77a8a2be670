"""A duel as a picture: the two teams, with the creatures on the field forward, and the latest turns."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.schema import NONE
from seatview.drawing.canvas import CENTRE, RIGHT, Canvas, Piece
from seatview.drawing.frame import FOOT, HEIGHT, MARGIN, TOP, WIDTH, Frame
from seatview.drawing.hands import mark
from seatview.drawing.palette import BACK, BLUE, EDGE, GREEN, INK, MUTED, RED, REVEALED, RULE, TABLE, WHITE
from seatview.drawing.shapes import Shape, curve, mirrored
from seatview.games.duel.rules import ELEMENT_LABELS, ELEMENTS, MOVE_LABELS, SEATS, STRIKE, TEAM
from seatview.games.duel.view import View

_FLAME = (
    curve(0.5, 0, 0.56, 0.26, 0.22, 0.3, 0.3, 0.56)
    + curve(0.3, 0.56, 0.24, 0.52, 0.2, 0.46, 0.19, 0.38, 0.0, 0.66, 0.14, 0.94, 0.42, 1)
    + curve(0.42, 1, 0.26, 0.84, 0.48, 0.74, 0.5, 0.6, 0.6, 0.72, 0.72, 0.86, 0.58, 1)
    + curve(0.58, 1, 0.9, 0.92, 0.96, 0.6, 0.8, 0.34, 0.79, 0.42, 0.76, 0.46, 0.71, 0.5)
    + curve(0.71, 0.5, 0.76, 0.3, 0.66, 0.1, 0.5, 0)
)
_DROP = mirrored(curve(0.5, 0, 0.4, 0.22, 0.16, 0.44, 0.16, 0.66, 0.16, 0.86, 0.32, 1, 0.5, 1))
_LEAF = (
    curve(0.94, 0.04, 0.3, 0.04, 0.04, 0.36, 0.18, 0.76, 0.3, 0.58, 0.46, 0.44, 0.66, 0.33)
    + curve(0.66, 0.33, 0.36, 0.54, 0.16, 0.76, 0.06, 0.98)
    + curve(0.13, 1, 0.17, 0.92, 0.2, 0.88, 0.25, 0.82, 0.7, 0.96, 0.94, 0.62, 0.94, 0.04)
)
_EMBLEMS = ((Shape([_FLAME]), RED), (Shape([_DROP]), BLUE), (Shape([_LEAF]), GREEN))  # by element

_WIDE, _TALL, _PITCH = 150, 178, 186
_MIDDLE = 322  # of the teams
_FORWARD = 24
_LOG, _LINE, _MOST_TURNS = 640, 29, 14


def draw(view: View, revealed: Sequence[View]) -> Image:
    frame = Frame(view, "Duel", f"Turn {view.turn + 1} of {view.rules.turns}", bool(revealed))
    frame.table(MARGIN, 98, 2 * (_MIDDLE - MARGIN), 456)
    for seat, (label, top, forward) in enumerate(((574, 362, -_FORWARD), (80, 112, _FORWARD))):
        own = view if seat == 0 else revealed[seat] if revealed else None
        chosen = f"has chosen {MOVE_LABELS[own.pending]}" if own and own.pending != NONE else ""
        frame.seat(seat, _MIDDLE, label, f"health {sum(view.health[seat])}", chosen, align=CENTRE)
        for slot in range(TEAM):
            active = slot == view.active[seat] and view.health[seat][slot] > 0
            x, y = _MIDDLE + _PITCH * (slot - 1) - _WIDE / 2, top + forward * active
            if active:
                mark(frame, x, y, _WIDE, _TALL)
            frame.place(
                _creature(view, seat, slot, own.hand[slot] if own else view.revealed[seat][slot]), x, y
            )
    _log(frame, view)
    return frame.image


def _creature(view: View, seat: int, slot: int, element: int) -> Piece:
    health, unseen = view.health[seat][slot], view.revealed[seat][slot] == NONE
    paper = BACK if element == NONE else TABLE if not health else REVEALED if seat and unseen else WHITE
    face, ink = Canvas(_WIDE, _TALL, paper), WHITE if element == NONE else INK
    face.text(14, 20, str(slot + 1), 20, ink, bold=True)
    if element == NONE:
        face.text(_WIDE / 2, 76, "?", 64, WHITE, align=CENTRE, bold=True)
    else:
        emblem, colour = _EMBLEMS[element]
        face.shape(emblem, _WIDE / 2, 68, 70, colour if health else EDGE)
        face.text(_WIDE / 2, 120, ELEMENT_LABELS[element], 20, align=CENTRE, bold=True)
        face.text(_WIDE - 12, 19, "unseen" * unseen, 15, MUTED, align=RIGHT)
    bar = _WIDE - 32
    face.box(16, 138, bar, 9, EDGE if element == NONE else RULE, 4)
    if health:
        face.box(16, 138, max(bar * health / view.rules.health, 4), 9, ink, 4)
    left = f"{health} of {view.rules.health}" if health else "fallen"
    face.text(_WIDE / 2, 162, left, 16, ink, align=CENTRE)
    return face.cut_out(_WIDE / 7, EDGE)


def _log(frame: Frame, view: View) -> None:
    width, bottom = WIDTH - MARGIN - _LOG, HEIGHT - FOOT
    frame.table(_LOG, TOP + 4, width, bottom - TOP - 4)
    columns = _LOG + 82, _LOG + 186
    frame.text(_LOG + 18, TOP + 30, "Turn", 17, MUTED)
    for seat, name in enumerate(("You", "Opponent")):
        frame.text(columns[seat], TOP + 30, name, 17, frame.colour_of(seat), bold=True)
    for row, turn in enumerate(range(view.turn)[-_MOST_TURNS:]):
        y = TOP + 62 + _LINE * row
        frame.text(_LOG + 50, y, str(turn + 1), 18, MUTED, align=RIGHT)
        for seat in range(SEATS):
            frame.text(columns[seat], y, MOVE_LABELS[view.moves[seat][turn] - STRIKE], 18)

    frame.box(_LOG + 18, bottom - 54, width - 36, 1, RULE)
    for place in range(ELEMENTS + 1):  # each element, and then the one that it beats
        emblem, colour = _EMBLEMS[-place % ELEMENTS]
        x = _LOG + 32 + (width - 64) * place / ELEMENTS
        frame.shape(emblem, x, bottom - 27, 26, colour)
        if place:
            frame.text(x - (width - 64) / ELEMENTS / 2, bottom - 27, "beats", 16, MUTED, align=CENTRE)
