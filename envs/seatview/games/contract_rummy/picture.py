"""Contract rummy as a picture: a row for each seat, with its hand and then its groups on the table."""

from collections.abc import Sequence

from PIL.Image import Image

from seatview.core.bits import has
from seatview.core.schema import NONE
from seatview.core.text import plural
from seatview.drawing.frame import HEIGHT, INNER, MARGIN, TOP, Frame
from seatview.drawing.hands import Card, arrange, partly_seen, put, stack
from seatview.drawing.palette import MUTED, REVEALED, WHITE
from seatview.drawing.pieces import card_height
from seatview.games.contract_rummy.groups import GOALS
from seatview.games.contract_rummy.text import cards_in, choice_text, groups_of, top_text
from seatview.games.contract_rummy.view import View

_ROW = 118  # the height of another seat's
_FEWEST_SEATS = 3
_PAD = 6  # of the table round a seat's groups


def draw(view: View, revealed: Sequence[View]) -> Image:
    seats, goal = view.rules.seats, f"Round {view.goal + 1}: {GOALS[view.goal]}"
    height = HEIGHT + _ROW * (seats - _FEWEST_SEATS)
    frame = Frame(view, "Contract rummy", goal, bool(revealed), view.to_move, height)
    for seat in range(1, seats):
        _row(frame, view, revealed, seat, TOP + _ROW * (seat - 1), 52)
    y = TOP + _ROW * (seats - 1)
    _table(frame, view, y + 4)
    _row(frame, view, revealed, 0, y + 146, 72)
    return frame.image


def _hand(view: View, revealed: Sequence[View], seat: int) -> list[Card]:
    if seat:
        whole = cards_in(revealed[seat].hand) if revealed else []
        if revealed and not whole:  # it has laid every card
            return []
        return partly_seen(view.hand_counts[seat], cards_in(view.known[seat]), whole)
    return [
        Card(card, marked=copy >= held - view.gained[card])
        for card, held in enumerate(view.hand)
        for copy in range(held)
    ]


def _row(frame: Frame, view: View, revealed: Sequence[View], seat: int, top: float, width: int) -> None:
    down = has(view.down, seat)
    private = bool(revealed and seat and not down)
    groups = groups_of(revealed[seat], 0) if private else groups_of(view, seat)
    choice = choice_text(revealed[seat], 0) if private and groups else choice_text(view, seat)
    frame.seat(
        seat,
        MARGIN,
        top + 12,
        choice if seat == view.to_move else "",
        plural(view.hand_counts[seat], "card"),
        f"{view.buys[seat]} of {view.rules.buys} buys" * bool(view.rules.buys),
        "down" if down else "groups as yet unseen" * bool(groups),
    )
    paper = REVEALED if private else WHITE
    row = [_hand(view, revealed, seat), *([Card(card, paper) for card in group] for group in groups)]
    laid, y = (
        arrange([len(cards) for cards in row], MARGIN, INNER - 2 * _PAD * bool(groups), width, 0),
        top + 35,
    )
    if groups:
        shift = MARGIN + INNER - _PAD - laid.width - laid.lefts[-1][-1]  # the groups go to the right
        laid.lefts[1:] = [[x + shift for x in lefts] for lefts in laid.lefts[1:]]
        left = laid.lefts[1][0] - _PAD
        frame.table(left, y - _PAD, MARGIN + INNER - left, card_height(laid.width) + 2 * _PAD)
    for cards, lefts in zip(row, laid.lefts, strict=True):
        for card, x in zip(cards, lefts, strict=True):
            put(frame, card, x, y, laid.width)


def _table(frame: Frame, view: View, top: float) -> None:
    frame.table(MARGIN, top, INNER, 134)
    stack(frame, Card(), view.stock_count, 390, top + 14, 64, "stock")
    stack(frame, Card(view.top), sum(view.pile) * (view.top != NONE), 506, top + 14, 64, "pile")
    if view.top != NONE:
        frame.text(592, top + 59, top_text(view).partition(", ")[2], 17, MUTED)
    frame.text(MARGIN + 20, top + 47, f"{plural(view.turns, 'turn')} played", 17, MUTED)
    frame.text(MARGIN + 20, top + 71, f"{plural(view.refills, 'refill')} of the stock", 17, MUTED)
