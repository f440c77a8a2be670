"""From views to an image: the game's own picture, or for a game that has none, its text."""

import pkgutil
import textwrap
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from seatview.core.text import seat_name
from seatview.engine.seat_view import SeatView

TEXT_SIZE = (800, 600)
_MARGIN = 16
_FONT_SIZES = (20, 16, 13, 11, 9)  # the largest with which the text fits is used
_CELL_WIDTH, _CELL_HEIGHT = 0.65, 1.3  # of the font size
_SUIT_SIGNS = str.maketrans("\u2660\u2665\u2666\u2663", "SHDC")


def draw(view: SeatView, revealed: Sequence[SeatView] = ()) -> Image.Image:
    """The picture of a view. `revealed` is empty, or every seat's view in turn from the viewer's."""
    painter = view.game.spec.picture
    if painter is None:
        others = (
            f"As {seat_name(view.game.rules_record, seat)} sees it:\n{seen}"
            for seat, seen in enumerate(revealed)
            if seat
        )
        return draw_text("\n\n".join([f"{view.game}\n{view}", *others]))
    paint = pkgutil.resolve_name(painter) if isinstance(painter, str) else painter
    return paint(view._record, [seen._record for seen in revealed]).convert("RGB")


def draw_text(text: str) -> Image.Image:
    """Text in columns of one width, as a terminal has it. If it is too long, its end is kept."""
    # The font that Pillow carries has little but ASCII.
    plain = text.translate(_SUIT_SIGNS).encode("ascii", "backslashreplace").decode()
    width, height = (side - 2 * _MARGIN for side in TEXT_SIZE)
    for size in _FONT_SIZES:
        across, down = round(size * _CELL_WIDTH), round(size * _CELL_HEIGHT)
        lines = [part for line in plain.splitlines() for part in textwrap.wrap(line, width // across) or [""]]
        if len(lines) <= height // down:
            break
    else:
        lines = ["...", *lines[1 - height // down :]]
    image = Image.new("RGB", TEXT_SIZE, "white")
    for row, line in enumerate(lines):
        for column, letter in enumerate(line):
            image.paste("black", (_MARGIN + column * across, _MARGIN + row * down), _glyph(letter, size))
    return image


@lru_cache(maxsize=1024)
def _glyph(letter: str, size: int) -> Image.Image:
    mask = Image.new("L", (size, 2 * size))
    ImageDraw.Draw(mask).text((size / 2, size), letter, 255, ImageFont.load_default(size), "ms")
    return mask
