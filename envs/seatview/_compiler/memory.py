"""Records and arrays on the stack, and whole-record copies. These work in kernels only."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from seatview._compiler import memory_instructions as instructions
from seatview._compiler.record import Array, Record

__all__ = ["address_of", "at_address", "clear", "copy", "local", "local_array", "words"]

R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Callable[..., Any])


def _stands_for(intrinsic: Any) -> Callable[[F], F]:
    """Put the intrinsic in place of a declaration, with its docstring and types for the reference."""

    def replace(declaration: F) -> F:
        intrinsic.__doc__, intrinsic.__annotations__ = declaration.__doc__, declaration.__annotations__
        return intrinsic

    return replace


@_stands_for(instructions.local)
def local(record_class: type[R]) -> R:
    """A blank record that lives until the calling kernel returns. Never return it.

    Args:
        record_class: A subclass of `Record`.
    """


@_stands_for(instructions.local_array)
def local_array(item_class: type[Record] | type[np.generic], length: int) -> Array:
    """An array of constant length, not cleared, that lives until the calling kernel returns.

    Args:
        item_class: A record's class, or a NumPy type such as `np.int64`.
        length: A number or a named constant, not an expression.
    """


@_stands_for(instructions.clear)
def clear(record: Record) -> None:
    """Set every member of a record to zero.

    Args:
        record: It is changed in place.
    """


@_stands_for(instructions.copy)
def copy(target: R, source: R) -> None:
    """Overwrite one record with another of the same type.

    Args:
        target: The record that is overwritten.
        source: The record that is read.
    """


@_stands_for(instructions.words)
def words(record: Record) -> Array:
    """A record's memory as an array of 16-bit words.

    Args:
        record: It shares its bytes with the array.
    """


@_stands_for(instructions.address_of)
def address_of(record: Record) -> int:
    """Where the record's bytes are, for `at_address`."""


@_stands_for(instructions.at_address)
def at_address(record_class: type[R], address: int) -> R:
    """The record whose bytes are at this address. The caller makes sure that it is still alive."""
