"""Views to observations and back, by a table that is built from the view's declaration."""

from typing import Any

import numpy as np

from seatview._compiler.memory import words
from seatview._compiler.simd import LANES, write_bits, write_scaled
from seatview.core import Array, Medium, Record, Small, Truth, kernel
from seatview.core.bits import bit
from seatview.core.schema import NONE, Choice, Coding, Field, Series, fields_of, under
from seatview.errors import InvalidInput

BITS, ONE_HOT, SCALED, WIDE = map(int, Coding)

MAX_FLOATS = 2**15 - 1
FINE = -1  # what `decode` returns when it finds no fault
_TOLERANCE = 0.01  # of one step of a value: room for rounding to float32, none for noise


class Piece(Record):
    """Up to 16 floats of the observation, and the 16-bit words of the view that they show."""

    coding: Small
    source: Small
    start: Small
    length: Small
    least: Medium  # for one-hot, the stored value that the piece's first float stands for
    span: Medium
    blank: Small  # what is stored when no float of a one-hot is set
    follows: Truth  # a place of a series, which cannot be filled before the place in front of it
    required: Truth  # the last piece of a choice that cannot be NONE
    roomy: Truth  # 16 floats and 16 words can be touched from here without leaving either array


class Layout:
    """Where each field of a view lies in the observation, under one set of rules."""

    def __init__(self, view: type[Record], rules: Any) -> None:
        self.fields = {name: field for name, field in fields_of(view).items() if under(rules, field.when)}
        self.slices: dict[str, slice] = {}
        self.size = 0
        self._rows: list[tuple[int, ...]] = []
        offsets: Any = view.dtype.fields or {}
        for name, field in self.fields.items():
            start = self.size
            self._add_field(field, offsets[name][1] // 2, rules)
            self.slices[name] = slice(start, self.size)
        if max(self.size, view.dtype.itemsize // 2) > MAX_FLOATS:
            raise InvalidInput(
                f"A view has at most {MAX_FLOATS:,} floats and as many 16-bit words, but {view.__name__} has "
                f"{self.size:,} floats and {view.dtype.itemsize // 2:,} words."
            )
        self.pieces = np.array(self._rows, Piece.dtype)
        self.pieces["roomy"] = self.pieces["start"] + LANES <= self.size
        self.pieces["roomy"] &= (self.pieces["coding"] != SCALED) | (
            self.pieces["source"] + LANES <= view.dtype.itemsize // 2
        )

    def field_at(self, index: int) -> str:
        """The name of the field that holds this float of the observation."""
        return next(name for name, where in self.slices.items() if index < where.stop)

    def _add_field(self, field: Field, first_word: int, rules: Any) -> None:
        step = np.dtype(field.dtype).itemsize // 2
        used = tuple(slice(len(under(rules, axis.labels))) for axis in field.axes)
        sources = first_word + step * np.arange(np.prod(field.shape, dtype=int)).reshape(field.shape)[used]
        least, most = field.limits(rules)
        if field.coding == Coding.SCALED:
            flat = np.ravel(sources)
            for run in np.split(flat, np.flatnonzero(np.diff(flat) != 1) + 1):
                for skip in range(0, len(run), LANES):
                    self._add_piece(SCALED, run[skip], len(run) - skip, least, most - least)
            return
        for place, source in enumerate(np.ravel(sources)):
            if field.coding == Coding.WIDE:
                self._add_piece(WIDE, source, 1, least, most - least)
                continue
            for skip in range(0, most + 1, LANES):
                left = most + 1 - skip
                if isinstance(field, Choice):
                    required = left <= LANES and not field.optional
                    self._add_piece(ONE_HOT, source, left, skip, blank=NONE, required=required)
                elif isinstance(field, Series):
                    self._add_piece(ONE_HOT, source, left, skip + 1, follows=place % sources.shape[-1] > 0)
                else:
                    self._add_piece(BITS, source + skip // LANES, left)

    def _add_piece(
        self,
        coding: int,
        source: int,
        left: int,
        least: int = 0,
        span: int = 1,
        *,
        blank: int = 0,
        follows: bool = False,
        required: bool = False,
    ) -> None:
        length = min(left, LANES)
        self._rows.append(
            (coding, source, self.size, length, least, max(span, 1), blank, follows, required, False)
        )
        self.size += length


@kernel
def encode(views: Array, pieces: Array, observations: Array) -> None:
    """Write each view's observation. A piece may spill over its end, where the next piece then writes.

    It takes one piece through all the rows, so that a piece is read and told apart once for many views.
    """
    for index in range(len(pieces)):
        piece: Piece = pieces[index]
        source, start, least, span = np.uint16(piece.source), piece.start, piece.least, piece.span
        length = LANES if piece.roomy else piece.length
        if piece.coding == SCALED:
            for row in range(len(observations)):
                write_scaled(observations[row], start, length, words(views[row]), source, least, span)
        elif piece.coding == BITS:
            for row in range(len(observations)):
                write_bits(observations[row], start, length, words(views[row])[source])
        elif piece.coding == WIDE:
            for row in range(len(observations)):
                observations[row, start] = _scaled(_wide_at(words(views[row]), piece.source), piece)
        else:
            for row in range(len(observations)):
                lane = words(views[row])[source] - least
                write_bits(observations[row], start, length, bit(lane) * (np.uint64(lane) < LANES))


@kernel
def _wide_at(stored: Array, source: int) -> int:
    return int(stored[source + 1]) << 16 | int(stored[source]) & 0xFFFF


@kernel
def _scaled(value: int, piece: Piece) -> float:
    return np.float32((value - piece.least) / piece.span)  # type: ignore[return-value]


@kernel
def _decode_wide(shown: float, piece: Piece, stored: Array) -> bool:
    """A step of a wide value is too fine for a tolerance: the float must be the one that `encode` writes."""
    if not 0.0 <= shown <= 1.0:
        return False
    value = int(float(shown) * int(piece.span) + 0.5) + piece.least
    stored[piece.source], stored[piece.source + 1] = value & 0xFFFF, value >> 16
    return _scaled(value, piece) == shown


@kernel
def decode(observation: Array, pieces: Array, view: Record) -> int:
    """Fill a blank view. Return FINE, or the index of a float that `encode` could not have written."""
    stored = words(view)
    for index in range(len(pieces)):
        piece: Piece = pieces[index]
        if piece.coding == WIDE:
            if not _decode_wide(observation[piece.start], piece, stored):
                return piece.start
            continue
        if piece.coding == ONE_HOT and piece.least == 0:
            stored[piece.source] = NONE
        for lane in range(piece.length):
            exact = observation[piece.start + lane] * np.float32(piece.span)
            if not -_TOLERANCE <= exact <= piece.span + _TOLERANCE:  # also true of NaN
                return piece.start + lane
            value = int(exact + 0.5)
            if abs(exact - value) > _TOLERANCE:
                return piece.start + lane
            if piece.coding == SCALED:
                stored[piece.source + lane] = value + piece.least
            elif piece.coding == BITS:
                stored[piece.source] |= value << lane
            elif value:
                if stored[piece.source] != piece.blank or (piece.follows and not stored[piece.source - 1]):
                    return piece.start + lane
                stored[piece.source] = piece.least + lane
        if piece.required and stored[piece.source] == NONE:
            return piece.start
    return FINE
