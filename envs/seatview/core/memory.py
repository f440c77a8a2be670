"""Records and arrays on the stack, and whole-record copies. These work in compiled code only."""

from typing import TYPE_CHECKING, Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import RequireLiteralValue
from numba.extending import intrinsic, typeof_impl
from numba.np.arrayobj import populate_array

from seatview.core.record import Array, Record, RecordType

R = TypeVar("R", bound=Record)


@typeof_impl.register(RecordType)
def _record_class_type(record: RecordType, _: Any) -> Any:
    return types.TypeRef(numba.from_dtype(record.dtype))


def _reserve(builder: Any, size: int) -> Any:
    return cgutils.alloca_once(builder, ir.IntType(64), size=-(-size // 8))


def _zero(context: Any, builder: Any, pointer: Any, size: int) -> None:
    cgutils.memset(builder, pointer, context.get_constant(types.intp, size), 0)


def _as_array(context: Any, builder: Any, array_type: Any, pointer: Any, length: int) -> Any:
    item = context.get_data_type(array_type.dtype)
    size = context.get_abi_sizeof(item)
    result = context.make_array(array_type)(context, builder)
    populate_array(
        result,
        data=builder.bitcast(pointer, item.as_pointer()),
        shape=[context.get_constant(types.intp, length)],
        strides=[context.get_constant(types.intp, size)],
        itemsize=size,
        meminfo=None,
    )
    return result._getvalue()


@intrinsic
def _local(_: Any, record_class: Any) -> Any:
    record = record_class.instance_type

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _reserve(builder, record.size)
        _zero(context, builder, pointer, record.size)
        return builder.bitcast(pointer, context.get_value_type(record))

    return record(record_class), emit


@intrinsic(prefer_literal=True)
def _local_array(_: Any, item_class: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        raise RequireLiteralValue("The length of a local_array is a number or a named constant, not a sum.")
    array_type = types.Array(item_class.instance_type, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        size = context.get_abi_sizeof(context.get_data_type(array_type.dtype)) * length.literal_value
        return _as_array(context, builder, array_type, _reserve(builder, size), length.literal_value)

    return array_type(item_class, length), emit


@intrinsic
def _clear(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _zero(context, builder, args[0], record.size)

    return types.none(record), emit


@intrinsic
def _copy(_: Any, target: Any, source: Any) -> Any:
    if target != source:
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)

    return types.none(target, source), emit


@intrinsic
def _words(_: Any, record: Any) -> Any:
    array_type = types.Array(types.int16, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_array(context, builder, array_type, args[0], record.size // 2)

    return array_type(record), emit


@intrinsic
def _address_of(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], ir.IntType(64))

    return types.int64(record), emit


@intrinsic
def _at_address(_: Any, record_class: Any, address: Any) -> Any:
    record = record_class.instance_type

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], context.get_value_type(record))

    return record(record_class, types.int64), emit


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
    local, local_array, clear, copy, words = _local, _local_array, _clear, _copy, _words
    address_of, at_address = _address_of, _at_address
