"""What `memory` offers, in LLVM and for interpreted kernels."""

import ctypes
from collections import deque
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, typeof_impl

from seatview._compiler.interpreter import python_form
from seatview._compiler.machine_values import KernelRecord, bytes_of, to_kernel
from seatview._compiler.numba_internals import RequireLiteralValue, cgutils, populate_array
from seatview._compiler.record import Array, RecordType

# A compiled local lasts until its kernel returns, but Python frees one as soon as no variable holds it.
_addressed: deque[KernelRecord] = deque(maxlen=4096)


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
def local(_: Any, record_class: Any) -> Any:
    record = getattr(record_class, "instance_type", None)
    if not isinstance(record, types.Record):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _reserve(builder, record.size)
        _zero(context, builder, pointer, record.size)
        return builder.bitcast(pointer, context.get_value_type(record))

    return record(record_class), emit


@python_form(local)
def _interpret_local(record_class: RecordType) -> KernelRecord:
    return to_kernel(np.zeros(1, record_class.dtype)[0])


@intrinsic(prefer_literal=True)
def local_array(_: Any, item_class: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        raise RequireLiteralValue("The length of a local_array is a number or a named constant, not a sum.")
    if not hasattr(item_class, "instance_type"):
        return None
    array_type = types.Array(item_class.instance_type, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        size = context.get_abi_sizeof(context.get_data_type(array_type.dtype)) * length.literal_value
        return _as_array(context, builder, array_type, _reserve(builder, size), length.literal_value)

    return array_type(item_class, length), emit


@python_form(local_array)
def _interpret_local_array(item_class: Any, length: int) -> Array:
    return to_kernel(np.zeros(length, item_class.dtype))


@intrinsic
def clear(_: Any, record: Any) -> Any:
    if not isinstance(record, types.Record):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _zero(context, builder, args[0], record.size)

    return types.none(record), emit


@python_form(clear)
def _interpret_clear(record: KernelRecord) -> None:
    bytes_of(record)[:] = 0


@intrinsic
def copy(_: Any, target: Any, source: Any) -> Any:
    if target != source or not isinstance(target, types.Record):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)

    return types.none(target, source), emit


@python_form(copy)
def _interpret_copy(target: KernelRecord, source: KernelRecord) -> None:
    if type(target) is not type(source):
        raise TypeError("copy takes two records of the same type.")
    bytes_of(target)[:] = bytes_of(source)


@intrinsic
def words(_: Any, record: Any) -> Any:
    if not isinstance(record, types.Record):
        return None
    array_type = types.Array(types.int16, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_array(context, builder, array_type, args[0], record.size // 2)

    return array_type(record), emit


@python_form(words)
def _interpret_words(record: KernelRecord) -> Array:
    memory = bytes_of(record)
    return to_kernel(memory[: len(memory) // 2 * 2].view(np.int16))


@intrinsic
def address_of(_: Any, record: Any) -> Any:
    if not isinstance(record, types.Record):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], ir.IntType(64))

    return types.int64(record), emit


@python_form(address_of)
def _interpret_address_of(record: KernelRecord) -> int:
    _addressed.append(record)
    return bytes_of(record).ctypes.data


@intrinsic
def at_address(_: Any, record_class: Any, address: Any) -> Any:
    record = getattr(record_class, "instance_type", None)
    if not isinstance(record, types.Record):
        return None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], context.get_value_type(record))

    return record(record_class, types.int64), emit


@python_form(at_address)
def _interpret_at_address(record_class: RecordType, address: int) -> KernelRecord:
    if address == 0:
        raise ValueError("No record is at address 0.")
    memory = (ctypes.c_char * record_class.dtype.itemsize).from_address(address)
    return to_kernel(np.frombuffer(memoryview(memory), record_class.dtype)[0])
