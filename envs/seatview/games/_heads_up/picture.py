"""The picture of a poker game in which two seats get one card each: the table, and the betting beside it."""

from collections.abc import Callable, Sequence
from typing import Any

from PIL.Image import Image

from seatview.core.bits import lowest
from seatview.core.cards import LABELS
from seatview.core.schema import NONE
from seatview.core.text import plural, seat_name
from seatview.drawing.canvas import CENTRE
from seatview.drawing.frame import MARGIN, WIDTH, Frame
from seatview.drawing.hands import Card, put, slot
from seatview.drawing.palette import INK, MUTED, ORANGE, REVEALED, WHITE
from seatview.drawing.pieces import card_height
from seatview.drawing.shapes import DISC
from seatview.games._heads_up.text import Round, Wording, mover

_CARD, _CHIP = 96, 30
_TABLE_WIDTH, _TABLE_TOP, _TABLE_HEIGHT = 600, 244, 166
_MIDDLE, _CENTRE_LINE = MARGIN + _TABLE_WIDTH / 2, _TABLE_TOP + _TABLE_HEIGHT / 2
_LEFT = _MIDDLE - _CARD / 2  # of every card
_HANDS, _NAMES, _STAKES = (420, 100), (574, 80), (_CENTRE_LINE + 44, _CENTRE_LINE - 44)  # by seat
_CHIPS_IN_A_ROW = 7
_PANEL, _PANEL_TOP, _PANEL_HEIGHT = MARGIN + _TABLE_WIDTH + 16, 70, 516
_BETTING, _LINE = _PANEL + 32, 36


def painter(title: str, wording: Wording) -> Callable[[Any, Sequence[Any]], Image]:
    """A game's `picture`. A card that has no suit is drawn as a spade."""
    faces = [LABELS.index(label.ljust(2, "S")) for label in wording.labels]

    def face(cards: int, paper: str = WHITE) -> Card:
        return Card(faces[lowest(cards)], paper) if cards else Card()

    def draw(view: Any, revealed: Sequence[Any]) -> Image:
        rounds = wording.rounds(view)
        to_move = NONE if view.done else mover(view, len(rounds[-1].moves))
        status = f"Round {len(rounds)} of {wording.most_rounds}" if wording.most_rounds > 1 else ""
        frame = Frame(view, title, status, bool(revealed), to_move)
        frame.table(MARGIN, _TABLE_TOP, _TABLE_WIDTH, _TABLE_HEIGHT)
        theirs = face(revealed[1].hand, REVEALED) if revealed and not view.shown else face(view.shown)
        for seat, card in enumerate((face(view.hand), theirs)):
            frame.seat(seat, _MIDDLE, _NAMES[seat], f"{plural(view.stakes[seat], 'chip')} in", align=CENTRE)
            put(frame, card, _LEFT, _HANDS[seat], _CARD)
            _chips(frame, seat, view.stakes[seat])
        board_top = _CENTRE_LINE - card_height(_CARD) / 2
        if rounds[-1].board:
            put(frame, face(rounds[-1].board), _LEFT, board_top, _CARD)
        elif wording.most_rounds > 1:
            slot(frame, _LEFT, board_top, _CARD)
        frame.text(_MIDDLE + 170, _CENTRE_LINE, f"Pot {sum(view.stakes[:2])}", 25, align=CENTRE, bold=True)
        _betting(frame, view, rounds, numbered=wording.most_rounds > 1)
        return frame.image

    return draw


def _chips(frame: Frame, seat: int, chips: int) -> None:
    """Rows that grow from the seat's edge of the table towards the middle."""
    for chip in range(chips):
        row, column = divmod(chip, _CHIPS_IN_A_ROW)
        x = MARGIN + 30 + column * (_CHIP + 1)
        y = _STAKES[seat] + (12 - row * (_CHIP + 2)) * (-1 if seat else 1)
        for share, colour in (1, frame.colour_of(seat)), (0.7, WHITE), (0.56, frame.colour_of(seat)):
            frame.shape(DISC, x, y, 2 * round(share * _CHIP / 2), colour)


def _betting(frame: Frame, view: Any, rounds: Sequence[Round], numbered: bool) -> None:
    """Every move, with a dot by the latest."""
    frame.table(_PANEL, _PANEL_TOP, WIDTH - MARGIN - _PANEL, _PANEL_HEIGHT)
    y, latest = _PANEL_TOP + 26, None
    for number, betting in enumerate(rounds, 1):
        frame.text(_BETTING, y, f"Round {number}" if numbered else "Betting", 17, MUTED)
        for turn, move in enumerate(betting.moves):
            latest = y = y + _LINE
            seat = mover(view, turn)
            name = seat_name(view.rules, seat).capitalize()
            frame.text(_BETTING, y, name, 19, frame.colour_of(seat), bold=True)
            frame.text(_BETTING + 112, y, move, 19, INK, room=WIDTH - MARGIN - _BETTING - 124)
        y += _LINE + 20
    if latest is not None:
        frame.shape(DISC, _BETTING - 16, latest, 10, ORANGE)
