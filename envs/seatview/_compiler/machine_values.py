"""Numbers, arrays and records for interpreted kernels, which read and write as they do in machine code.

A signed integer is read as a plain int, since NumPy's small types would overflow where compiled code
widens them. A store cuts the value down to the size of its place.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from seatview._compiler.record import Array
from seatview._support.naming import unknown


def signed(value: int, bits: int = 64) -> int:
    """The low bits of an integer, in two's complement."""
    half = 1 << bits - 1
    return (int(value) + half & 2 * half - 1) - half


def unsigned(value: int, bits: int = 64) -> int:
    """The low bits of an integer."""
    return int(value) & (1 << bits) - 1


class Unsigned(int):
    """Arithmetic on two of these wraps at 64 bits, as hashes need. With a signed integer it is signed."""

    def __invert__(self) -> "Unsigned":
        return Unsigned(unsigned(~int(self)))

    def __lshift__(self, places: int) -> "Unsigned":
        return Unsigned(unsigned(int(self) << places))

    def __rshift__(self, places: int) -> "Unsigned":
        return Unsigned(int(self) >> places)


class Single(float):
    """Arithmetic on two of these rounds to 32 bits. With any other number it has 64."""

    def __neg__(self) -> "Single":
        return Single(-float(self))

    def __abs__(self) -> "Single":
        return Single(abs(float(self)))


def _on_unsigned(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if not (isinstance(left, int) and isinstance(right, int)):
        return NotImplemented
    if type(left) is type(right):
        return Unsigned(unsigned(operation(int(left), int(right))))
    return signed(operation(signed(left), signed(right)))


def _on_singles(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        return NotImplemented
    result = operation(float(left), float(right))
    return Single(np.float32(result)) if type(left) is type(right) else result


def _define(kind: type, apply: Callable[..., Any], name: str) -> None:
    operation = getattr(operator, f"__{name}__")
    setattr(kind, f"__{name}__", lambda self, other: apply(operation, self, other))
    setattr(kind, f"__r{name}__", lambda self, other: apply(operation, other, self))


for _name in "add", "sub", "mul", "floordiv", "mod", "and", "or", "xor":
    _define(Unsigned, _on_unsigned, _name)
for _name in "add", "sub", "mul", "truediv":
    _define(Single, _on_singles, _name)


class KernelArray(np.ndarray[Any, Any]):
    """A NumPy array whose items are the numbers and records of this module."""

    def __getitem__(self, index: Any) -> Any:
        item = np.ndarray.__getitem__(self, index if type(index) is int else _without_truths(index))
        convert = _CONVERSIONS.get(type(item))
        return convert(item) if convert else item

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is not int or not 0 <= value < 128:  # such a number fits every type as it is
            value = stored_as(self.dtype, value)
        np.ndarray.__setitem__(self, index if type(index) is int else _without_truths(index), value)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        result = np.asarray(array)
        return to_kernel(result if result.ndim else result[()])

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __str__(self) -> str:
        return str(np.asarray(self))


def _without_truths(index: Any) -> Any:
    """NumPy takes True for a mask. Compiled code has made it 1, if the variable is an integer elsewhere."""
    if type(index) is tuple:
        return tuple(map(_without_truths, index))
    return int(index) if type(index) is bool else index


class KernelRecord:
    """One item of an array of records, with its members as attributes. It shares the array's bytes."""

    __slots__ = ("_item",)
    _item: Any

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(str(unknown("member", name, self._item.dtype.names)))

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def __dir__(self) -> list[str]:
        return list(self._item.dtype.names)

    def __repr__(self) -> str:
        return f"({', '.join(f'{name}={self[name]}' for name in self._item.dtype.names)})"


@cache
def _record_class(dtype: np.dtype[np.void]) -> type[KernelRecord]:
    members = {name: _member(name, dtype[name]) for name in dtype.names or ()}
    return type("Record", (KernelRecord,), {"__slots__": (), **members})


def _member(name: str, dtype: np.dtype[Any]) -> property:
    def write(record: KernelRecord, value: Any) -> None:
        record._item[name] = stored_as(dtype.base, value)

    convert = _CONVERSIONS.get(np.ndarray if dtype.shape else dtype.type, to_kernel)
    return property(lambda record: convert(record._item[name]), write)


def _record(item: np.void) -> KernelRecord:
    record = _record_class(item.dtype)()
    record._item = item
    return record


def bytes_of(record: KernelRecord) -> Array:
    """The record's memory, padding included, for NumPy."""
    return np.asarray(record._item).reshape(1).view(np.uint8)


_CONVERSIONS: dict[type, Callable[[Any], Any]] = {
    **{np.dtype(code).type: int for code in np.typecodes["Integer"]},
    **{np.dtype(code).type: Unsigned for code in np.typecodes["UnsignedInteger"]},
    np.bool_: bool,
    np.float32: Single,
    np.float64: float,
    np.void: _record,
    np.ndarray: lambda array: array.view(KernelArray),
}


def to_kernel(value: Any) -> Any:
    """A value from Python or NumPy, as a kernel holds it. An array or a record keeps its memory."""
    if convert := _CONVERSIONS.get(type(value)):
        return convert(value)
    return map_tuple(to_kernel, value) if isinstance(value, tuple) else value


def to_python(value: Any) -> Any:
    """The inverse of `to_kernel`, with plain ints and floats for numbers."""
    if isinstance(value, KernelArray):
        return np.asarray(value)
    if isinstance(value, KernelRecord):
        return value._item
    if isinstance(value, Unsigned | Single):
        return value.real
    return map_tuple(to_python, value) if isinstance(value, tuple) else value


def map_tuple(convert: Callable[[Any], Any], items: tuple[Any, ...]) -> Any:
    """A named tuple keeps its type."""
    return getattr(items, "_make", tuple)(map(convert, items))


def stored_as(dtype: np.dtype[Any], value: Any) -> Any:
    """What a place of this type holds once the value is stored in it."""
    if dtype.kind in "iu" and isinstance(value, int | float | np.number):
        return (signed if dtype.kind == "i" else unsigned)(int(value), 8 * dtype.itemsize)
    return to_python(value)
