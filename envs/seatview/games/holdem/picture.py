"""Hold'em as a picture: the seats round the board, and the betting beside them. Play passes to the left."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core import has, seat_name
from seatview.drawing.canvas import CENTRE
from seatview.drawing.frame import MARGIN, WIDTH, Frame
from seatview.drawing.hands import Card, put, slot
from seatview.drawing.palette import INK, MUTED, ORANGE, REVEALED, WHITE
from seatview.drawing.pieces import card_height
from seatview.drawing.shapes import DISC
from seatview.games.holdem.ledger import hand_name, ledger
from seatview.games.holdem.options import LIMIT
from seatview.games.holdem.rules import BOARD_CARDS, HOLE_CARDS
from seatview.games.holdem.text import as_held, deed, showdown
from seatview.games.holdem.view import ROUND_NAMES, View

_CARD, _PITCH = 64, 70
_TABLE_WIDTH, _TABLE_TOP, _TABLE_HEIGHT = 612, 232, 190
_MIDDLE, _COLUMN = MARGIN + _TABLE_WIDTH / 2, _TABLE_WIDTH / 3
# By the number of seats: each seat's column, and whether it is above the table.
_PLACES = {
    2: ((0, False), (0, True)),
    3: ((0, False), (-1, True), (1, True)),
    4: ((0, False), (-1, True), (0, True), (1, True)),
    5: ((0, False), (-1, False), (-1, True), (1, True), (1, False)),
    6: ((0, False), (-1, False), (-1, True), (0, True), (1, True), (1, False)),
}
# Below the table and above it: the heights of a seat's name, its note, the top of its cards, and its bet.
_ROWS = (546, 572, 434, 402), (80, 106, 130, 252)
_PANEL, _PANEL_TOP, _PANEL_HEIGHT = MARGIN + _TABLE_WIDTH + 16, 70, 516
_LINES, _LINE = 20, 25


def draw(view: View, revealed: Sequence[View]) -> Image:
    title = f"{'Limit' if view.rules.betting == LIMIT else 'No-limit'} hold'em"
    frame = Frame(view, title, ROUND_NAMES[view.round].capitalize(), bool(revealed), view.to_move)
    frame.table(MARGIN, _TABLE_TOP, _TABLE_WIDTH, _TABLE_HEIGHT)
    _board(frame, view)
    for seat in range(view.rules.seats):
        _seat(frame, view, revealed, seat)
    _betting(frame, view)
    return frame.image


def _board(frame: Frame, view: View) -> None:
    cards, line = [card for street in view.board for card in as_held(street)], _TABLE_TOP + _TABLE_HEIGHT / 2
    for place in range(BOARD_CARDS):
        x, y = _MIDDLE + (place - BOARD_CARDS // 2) * _PITCH - _CARD / 2, line - card_height(_CARD) / 2
        if place < len(cards):
            put(frame, Card(cards[place]), x, y, _CARD)
        else:
            slot(frame, x, y, _CARD)
    frame.text(MARGIN + 66, line - 14, "Pot", 17, MUTED, align=CENTRE)
    frame.text(MARGIN + 66, line + 12, f"{sum(view.stakes):,}", 25, align=CENTRE, bold=True, room=116)


def _seat(frame: Frame, view: View, revealed: Sequence[View], seat: int) -> None:
    column, is_above = _PLACES[view.rules.seats][seat]
    x, (name_y, note_y, cards_y, bet_y) = _MIDDLE + column * _COLUMN, _ROWS[is_above]
    shown, folded = showdown(view).get(seat, 0), has(view.folded, seat)
    chips = f"{view.stacks[seat]:,} left" if view.stacks[seat] else "all in"
    note = hand_name(shown | sum(view.board)) if shown else f"folded, {chips}" if folded else chips
    is_button = seat == (view.first - (view.rules.seats > 2)) % view.rules.seats
    frame.seat(seat, x, name_y, align=CENTRE, room=_COLUMN)
    frame.text(x, note_y, note + ", button" * is_button, 16, MUTED, align=CENTRE, room=_COLUMN - 8)

    known = shown if seat else view.hand
    cards = [Card(card) for card in as_held(known)]
    if revealed and not known:
        cards = [Card(card, REVEALED) for card in as_held(revealed[seat].hand)]
    for place in range(HOLE_CARDS):
        left = x + (place - 0.5) * _PITCH - _CARD / 2
        if cards or not folded:
            put(frame, cards[place] if cards else Card(), left, cards_y, _CARD)
        else:
            slot(frame, left, cards_y, _CARD)

    if (bet := view.bets[view.round][seat]) and not view.done:
        for size, colour in (22, frame.colour_of(seat)), (16, WHITE), (12, frame.colour_of(seat)):
            frame.shape(DISC, x - 16, bet_y, size, colour)
        frame.text(x + 2, bet_y, f"{bet:,}", 19, bold=True)


def _betting(frame: Frame, view: View) -> None:
    """The latest moves that fit, under the names of their rounds, with a dot by the last."""
    frame.table(_PANEL, _PANEL_TOP, WIDTH - MARGIN - _PANEL, _PANEL_HEIGHT)
    entries, lines = ledger(view), list[tuple[int | None, str]]()
    for number, name in enumerate(ROUND_NAMES[: view.round + 1]):
        lines.append((None, name.capitalize()))
        lines += [(entry.seat, deed(entry)) for entry in entries if entry.round == number]
    if len(lines) > _LINES:
        lines = [(None, "..."), *lines[1 - _LINES :]]
    x, latest = _PANEL + 26, 0
    for row, (seat, words) in enumerate(lines):
        y = _PANEL_TOP + 20 + row * _LINE
        if seat is None:
            frame.text(x, y, words, 16, MUTED)
            continue
        frame.text(x, y, seat_name(view.rules, seat).capitalize(), 16, frame.colour_of(seat), bold=True)
        frame.text(x + 92, y, words, 16, INK, room=WIDTH - MARGIN - x - 100)
        latest = y
    frame.shape(DISC, x - 13, latest, 10, ORANGE)
