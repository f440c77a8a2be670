"""Goofspiel as a picture: the hands, and between them a column of a prize and two bids for each turn."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.bits import has, members
from seatview.core.schema import NONE, in_order
from seatview.core.text import plural
from seatview.drawing.canvas import CENTRE, Piece
from seatview.drawing.frame import INNER, MARGIN, WIDTH, Frame
from seatview.drawing.hands import mark, slot
from seatview.drawing.palette import INK, MUTED, REVEALED, WHITE
from seatview.drawing.pieces import back, card_height, number_card
from seatview.drawing.shapes import DOWN, UP
from seatview.games.goofspiel.rules import DESCENDING, SEATS, SHOWN
from seatview.games.goofspiel.view import View

_SUITS, _PRIZE_SUIT = (0, 3), 2  # spades against clubs, for diamonds
_CARD, _PITCH = 52, 63
_TALL = card_height(_CARD)
_HANDS, _BIDS, _PRIZES = (478, 98), (384, 192), 288  # tops, by seat
_MIDDLE = WIDTH / 2 + 28  # of the columns, which leave room for the rows' names


def draw(view: View, revealed: Sequence[View]) -> Image:
    cards, prizes = view.rules.cards, in_order(view.prizes)
    status = f"Turn {len(prizes)} of {cards}" + ("" if view.rules.bids == SHOWN else ", bids hidden")
    frame = Frame(view, "Goofspiel", status, bool(revealed))
    frame.table(MARGIN, 182, INNER, 285)
    for name, y in (("bid", _BIDS[1]), ("prize", _PRIZES), ("bid", _BIDS[0])):
        frame.text(MARGIN + 14, y + _TALL / 2, name, 17, MUTED)
    for seat, label in enumerate((572, 78)):
        frame.seat(seat, _MIDDLE, label, plural(view.totals[seat], "point"), align=CENTRE)
        hand = _hand(view, revealed, seat)
        for place, card in enumerate(hand):
            frame.place(card, _left(place, len(hand)), _HANDS[seat])
    for turn in range(cards):
        if turn < len(prizes):
            _turn(frame, view, revealed, prizes[turn], _left(turn, cards))
        elif view.rules.prizes == DESCENDING:
            frame.place(number_card(cards - turn, _PRIZE_SUIT, _CARD), _left(turn, cards), _PRIZES)
        else:
            frame.place(back(_CARD, _TALL), _left(turn, cards), _PRIZES)
    return frame.image


def _left(place: int, count: int) -> float:
    return _MIDDLE + _PITCH * (place - (count - 1) / 2) - _CARD / 2


def _card(seat: int, value: int, public: bool) -> Piece:
    return number_card(value, _SUITS[seat], _CARD, WHITE if public else REVEALED)


def _hand(view: View, revealed: Sequence[View], seat: int) -> list[Piece]:
    """A pending bid has left the hand only if it is drawn on the table."""
    public = seat == 0 or view.rules.bids == SHOWN
    if seat == 0 or revealed:
        own = revealed[seat] if seat else view
        return [_card(seat, card + 1, public) for card in members(own.hand) if card + 1 != own.pending]
    if public:
        return [_card(seat, card + 1, public) for card in members(view.opponent_hand)]
    return [back(_CARD, _TALL) for _ in members(view.hand)]


def _turn(frame: Frame, view: View, revealed: Sequence[View], prize: int, x: float) -> None:
    if view.prize != NONE and prize == view.prize:
        mark(frame, x, _PRIZES, _CARD, _TALL)
    frame.place(number_card(prize + 1, _PRIZE_SUIT, _CARD), x, _PRIZES)
    finished = bool(view.bids[prize])
    public = view.opponent_bids[prize]
    secret = (revealed[1].bids[prize] or revealed[1].pending) if revealed else 0
    for seat, bid in enumerate((view.bids[prize] or view.pending, public or secret)):
        if bid:
            frame.place(_card(seat, bid, seat == 0 or bool(public)), x, _BIDS[seat])
        elif finished:
            frame.place(back(_CARD, _TALL), x, _BIDS[seat])
        else:
            slot(frame, x, _BIDS[seat], _CARD)
    for seat, (arrow, y) in enumerate(((DOWN, _BIDS[0] - 12), (UP, _PRIZES - 12))):
        if has(view.won[seat], prize):
            frame.shape(arrow, x + _CARD / 2, y, 16, frame.colour_of(seat))
    if finished and not any(has(view.won[seat], prize) for seat in range(SEATS)):
        frame.text(x + _CARD / 2, _BIDS[0] - 12, "tie", 15, INK, align=CENTRE)
