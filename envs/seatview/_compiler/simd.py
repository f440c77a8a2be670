"""Vector instructions for 16 floats of an observation, or 64 actions of a list. For kernels only.

No function here checks a bound: `codec` and `runs` make sure that there is room.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from seatview._compiler.interpreter import python_form
from seatview._compiler.numba_internals import cgutils
from seatview._compiler.record import Array

LANES = 16
ACTION_LANES = 64

_WORDS = ir.VectorType(ir.IntType(16), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ACTIONS = ir.VectorType(ir.IntType(16), ACTION_LANES)


def _splat(builder: Any, value: Any, vector: Any = _INTS) -> Any:
    """The low bits of a 64-bit integer in each lane."""
    first = builder.insert_element(vector(None), builder.trunc(value, vector.element), _INTS.element(0))
    return builder.shuffle_vector(first, vector(None), ir.VectorType(_INTS.element, vector.count)(None))


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _first_lanes(builder: Any, length: Any) -> Any:
    return builder.icmp_signed("<", _INTS(list(range(LANES))), _splat(builder, length))


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _store(builder: Any, floats: Any, pointer: Any, length: Any) -> None:
    """Masked stores are slow on some processors, so fewer than 16 lanes go in runs of 8, 4, 2 and 1."""
    with builder.if_else(builder.icmp_signed("==", length, length.type(LANES))) as (whole, part):
        with whole:
            builder.store(floats, pointer, align=4)
        with part:
            ends = pointer, cgutils.alloca_once_value(builder, floats)
            for size in 8, 4, 2, 1:
                with builder.if_then(cgutils.is_not_null(builder, builder.and_(length, length.type(size)))):
                    start = builder.and_(length, length.type(-2 * size))
                    target, source = (_run_at(builder, end, start, size) for end in ends)
                    builder.store(builder.load(source, align=4), target, align=4)


def _run_at(builder: Any, pointer: Any, start: Any, size: int) -> Any:
    """A pointer to so many floats, from this one on."""
    first = builder.gep(builder.bitcast(pointer, _FLOATS.element.as_pointer()), [start])
    return builder.bitcast(first, ir.VectorType(_FLOATS.element, size).as_pointer())


def _load(builder: Any, pointer: Any, length: Any) -> Any:
    loaded = cgutils.alloca_once(builder, _WORDS)
    with builder.if_else(builder.icmp_signed("==", length, length.type(LANES))) as (whole, part):
        with whole:
            builder.store(builder.load(pointer, align=2), loaded)
        with part:
            arguments = pointer, _INTS.element(2), _first_lanes(builder, length), _WORDS(None)
            builder.store(_call(builder, "llvm.masked.load.v16i16.p0", _WORDS, *arguments), loaded)
    return builder.load(loaded)


@intrinsic
def write_bits(_: Any, out: Any, start: Any, length: Any, bits: Any) -> Any:
    """out[start + k] = bit k of bits, for each k below length"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        masked = builder.and_(_splat(builder, args[3]), _INTS([1 << lane for lane in range(LANES)]))
        floats = builder.select(builder.icmp_signed("!=", masked, _INTS(None)), _FLOATS(1.0), _FLOATS(0.0))
        _store(builder, floats, _pointer(context, builder, out, args[0], args[1], _FLOATS), args[2])

    return types.none(out, types.int64, types.int64, types.int64), emit


@python_form(write_bits)
def _interpret_write_bits(out: Array, start: int, length: int, bits: int) -> None:
    np.asarray(out)[start : start + length] = [bits >> lane & 1 for lane in range(length)]


@intrinsic
def write_scaled(
    _: Any, out: Any, start: Any, length: Any, words: Any, source: Any, least: Any, span: Any
) -> Any:
    """out[start + k] = (words[source + k] - least) / span, for each k below length"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values = _load(builder, _pointer(context, builder, words, args[3], args[4], _WORDS), args[2])
        above = builder.sub(builder.sext(values, _INTS), _splat(builder, args[5]))
        # A true division rounds alike on every machine, and never gives more than 1.
        scaled = builder.fdiv(
            builder.sitofp(above, _FLOATS), builder.sitofp(_splat(builder, args[6]), _FLOATS)
        )
        _store(builder, scaled, _pointer(context, builder, out, args[0], args[1], _FLOATS), args[2])

    return types.none(out, types.int64, types.int64, words, types.int64, types.int64, types.int64), emit


@python_form(write_scaled)
def _interpret_write_scaled(
    out: Array, start: int, length: int, words: Array, source: int, least: int, span: int
) -> None:
    values = np.asarray(words)[source : source + length].astype(np.float32)
    np.asarray(out)[start : start + length] = (values - np.float32(least)) / np.float32(span)


def _series(builder: Any, first: Any, step: Any) -> Any:
    steps = builder.mul(_splat(builder, step, _ACTIONS), _ACTIONS(list(range(ACTION_LANES))))
    return builder.add(_splat(builder, first, _ACTIONS), steps)


def _interpret_series(first: int, step: int) -> Array:
    return (first + step * np.arange(ACTION_LANES, dtype=np.int64)).astype(np.int16)


@intrinsic
def write_series(_: Any, words: Any, start: Any, first: Any, step: Any) -> Any:
    """words[start + k] = first + k * step, in 16 bits, for each k below 64"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _pointer(context, builder, words, args[0], args[1], _ACTIONS)
        builder.store(_series(builder, args[2], args[3]), pointer, align=2)

    return types.none(words, types.int64, types.int64, types.int64), emit


@python_form(write_series)
def _interpret_write_series(words: Array, start: int, first: int, step: int) -> None:
    np.asarray(words)[start : start + ACTION_LANES] = _interpret_series(first, step)


@intrinsic
def match_series(_: Any, words: Any, start: Any, first: Any, step: Any) -> Any:
    """The set of each k below 64 for which words[start + k] == first + k * step, in 16 bits"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_pointer(context, builder, words, args[0], args[1], _ACTIONS), align=2)
        equal = builder.icmp_signed("==", values, _series(builder, args[2], args[3]))
        return builder.bitcast(equal, ir.IntType(ACTION_LANES))

    return types.int64(words, types.int64, types.int64, types.int64), emit


@python_form(match_series)
def _interpret_match_series(words: Array, start: int, first: int, step: int) -> int:
    equal = np.asarray(words)[start : start + ACTION_LANES] == _interpret_series(first, step)
    return int.from_bytes(np.packbits(equal, bitorder="little").tobytes(), "little", signed=True)


def _set_of(builder: Any, words: Any, count: Any, lanes: int) -> Any:
    """The first `count` words as a set, in an integer of `lanes` bits. They are all below `lanes`."""
    items, sets = ir.VectorType(_WORDS.element, lanes), ir.VectorType(ir.IntType(max(lanes, 16)), lanes)
    values = builder.and_(builder.load(builder.bitcast(words, items.as_pointer()), align=2), items(lanes - 1))
    used = builder.icmp_signed("<", items(list(range(lanes))), _splat(builder, count, items))
    singletons = builder.shl(builder.zext(used, sets), builder.zext(values, sets))
    return _call(builder, f"llvm.vector.reduce.or.v{lanes}{sets.element}", sets.element, singletons)


@intrinsic(prefer_literal=True)
def write_flags(_: Any, out: Any, words: Any, count: Any, lanes: Any) -> Any:
    """out[k] = whether k is among the first `count` words, for an `out` of `lanes / 2` to `lanes` bytes"""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    half = lanes.literal_value // 2
    truths, flags = ir.VectorType(ir.IntType(1), half), ir.VectorType(ir.IntType(8), half)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data, zero = context.make_array(words)(context, builder, args[1]).data, args[2].type(0)
        members = builder.zext(_set_of(builder, data, args[2], 2 * half), zero.type)
        length = context.make_array(out)(context, builder, args[0]).nitems
        for start in zero, builder.sub(length, length.type(half)):  # the two halves may overlap
            part = builder.bitcast(builder.trunc(builder.lshr(members, start), ir.IntType(half)), truths)
            builder.store(
                builder.zext(part, flags), _pointer(context, builder, out, args[0], start, flags), 1
            )

    return types.none(out, words, types.int64, lanes), emit


@python_form(write_flags)
def _interpret_write_flags(out: Array, words: Array, count: int, lanes: int) -> None:
    listed = {words[index] & lanes - 1 for index in range(min(count, lanes))}
    np.asarray(out)[:] = [item in listed for item in range(len(out))]
