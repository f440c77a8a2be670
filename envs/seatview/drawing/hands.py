"""Playing cards laid out on a canvas: hands, melds and piles."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from seatview.drawing.canvas import CENTRE, Canvas
from seatview.drawing.palette import EDGE, MUTED, ORANGE, REVEALED, WHITE
from seatview.drawing.pieces import INDEX_WIDTH, back, card, card_height

_GAP = 20  # between groups
_LEAST_WIDTH = 24


class Card(NamedTuple):
    number: int | None = None
    """None for a card that is face down."""
    paper: str = WHITE
    marked: bool = False


class Spread(NamedTuple):
    """The width of a row's cards, and by group the left edge of each."""

    width: int
    lefts: list[list[float]]


def face_up(cards: Iterable[int]) -> list[Card]:
    return [Card(number) for number in cards]


def partly_seen(count: int, known: Sequence[int], revealed: Sequence[int]) -> list[Card]:
    """Another seat's hand: `known` is public, and `revealed` is all of it, or empty."""
    if not revealed:
        return [Card()] * (count - len(known)) + face_up(known)
    public, hand = list(known), []
    for number in revealed:
        hand.append(Card(number, WHITE if number in public else REVEALED))
        if number in public:
            public.remove(number)
    return hand


def arrange(sizes: Sequence[int], x: float, room: float, width: int, align: float = CENTRE) -> Spread:
    """Fit groups of cards in a row. They overlap, and shrink rather than hide an index."""
    groups = sum(map(bool, sizes))
    covered, free = sum(sizes) - groups, room - _GAP * (groups - 1)
    if groups:
        width = max(min(width, int(free / (groups + covered * (INDEX_WIDTH + 0.02)))), _LEAST_WIDTH)
    step = min((free - groups * width) / max(covered, 1), width + 4)
    if groups > 1 or step < width + 4:  # a slight overlap cuts the far index, and none blurs the groups
        step = min(step, 0.72 * width)
    x += align * (free - groups * width - covered * step)
    lefts = []
    for size in sizes:
        lefts.append([x + place * step for place in range(size)])
        x += ((size - 1) * step + width + _GAP) * bool(size)
    return Spread(width, lefts)


def spread(
    canvas: Canvas,
    groups: Sequence[Sequence[Card]],
    x: float,
    y: float,
    room: float,
    width: int,
    align: float = CENTRE,
) -> Spread:
    """Draw groups of cards in a row that starts at `x`, and say where they lie."""
    laid = arrange([len(group) for group in groups], x, room, width, align)
    for group, lefts in zip(groups, laid.lefts, strict=True):
        for one, left in zip(group, lefts, strict=True):
            put(canvas, one, left, y, laid.width)
    return laid


def put(canvas: Canvas, one: Card, x: float, y: float, width: int) -> None:
    height = card_height(width)
    if one.marked:
        mark(canvas, x, y, width, height)
    canvas.place(back(width, height) if one.number is None else card(one.number, width, one.paper), x, y)


def mark(canvas: Canvas, x: float, y: float, width: int, height: int) -> None:
    """A ring for the piece that is about to be placed here."""
    canvas.box(x - 3, y - 3, width + 6, height + 6, ORANGE, min(width, height) / 7 + 3)


def slot(canvas: Canvas, x: float, y: float, width: int) -> None:
    """The place of a card that is not there."""
    canvas.outline(x, y, width, card_height(width), EDGE, width / 10)


def stack(canvas: Canvas, top: Card, count: int, x: float, y: float, width: int, name: str) -> None:
    """A squared-up pile, with its name and size beneath."""
    height = card_height(width)
    for depth in range(min(count - 1, 2), 0, -1):
        canvas.box(x - 3 * depth, y - 2 * depth, width, height, WHITE, width / 10)
        slot(canvas, x - 3 * depth, y - 2 * depth, width)
    if count:
        put(canvas, top, x, y, width)
    else:
        slot(canvas, x, y, width)
    canvas.text(x + width / 2, y + height + 16, f"{name} {count}", 17, MUTED, align=CENTRE)
