"""What every game's picture has: a title, the outcome, the score, and a label for each seat."""

import inspect

from seatview.core import base
from seatview.core.base import BaseView
from seatview.core.schema import NONE
from seatview.core.text import is_ally, outcome_lines, point_lines, seat_name
from seatview.drawing.canvas import LEFT, RIGHT, Canvas, text_width
from seatview.drawing.palette import BLUE, EDGE, MUTED, RED, REVEALED, RULE, TABLE, WHITE

WIDTH, HEIGHT = 960, 640
MARGIN = 24
INNER = WIDTH - 2 * MARGIN
TOP, FOOT = 66, 54  # the game has the space below the one and above the other

is_showdown = inspect.unwrap(base.is_showdown)  # the kernel's own Python


class Frame(Canvas):
    def __init__(
        self,
        view: BaseView,
        title: str,
        status: str,
        revealed: bool,
        to_move: int = NONE,
        height: int = HEIGHT,
    ) -> None:
        """The outcome takes the place of `status` once there is one."""
        super().__init__(WIDTH, height)
        self.rules, self.to_move = view.rules, to_move
        room = INNER - self.text(MARGIN, 30, title, 25, bold=True) - 30
        words = " ".join(outcome_lines(view)) or status
        self.text(WIDTH - MARGIN, 31, words, 20, align=RIGHT, bold=view.done, room=room)
        self.box(MARGIN, 54, INNER, 1, RULE)

        lines = point_lines(view)
        for row, line in enumerate(lines, -len(lines)):
            self.text(MARGIN, height + 21 * row + 3, line, 17, MUTED, room=INNER - 130)
        if revealed:
            width = self.text(WIDTH - MARGIN, height - 18, "revealed", 17, MUTED, align=RIGHT)
            self.box(WIDTH - MARGIN - width - 24, height - 26, 16, 16, REVEALED, 3)
            self.outline(WIDTH - MARGIN - width - 24, height - 26, 16, 16, EDGE, 3)

    def table(self, x: float, y: float, width: float, height: float) -> None:
        self.box(x, y, width, height, TABLE, 12)

    def colour_of(self, seat: int) -> str:
        return BLUE if is_ally(self.rules, seat) else RED

    def seat(
        self, seat: int, x: float, y: float, *notes: str, align: float = LEFT, room: float = INNER
    ) -> None:
        """A seat's name, on a filled plate if it is to move, and then the notes that are not empty."""
        name, note = seat_name(self.rules, seat).capitalize(), ", ".join(filter(None, notes))
        moving = seat == self.to_move
        name += " to move" * moving
        plate = text_width(name, 19, True) + 20 * moving
        x -= align * min(plate + (10 + text_width(note, 17) if note else 0), room)
        if moving:
            self.box(x, y - 13, plate, 27, self.colour_of(seat), 8)
        self.text(x + 10 * moving, y, name, 19, WHITE if moving else self.colour_of(seat), bold=True)
        self.text(x + plate + 10, y + 1, note, 17, MUTED, room=room - plate - 10)
