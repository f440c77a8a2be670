"""Vector instructions for 16 floats of an observation, or 64 actions of a list. For kernels only.

No function here checks a bound: `codec` and `move_lists` make sure that there is room.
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
TOLERANCE = 0.01  # of one step of a value that is read: room for rounding to float32, none for noise

_WORDS = ir.VectorType(ir.IntType(16), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ACTIONS = ir.VectorType(ir.IntType(16), ACTION_LANES)
_SET = ir.IntType(64)
_ROW = types.Array(types.float32, 1, "C", readonly=True)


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


def _alignment(vector: Any) -> int:
    return 4 if vector == _FLOATS else 2


def _store(builder: Any, values: Any, pointer: Any, length: Any) -> None:
    """Masked stores are slow on some processors, so fewer than 16 lanes go in runs of 8, 4, 2 and 1."""
    item, align = values.type.element, _alignment(values.type)
    with builder.if_else(builder.icmp_signed("==", length, length.type(LANES))) as (whole, part):
        with whole:
            builder.store(values, pointer, align=align)
        with part:
            ends = pointer, cgutils.alloca_once_value(builder, values)
            for size in 8, 4, 2, 1:
                with builder.if_then(cgutils.is_not_null(builder, builder.and_(length, length.type(size)))):
                    start = builder.and_(length, length.type(-2 * size))
                    target, source = (_run_at(builder, end, start, item, size) for end in ends)
                    builder.store(builder.load(source, align=align), target, align=align)


def _run_at(builder: Any, pointer: Any, start: Any, item: Any, size: int) -> Any:
    """A pointer to so many items, from this one on."""
    first = builder.gep(builder.bitcast(pointer, item.as_pointer()), [start])
    return builder.bitcast(first, ir.VectorType(item, size).as_pointer())


def _load(builder: Any, pointer: Any, length: Any, vector: Any = _WORDS) -> Any:
    """So many words or floats, then zeros."""
    loaded, align = cgutils.alloca_once(builder, vector), _alignment(vector)
    with builder.if_else(builder.icmp_signed("==", length, length.type(LANES))) as (whole, part):
        with whole:
            builder.store(builder.load(pointer, align=align), loaded)
        with part:
            name = f"llvm.masked.load.v16{'f32' if vector == _FLOATS else 'i16'}.p0"
            arguments = pointer, _INTS.element(align), _first_lanes(builder, length), vector(None)
            builder.store(_call(builder, name, vector, *arguments), loaded)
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


def _as_sets(builder: Any, length: Any, *truths: Any) -> list[Any]:
    """For each of one or two vectors, the set of its lanes below `length` that are true."""
    lanes = LANES * len(truths)
    joined = builder.shuffle_vector(
        truths[0], truths[-1], ir.VectorType(_INTS.element, lanes)([*range(lanes)])
    )
    bits = builder.zext(builder.bitcast(joined, ir.IntType(lanes)), _SET)  # one instruction gathers both
    used = builder.sub(builder.shl(_SET(1), length), _SET(1))
    return [builder.and_(builder.lshr(bits, _SET(first)), used) for first in range(0, lanes, LANES)]


def _misfits(builder: Any, exact: Any, whole: Any) -> Any:
    """Whether each lane is far from its whole number. NaN is far from all."""
    gaps = _call(builder, "llvm.fabs.v16f32", _FLOATS, builder.fsub(exact, whole))
    return builder.fcmp_unordered(">", gaps, _FLOATS(TOLERANCE))


def _interpret_steps(floats: Array, start: int, length: int, span: int) -> tuple[Array, int]:
    with np.errstate(all="ignore"):
        exact = np.asarray(floats)[start : start + length] * np.float32(span)
        steps = np.rint(np.clip(np.nan_to_num(exact), 0, span))
        return steps.astype(np.int64), _interpret_set(~(abs(exact - steps) <= np.float32(TOLERANCE)))


def _interpret_set(truths: Array) -> int:
    return sum(1 << lane for lane in np.flatnonzero(truths).tolist())


@intrinsic
def read_bits(_: Any, floats: Any, start: Any, length: Any, room: Any) -> Any:
    """Two sets of the k below length: where floats[start + k] is 1, and where it is neither 0 nor 1

    It touches `room` floats, which is 16 or else `length`.
    """
    result = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        exact = _load(builder, _pointer(context, builder, _ROW, args[0], args[1], _FLOATS), args[3], _FLOATS)
        ones = builder.fcmp_ordered(">", exact, _FLOATS(0.5))
        misfits = _misfits(builder, exact, builder.select(ones, _FLOATS(1.0), _FLOATS(0.0)))
        return cgutils.pack_array(builder, _as_sets(builder, args[2], ones, misfits))

    return result(_ROW, types.int64, types.int64, types.int64), emit


@python_form(read_bits)
def _interpret_read_bits(floats: Array, start: int, length: int, room: int) -> tuple[int, int]:
    steps, misfits = _interpret_steps(floats, start, length, 1)
    return _interpret_set(steps), misfits


@intrinsic
def read_scaled(
    _: Any, floats: Any, start: Any, length: Any, room: Any, words: Any, source: Any, least: Any, span: Any
) -> Any:
    """words[source + k] = floats[start + k] * span + least, for each k below length; then zeros up to room

    It returns the set of the k for which that is no whole number from `least` to `least + span`.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        most = builder.sitofp(_splat(builder, args[7]), _FLOATS)
        shown = _load(builder, _pointer(context, builder, _ROW, args[0], args[1], _FLOATS), args[3], _FLOATS)
        exact = inside = builder.fmul(shown, most)
        for order, limit in (">", _FLOATS(0.0)), ("<", most):
            inside = builder.select(builder.fcmp_ordered(order, inside, limit), inside, limit)
        steps = builder.fptosi(builder.fadd(inside, _FLOATS(0.5)), _INTS)
        values = builder.add(steps, _splat(builder, args[6]))
        values = builder.trunc(builder.select(_first_lanes(builder, args[2]), values, _INTS(None)), _WORDS)
        _store(builder, values, _pointer(context, builder, words, args[4], args[5], _WORDS), args[3])
        return _as_sets(builder, args[2], _misfits(builder, exact, builder.sitofp(steps, _FLOATS)))[0]

    whole = types.int64
    return whole(_ROW, whole, whole, whole, words, whole, whole, whole), emit


@python_form(read_scaled)
def _interpret_read_scaled(
    floats: Array, start: int, length: int, room: int, words: Array, source: int, least: int, span: int
) -> int:
    steps, misfits = _interpret_steps(floats, start, length, span)
    np.asarray(words)[source : source + room] = np.pad(steps + least, (0, room - length))
    return misfits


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
