"""An image with smooth shapes and text. Each is drawn large once, reduced to a mask, and then stamped."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from seatview.drawing.palette import INK, WHITE
from seatview.drawing.shapes import Shape

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_FINE = 4  # samples to a pixel, each way
_LEAST_TEXT = 9


class Piece(NamedTuple):
    """A finished card, die or tile. Pieces are cached, so nothing may draw on one."""

    image: Image.Image
    mask: Image.Image


class Canvas:
    """Boxes and pieces are placed by their top left corner, shapes by their centre."""

    def __init__(self, width: int, height: int, colour: str = WHITE) -> None:
        self.image = Image.new("RGB", (width, height), colour)

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        self.stamp(colour, _box(round(width), round(height), radius, 0), x, y)

    def outline(
        self, x: float, y: float, width: float, height: float, colour: str, radius: float, line: float = 1
    ) -> None:
        self.stamp(colour, _box(round(width), round(height), radius, line), x, y)

    def shape(self, shape: Shape, x: float, y: float, size: float, colour: str) -> None:
        side = max(round(size), 1)
        self.stamp(colour, _shape(shape, side), x - side / 2, y - side / 2)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: float = 18,
        colour: str = INK,
        *,
        align: float = LEFT,
        bold: bool = False,
        room: float | None = None,
    ) -> int:
        """Write ASCII with its capitals centred on `y`, smaller if it needs more `room`. Return its width."""
        if not words:
            return 0
        mask = _text(words, size, bold)
        while room is not None and mask.width > room and size > _LEAST_TEXT:
            size = max(min(size - 1, int(size * room / mask.width)), _LEAST_TEXT)
            mask = _text(words, size, bold)
        self.stamp(colour, mask, x - align * mask.width, y - mask.height / 2)
        return mask.width

    def place(self, piece: Piece, x: float, y: float) -> None:
        self.stamp(piece.image, piece.mask, x, y)

    def stamp(self, paint: str | Image.Image, mask: Image.Image, x: float, y: float) -> None:
        self.image.paste(paint, (int(x + 0.5), int(y + 0.5)), mask)

    def cut_out(self, radius: float, edge: str) -> Piece:
        """The canvas as a piece with an edge and round corners."""
        width, height = self.image.size
        self.outline(0, 0, width, height, edge, radius, 1.25)
        return Piece(self.image, _box(width, height, radius, 0))


def text_width(words: str, size: float = 18, bold: bool = False) -> int:
    return _text(words, size, bold).width if words else 0


@lru_cache(maxsize=256)
def _box(width: int, height: int, radius: float, line: float) -> Image.Image:
    """Filled if `line` is 0."""
    if not radius and not line:
        return Image.new("L", (width, height), 255)
    mask = Image.new("L", (width * _FINE, height * _FINE))
    corners = 0, 0, mask.width - 1, mask.height - 1
    ImageDraw.Draw(mask).rounded_rectangle(
        corners, round(radius * _FINE), None if line else 255, 255, round(line * _FINE)
    )
    return mask.reduce(_FINE)


@lru_cache(maxsize=512)
def _shape(shape: Shape, size: int) -> Image.Image:
    fine = 2 * _FINE  # pips are small, and a polygon's own edge makes it fatter by a sample
    mask = Image.new("L", (size * fine, size * fine))
    for polygon in shape.polygons:
        ImageDraw.Draw(mask).polygon([(x * (mask.width - 1), y * (mask.width - 1)) for x, y in polygon], 255)
    return mask.reduce(fine)


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The font that Pillow carries, so that a picture does not depend on the fonts of the machine."""
    return ImageFont.load_default(size)


@lru_cache(maxsize=2048)
def _text(words: str, size: float, bold: bool) -> Image.Image:
    font, weight = _font(round(size * _FINE)), round(size * _FINE * (0.028 if bold else 0.006))
    # The font has one weight. Bold is a stroke round each letter, and the letters move apart to allow it.
    parts = list(words) if bold else [words]
    lefts = list(accumulate((font.getlength(part) + 1.5 * weight for part in parts), initial=0.0))
    mask = Image.new("L", ((int(lefts[-1]) // _FINE + 1) * _FINE, round(1.25 * size) * _FINE))
    start, baseline = (mask.width - lefts[-1] + 1.5 * weight) / 2, mask.height / 2 + 0.35 * size * _FINE
    for part, left in zip(parts, lefts, strict=False):
        ImageDraw.Draw(mask).text((start + left, baseline), part, 255, font, "ls", stroke_width=weight)
    return mask.reduce(_FINE)
