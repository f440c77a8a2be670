"""Gin rummy as a picture: the two hands, and between them the stock and the whole pile."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.bits import count, has, members
from seatview.core.cards import CARDS
from seatview.core.schema import NONE, in_order
from seatview.core.text import seat_name
from seatview.drawing.canvas import CENTRE, RIGHT
from seatview.drawing.frame import HEIGHT, INNER, MARGIN, WIDTH, Frame, is_showdown
from seatview.drawing.hands import Card, face_up, partly_seen, slot, spread, stack
from seatview.drawing.palette import MUTED
from seatview.drawing.pieces import card_height
from seatview.drawing.shapes import DOWN
from seatview.games.gin_rummy.melds import VALUE
from seatview.games.gin_rummy.text import CHOICES, as_shown
from seatview.games.gin_rummy.view import View

_CARD = 74
_LAST_KNOCK = 110  # the height that a match adds, for the showdown of the deal before


def draw(view: View, revealed: Sequence[View]) -> Image:
    limit = f"Knock with {view.knock_limit} or less" if view.knock_limit else "Gin only"
    frame = Frame(
        view, "Gin rummy", limit, bool(revealed), view.to_move, HEIGHT + _LAST_KNOCK * view.rules.match
    )
    knocked = is_showdown(view) and view.knocker != NONE
    for seat, label, y in ((1, 78, 100), (0, 570, 420 if knocked else 442)):
        task = CHOICES[view.phase] if seat == view.to_move else "knocked" * (knocked and seat == view.knocker)
        frame.seat(seat, WIDTH / 2, label, task, align=CENTRE)
        if knocked:
            _melds(frame, view, seat, MARGIN, y, INNER, _CARD)
        else:
            spread(frame, [_hand(view, revealed, seat)], MARGIN, y, INNER, _CARD)
    _table(frame, view, 238)
    if view.knocker != NONE and not knocked:
        room = INNER / 2 - 20
        for seat, x in enumerate((MARGIN, WIDTH - MARGIN - room)):
            name = seat_name(view.rules, seat) + " knocked" * (seat == view.knocker)
            frame.text(x + room / 2, 606, f"Last deal: {name}", 16, MUTED, align=CENTRE)
            _melds(frame, view, seat, x, 620, room, 40)
    return frame.image


def _hand(view: View, revealed: Sequence[View], seat: int) -> list[Card]:
    if seat == 0:
        hand = face_up(members(view.hand))
    else:
        held = CARDS - view.stock_count - len(in_order(view.pile)) - count(view.hand)
        whole = list(members(revealed[seat].hand)) if revealed else []
        hand = partly_seen(held, list(members(view.picked_up[seat])), whole)
    return [card._replace(marked=card.number == view.just_taken) for card in hand]


def _melds(frame: Frame, view: View, seat: int, x: float, y: float, room: float, width: int) -> None:
    melds, loose = as_shown(view, seat)
    groups = [*melds, view.shown[seat] & view.laid_off, loose]
    names = [*[""] * len(melds), "laid off", f"deadwood {sum(VALUE[card] for card in members(loose))}"]
    laid = spread(frame, [face_up(members(group)) for group in groups], x, y, room, width)
    for name, lefts in zip(names, laid.lefts, strict=True):
        if lefts:
            span = lefts[-1] + laid.width - lefts[0]
            below = y + card_height(laid.width) + width / 5
            frame.text(
                lefts[0] + span / 2,
                below,
                name,
                17 if width == _CARD else 14,
                MUTED,
                align=CENTRE,
                room=span + 34,
            )


def _table(frame: Frame, view: View, top: int) -> None:
    y, left, right = top + 28, 168, WIDTH - MARGIN - 20
    frame.table(MARGIN, top, INNER, 170)
    stack(frame, Card(), view.stock_count, MARGIN + 30, y, _CARD, "stock")
    pile = [Card(card, marked=card == view.upcard) for card in in_order(view.pile)]
    laid = spread(frame, [pile], left, y, min(right - left, _CARD + 26 * len(pile)), _CARD, align=0)
    if not pile:
        slot(frame, left, y, _CARD)
    for card, x in zip(in_order(view.pile), laid.lefts[0], strict=True):
        if has(view.discarded_by[1], card):
            frame.shape(DOWN, x + 11, y - 12, 11, frame.colour_of(1))
    frame.text(left, y + card_height(_CARD) + 16, f"pile {len(pile)}", 17, MUTED)
    if view.discarded_by[1]:
        below = y + card_height(_CARD) + 16
        width = frame.text(right, below, "thrown by the opponent", 17, MUTED, align=RIGHT)
        frame.shape(DOWN, right - width - 12, below, 11, frame.colour_of(1))
