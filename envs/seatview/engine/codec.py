"""Views to observations and back, by a table that is built from the view's declaration."""

from typing import Any

import numpy as np

from seatview._compiler.memory import words
from seatview._compiler.simd import LANES, read_bits, read_scaled, write_bits, write_scaled
from seatview.core import Array, Medium, Record, Small, Truth, copy, kernel, local
from seatview.core.bits import bit, lowest
from seatview.core.schema import NONE, Choice, Coding, Field, Series, fields_of, under
from seatview.errors import InvalidInput

BITS, ONE_HOT, SCALED, WIDE = map(int, Coding)

MAX_FLOATS = 2**15 - 1
FINE = -1  # what `decode` returns when it finds no fault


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


# Each of these stores one piece of a view, and returns the set of the piece's floats that are at fault.


@kernel
def _decode_scaled(observation: Array, piece: Piece, room: int, stored: Array) -> int:
    start, source = piece.start, piece.source
    return read_scaled(observation, start, piece.length, room, stored, source, piece.least, piece.span)


@kernel
def _decode_bits(observation: Array, piece: Piece, room: int, stored: Array) -> int:
    stored[np.uint16(piece.source)], faults = read_bits(observation, piece.start, piece.length, room)
    return faults


@kernel
def _decode_one_hot(observation: Array, piece: Piece, room: int, stored: Array) -> int:
    ones, faults = read_bits(observation, piece.start, piece.length, room)
    source = np.uint16(piece.source)
    before = NONE if piece.least == 0 else stored[source]
    is_open = (before == piece.blank) & (stored[np.uint16(source - piece.follows)] != 0 or not piece.follows)
    stored[source] = label = piece.least + lowest(ones) if ones else before
    faults |= ones & (ones - is_open)  # all of them, or all but the first
    return faults or int(piece.required & (label == NONE))


@kernel
def _decode_wide(observation: Array, piece: Piece, stored: Array) -> int:
    """A step of a wide value is too fine for a tolerance: the float must be the one that `encode` writes."""
    shown = observation[piece.start]
    if not 0.0 <= shown <= 1.0:
        return bit(0)
    value = int(float(shown) * int(piece.span) + 0.5) + piece.least
    stored[piece.source], stored[piece.source + 1] = value & 0xFFFF, value >> 16
    return int(_scaled(value, piece) != shown)


@kernel
def decode(observation: Array, pieces: Array, view: Record) -> int:
    """Fill a blank view. Return FINE, or the index of the first float that `encode` could not have written.

    A piece may spill zeros over its end in the view, where the next piece then writes.
    """
    for index in range(len(pieces)):
        piece: Piece = pieces[index]
        room = LANES if piece.roomy else piece.length
        if piece.coding == SCALED:
            faults = _decode_scaled(observation, piece, room, words(view))
        elif piece.coding == BITS:
            faults = _decode_bits(observation, piece, room, words(view))
        elif piece.coding == ONE_HOT:
            faults = _decode_one_hot(observation, piece, room, words(view))
        else:
            faults = _decode_wide(observation, piece, words(view))
        if faults:
            return piece.start + lowest(faults)
    return FINE


@kernel
def decode_all(observations: Array, pieces: Array, views: Array) -> bool:
    """Fill blank views, and return whether `decode` would find every row FINE.

    Like `encode`, it takes one piece through all the rows.
    """
    piece, faults = local(Piece), 0  # a copy stays in registers, since no store to a view can change it
    for index in range(len(pieces)):
        copy(piece, pieces[index])
        room = LANES if piece.roomy else piece.length
        if piece.coding == SCALED:
            for row in range(len(views)):
                faults |= _decode_scaled(observations[row], piece, room, words(views[row]))
        elif piece.coding == BITS:
            for row in range(len(views)):
                faults |= _decode_bits(observations[row], piece, room, words(views[row]))
        elif piece.coding == ONE_HOT:
            for row in range(len(views)):
                faults |= _decode_one_hot(observations[row], piece, room, words(views[row]))
        else:
            for row in range(len(views)):
                faults |= _decode_wide(observations[row], piece, words(views[row]))
    return not faults
