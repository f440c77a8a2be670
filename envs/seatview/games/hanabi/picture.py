"""Hanabi as a picture: a row for each hand, and beside them the fireworks, the discards and the tokens."""

from collections.abc import Sequence
from functools import lru_cache

from PIL.Image import Image

from seatview.core import NONE, has
from seatview.drawing.canvas import CENTRE, Canvas, Piece
from seatview.drawing.frame import FOOT, HEIGHT, MARGIN, TOP, WIDTH, Frame
from seatview.drawing.hands import mark
from seatview.drawing.palette import BACK, BLUE, EDGE, GREEN, INK, MUTED, RED, REVEALED, WHITE
from seatview.drawing.shapes import DISC, SUITS
from seatview.games.hanabi.actions import TOUCHED, names
from seatview.games.hanabi.cards import COLOR, COLOR_LABELS, LABELS
from seatview.games.hanabi.options import RANKS
from seatview.games.hanabi.text import is_told, move_text, mover_of, still_open, stock_text, turns_taken
from seatview.games.hanabi.view import View

_PAPERS = (RED, "#f0e442", GREEN, WHITE, BLUE)
_INKS = (WHITE, INK, WHITE, INK, WHITE)
_STEP = 102  # from one place of a hand to the next
_TABLE, _COLUMN = 552, 70  # the left of the table, and the width of a colour on it
_LAST_MOVES = 4


def draw(view: View, revealed: Sequence[View]) -> Image:
    rules, turns = view.rules, turns_taken(view)
    frame = Frame(
        view, "Hanabi", "Game over" if view.done else f"Turn {turns + 1}", bool(revealed), view.to_move
    )
    row = (HEIGHT - TOP - FOOT + 16) / rules.seats
    for index, seat in enumerate((*range(1, rules.seats), 0)):
        _hand(frame, view, revealed, seat, TOP + index * row, row)
    _table(frame, view)
    first = max(turns - _LAST_MOVES, 0)
    for turn in range(first, turns):
        y, colour = 506 + 24 * (turn - first), INK if turn == turns - 1 else MUTED
        frame.text(
            _TABLE, y, f"{turn + 1}. {move_text(view, turn)}", 16, colour, room=WIDTH - MARGIN - _TABLE
        )
    return frame.image


def _hand(frame: Frame, view: View, revealed: Sequence[View], seat: int, top: float, room: float) -> None:
    """Each card has what the hints leave open beneath it, or beside it where the rows are low."""
    is_tall = room > 160
    width, height = (84, 118 if room > 200 else 92) if is_tall else (44, 62)
    frame.seat(seat, MARGIN, top + 14, "oldest card first" * (seat == 0))
    # The viewer's own cards are the last hand in the next seat's view.
    own = revealed[1].hands[view.rules.seats - 2] if revealed else [NONE] * view.held[0]
    cards, touched = view.hands[seat - 1] if seat else own, _just_touched(view, seat)
    for place in range(view.held[seat]):
        x, y = MARGIN + 4 + place * _STEP, top + 37
        if has(touched, place):
            mark(frame, x, y, width, height)
        frame.place(_card(cards[place], width, height, seat == 0), x, y)
        told = is_told(view, seat, place)
        for line, values in enumerate(still_open(view, seat, place)):
            colour = INK if told else MUTED
            if is_tall:
                below = y + height + 16 + 20 * line
                frame.text(x + width / 2, below, values, 17, colour, align=CENTRE, bold=told, room=width)
            else:
                frame.text(x + width + 6, y + 21 + 20 * line, values, 14, colour, bold=told, room=46)


def _just_touched(view: View, seat: int) -> int:
    """The set of the seat's places that the last move pointed to."""
    last = turns_taken(view) - 1
    if last < 0 or view.results[last] <= TOUCHED:
        return 0
    steps = int(names(view.rules)[view.moves[last] - 1].split()[1])
    return (view.results[last] - TOUCHED) * ((mover_of(view, last) + steps) % view.rules.seats == seat)


def _table(frame: Frame, view: View) -> None:
    rules, left = view.rules, _TABLE + 18
    frame.table(_TABLE, TOP + 4, WIDTH - MARGIN - _TABLE, 412)
    frame.text(left, 92, f"Fireworks {sum(view.fireworks)} of {rules.colors * rules.ranks}", 17, MUTED)
    frame.text(left, 216, "Discards", 17, MUTED)
    for color in range(rules.colors):
        x = left + color * _COLUMN
        if view.fireworks[color]:
            frame.place(_card(RANKS * color + view.fireworks[color] - 1, 62, 86), x, 108)
        else:
            frame.outline(x, 108, 62, 86, EDGE, 6)
            frame.text(x + 31, 151, COLOR_LABELS[color], 24, EDGE, align=CENTRE, bold=True)
        gone = [
            card for card in range(RANKS * color, RANKS * (color + 1)) for _ in range(view.discards[card])
        ]
        for index, card in enumerate(gone):
            frame.place(_card(card, 30, 26), x + 32 * (index % 2), 232 + 29 * (index // 2))
    frame.text(left, 400, "Hints", 17, MUTED)
    for token in range(rules.hints):
        x = left + 70 + 19 * token
        if token < view.hints:
            frame.shape(DISC, x, 400, 15, BLUE)
        else:
            frame.outline(x - 7, 393, 15, 15, EDGE, 7)
    frame.text(left, 428, "Lives", 17, MUTED)
    for life in range(rules.lives):
        frame.shape(SUITS[1], left + 70 + 19 * life, 428, 16, RED if life < view.lives else EDGE)
    frame.text(left, 456, "Stock", 17, MUTED)
    frame.text(left + 62, 456, stock_text(view), 17)


@lru_cache(maxsize=256)
def _card(card: int, width: int, height: int, is_revealed: bool = False) -> Piece:
    """Its label names the colour, so the hue is never all that tells two cards apart."""
    if card == NONE:
        face = Canvas(width, height, BACK)
        face.text(width / 2, height / 2, "?", 0.45 * width, WHITE, align=CENTRE, bold=True)
        return face.cut_out(width / 10, EDGE)
    face, border = Canvas(width, height, REVEALED), width // 8 * is_revealed
    face.box(border, border, width - 2 * border, height - 2 * border, _PAPERS[COLOR[card]])
    size, room = max(0.42 * width, 15), width - 2 * border - 4
    face.text(
        width / 2, height / 2, LABELS[card], size, _INKS[COLOR[card]], align=CENTRE, bold=True, room=room
    )
    return face.cut_out(width / 10, EDGE)
