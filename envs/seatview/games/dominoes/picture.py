"""Dominoes as a picture: the hands round the table, and the line winding across it."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.bits import members
from seatview.core.schema import NONE, in_order
from seatview.drawing.canvas import CENTRE, LEFT, RIGHT
from seatview.drawing.frame import MARGIN, WIDTH, Frame, is_showdown
from seatview.drawing.hands import mark
from seatview.drawing.palette import MUTED, REVEALED, WHITE
from seatview.drawing.pieces import back, tile
from seatview.games.dominoes.text import retell
from seatview.games.dominoes.tiles import HIGH, LOW
from seatview.games.dominoes.view import View

_ROW = 680  # the length of a row of the line
# The side of half a tile in the line: if 28 can be played they take three rows, and if only 14, two.
_HALF, _LARGE_HALF = 32, 42
_TABLE = (124, 182, 712, 276)
_HELD, _AT_THE_SIDE, _GAP = 40, 32, 5


def draw(view: View, revealed: Sequence[View]) -> Image:
    seats = view.rules.seats
    opening = "The top tile held opens" if view.forced_opening else "Any tile opens"
    status = opening if view.ends[0] == NONE else f"Open ends {view.ends[0]} and {view.ends[1]}"
    frame = Frame(view, "Dominoes", status, bool(revealed), view.to_move)
    frame.table(*_TABLE)
    _line(frame, view)
    for seat, y in ((seats // 2, 96), (0, 470)):
        hand = _hand(view, revealed, seat)
        frame.seat(seat, WIDTH / 2, y - 20 if seat else y + 101, _stuck(view, seat), align=CENTRE)
        for place, held in enumerate(hand):
            x = (WIDTH + _GAP) / 2 + (_HELD + _GAP) * (place - len(hand) / 2)
            _put(frame, held, x, y, _HELD, upright=True)
    if seats == 2:
        _stock(frame, view.stock_count)
        return frame.image
    for seat, align in ((1, RIGHT), (3, LEFT)):
        edge = MARGIN + align * (WIDTH - 2 * MARGIN)
        frame.seat(seat, edge, 138, align=align)
        frame.text(edge, 165, _stuck(view, seat), 17, MUTED, align=align, room=270)
        for place, held in enumerate(_hand(view, revealed, seat)):
            x, y = edge - 2 * _AT_THE_SIDE * align, 193 + (_AT_THE_SIDE + _GAP) * place
            _put(frame, held, x, y, _AT_THE_SIDE, upright=False)
    return frame.image


def _hand(view: View, revealed: Sequence[View], seat: int) -> list[tuple[int, str] | None]:
    """Each tile with its colour, or None if it is face down."""
    if seat == 0 or is_showdown(view):
        return [(held, WHITE) for held in members(view.shown[seat] if seat else view.hand)]
    if revealed:
        return [(held, REVEALED) for held in members(revealed[seat].hand)]
    return [None] * view.tiles_held[seat]


def _put(frame: Frame, held: tuple[int, str] | None, x: float, y: float, width: int, upright: bool) -> None:
    if held is None:
        frame.place(back(width, 2 * width) if upright else back(2 * width, width), x, y)
    else:
        frame.place(tile(int(LOW[held[0]]), int(HIGH[held[0]]), width, upright, held[1]), x, y)


def _stuck(view: View, seat: int) -> str:
    numbers = ", ".join(map(str, members(view.stuck_on[seat])))
    return numbers and f"once stuck on {numbers}"


def _stock(frame: Frame, count: int) -> None:
    x, width = WIDTH - MARGIN - 82, 18
    for place in range(count):
        row, column = divmod(place, 2)
        frame.place(back(2 * width + 2, width + 1), x + 43 * column, 236 + 24 * row)
    frame.text(x + 41, 216, f"stock {count}", 17, MUTED, align=CENTRE)


def _wind(line: Sequence[tuple[int, int]], row: int) -> list[tuple[float, float, tuple[int, int], bool]]:
    """Each tile's corner in halves, its halves as it is drawn, and whether it is upright.

    A double lies across the line, unless a bend is beside it.
    """
    laid: list[tuple[float, float, tuple[int, int], bool]] = []
    x, y, heading, bent = 0, 0, 1, False
    for halves in line:
        room = row - x if heading > 0 else x
        if room < 2:
            laid.append((x - (heading > 0), y + 1, halves, True))
            y, heading, bent = y + 3, -heading, True
            continue
        across = halves[0] == halves[1] and room > 2 and not bent
        end = x + heading * (1 if across else 2)
        laid.append((min(x, end), y - across / 2, halves if heading > 0 else halves[::-1], across))
        x, bent = end, False
    return laid


def _line(frame: Frame, view: View) -> None:
    half = _HALF if view.rules.draw or view.rules.seats > 2 else _LARGE_HALF
    if not (laid := _wind(retell(view)[0], _ROW // half)):
        return
    last = in_order(view.played)[-1]
    across = [edge for x, _, _, upright in laid for edge in (x, x + 2 - upright)]
    down = [edge for _, y, _, upright in laid for edge in (y, y + 1 + upright)]
    left = _TABLE[0] + (_TABLE[2] - half * (min(across) + max(across))) / 2
    top = _TABLE[1] + (_TABLE[3] - half * (min(down) + max(down))) / 2
    laid.sort(key=lambda one: sorted(one[2]) == [LOW[last], HIGH[last]])  # its ring lies over its neighbours
    for place, (x, y, halves, upright) in enumerate(laid, 1):
        if place == len(laid):
            mark(frame, left + half * x, top + half * y, half * (2 - upright), half * (1 + upright))
        frame.place(tile(*halves, half, upright), left + half * x, top + half * y)
