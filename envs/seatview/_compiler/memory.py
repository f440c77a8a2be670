"""Records and arrays on the stack, and whole-record copies. These work in kernels only."""

from typing import TYPE_CHECKING, TypeVar

import numpy as np

from seatview._compiler.record import Array, Record

__all__ = ["address_of", "at_address", "clear", "copy", "local", "local_array", "words"]

R = TypeVar("R", bound=Record)

if TYPE_CHECKING:

    def local(record: type[R]) -> R:
        """A blank record that lives until the calling kernel returns. Never return it."""

    def local_array(item: type[Record] | type[np.generic], length: int) -> Array:
        """An array of constant length, not cleared, that lives until the calling kernel returns."""

    def clear(record: Record) -> None:
        """Set every member to zero."""

    def copy(target: R, source: R) -> None:
        """Overwrite one record with another of the same type."""

    def words(record: Record) -> Array:
        """The record's memory as 16-bit words."""

    def address_of(record: Record) -> int:
        """Where the record's bytes are, for `at_address`."""

    def at_address(record: type[R], address: int) -> R:
        """The record whose bytes are at this address. The caller makes sure that it is still alive."""

else:
    from seatview._compiler.memory_instructions import (
        address_of,
        at_address,
        clear,
        copy,
        local,
        local_array,
        words,
    )
