"""Cards, dice and tiles, face up and face down."""

from functools import lru_cache

from PIL import Image

from seatview.core.cards import ACE, RANK_LABELS, RANKS
from seatview.drawing.canvas import CENTRE, Canvas, Piece
from seatview.drawing.palette import BACK, BACK_PATTERN, EDGE, INK, MUTED, ORANGE, RED, TABLE, WHITE
from seatview.drawing.shapes import CROWN, DISC, SUITS, Shape

SUIT_COLOURS = (INK, RED, RED, INK)
INDEX_WIDTH = 0.3  # of a card: the strip that must show for it to be read
_FULL_FACE = 60  # a narrower card has one large pip, as its own would be specks
_FLIPPED = tuple(suit.flipped() for suit in SUITS)
_LOZENGE = Shape([[(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]])

# By number: the heights of the pips in each outer column of a card and in the middle one, from -1 to 1.
_THIRDS = (-1, -1 / 3, 1 / 3, 1)
_CARD_PIPS: dict[int, tuple[tuple[float, ...], tuple[float, ...]]] = {
    2: ((), (-1, 1)),
    3: ((), (-1, 0, 1)),
    4: ((-1, 1), ()),
    5: ((-1, 1), (0,)),
    6: ((-1, 0, 1), ()),
    7: ((-1, 0, 1), (-0.5,)),
    8: ((-1, 0, 1), (-0.5, 0.5)),
    9: (_THIRDS, (0,)),
    10: (_THIRDS, (-2 / 3, 2 / 3)),
}
_SPOT_PAIRS = ((1, -1), (1, 1), (1, 0))  # of a die, each with the spot opposite


def card_height(width: int) -> int:
    return round(1.4 * width)


@lru_cache(maxsize=1024)
def card(number: int, width: int, paper: str = WHITE) -> Piece:
    """A card of `core.cards`."""
    (suit, rank), height = divmod(number, RANKS), card_height(width)
    label, colour = RANK_LABELS[rank].replace("T", "10"), SUIT_COLOURS[suit]
    face, full = Canvas(width, height, paper), width >= _FULL_FACE
    x, size = width * (0.14 if full else 0.17), width * (0.24 if full else 0.31)
    face.text(x, 0.75 * size, label, size, colour, align=CENTRE, bold=True, room=1.8 * x)
    face.shape(SUITS[suit], x, 1.65 * size, (0.56 if full else 0.7) * size, colour)
    if not full:
        face.shape(SUITS[suit], 0.63 * width, 0.68 * height, 0.52 * width, colour)
        return face.cut_out(width / 10, EDGE)

    index = face.image.crop((0, 0, round(INDEX_WIDTH * width), height // 2)).rotate(180)
    face.image.paste(index, (width - index.width, height - index.height))
    if rank == ACE:
        face.shape(SUITS[suit], width / 2, height / 2, 0.44 * width, colour)
    elif rank + 1 in _CARD_PIPS:
        outer, middle = _CARD_PIPS[rank + 1]
        size = width * (0.145 if outer == _THIRDS else 0.165)
        for column, row in [(c, r) for c in (-1, 1) for r in outer] + [(0, r) for r in middle]:
            pip = _FLIPPED[suit] if row > 0 else SUITS[suit]
            face.shape(pip, width * (0.5 + 0.125 * column), height * (0.5 + 0.31 * row), size, colour)
    else:
        margin = round(INDEX_WIDTH * width)
        face.box(margin, 0.13 * height, width - 2 * margin, 0.74 * height, TABLE, 3)
        face.outline(margin, 0.13 * height, width - 2 * margin, 0.74 * height, colour, 3)
        face.shape(CROWN, width / 2, 0.27 * height, 0.26 * width, ORANGE)
        face.text(width / 2, height / 2, label, 0.34 * width, colour, align=CENTRE, bold=True)
        face.shape(SUITS[suit], width / 2, 0.74 * height, 0.22 * width, colour)
    return face.cut_out(width / 10, EDGE)


@lru_cache(maxsize=256)
def number_card(value: int, suit: int, width: int, paper: str = WHITE) -> Piece:
    """A card that counts for its number alone."""
    face, colour = Canvas(width, card_height(width), paper), SUIT_COLOURS[suit]
    face.text(width / 2, 0.47 * width, str(value), 0.54 * width, colour, align=CENTRE, bold=True)
    face.shape(SUITS[suit], width / 2, 1.03 * width, 0.38 * width, colour)
    return face.cut_out(width / 10, EDGE)


@lru_cache(maxsize=128)
def back(width: int, height: int) -> Piece:
    """Anything face down."""
    face, short = Canvas(width, height), min(width, height)
    border, pitch = max(2, min(short // 14, 6)), max(7, min(short // 6, 14))
    face.box(border, border, width - 2 * border, height - 2 * border, BACK, short / 16)
    columns, rows = ((side - 2 * border - 4) // pitch for side in (width, height))
    for column in range(columns):
        for row in range(rows):
            x, y = (
                width / 2 + pitch * (column - (columns - 1) / 2),
                height / 2 + pitch * (row - (rows - 1) / 2),
            )
            face.shape(_LOZENGE, x, y, 0.7 * pitch, BACK_PATTERN)
    return face.cut_out(short / 10, EDGE)


@lru_cache(maxsize=256)
def die(spots: int | None, size: int, paper: str = WHITE) -> Piece:
    """A die that shows this many spots, or for None one that is hidden."""
    face = Canvas(size, size, BACK if spots is None else paper)
    if spots is None:
        face.text(size / 2, size / 2, "?", 0.55 * size, WHITE, align=CENTRE, bold=True)
    else:
        _spots(face, spots, size / 2, size)
    return face.cut_out(size / 7, MUTED)


@lru_cache(maxsize=512)
def tile(first: int, second: int, width: int, upright: bool, paper: str = WHITE) -> Piece:
    """A domino, twice as long as it is wide, with its first half on top or to the left."""
    face = Canvas(width, 2 * width, paper)
    face.box(0.14 * width, width - 1, 0.72 * width, 2, EDGE)
    _spots(face, first, width / 2, width)
    _spots(face, second, 1.5 * width, width)
    piece = face.cut_out(width / 7, MUTED)
    return piece if upright else Piece(*(part.transpose(Image.Transpose.ROTATE_90) for part in piece))


def _spots(face: Canvas, spots: int, middle: float, size: int) -> None:
    places = [(sign * x, sign * y) for x, y in _SPOT_PAIRS[: spots // 2] for sign in (1, -1)]
    pitch = round(0.25 * size)
    for x, y in places + [(0, 0)] * (spots % 2):
        face.shape(DISC, size / 2 + pitch * x, middle + pitch * y, 0.19 * size, INK)
