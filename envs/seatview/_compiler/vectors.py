"""Sixteen floats as one value, for the arithmetic of networks. For kernels only.

No function here checks a bound: a network's layout pads every layer to whole vectors.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from seatview._compiler.interpreter import python_form
from seatview._compiler.numba_internals import cgutils
from seatview._compiler.record import Array

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_PLACES = ir.VectorType(ir.IntType(32), LANES)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("float32x16")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_VECTOR = _VectorType()


def _emitting(result: Callable[..., Any]) -> Callable[..., Any]:
    """Code for an intrinsic that needs only the builder and its arguments."""
    return lambda context, builder, signature, args: result(builder, *args)


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), value, _PLACES.element(0))
    return builder.shuffle_vector(first, _FLOATS(None), _PLACES(None))


@intrinsic
def load(_: Any, floats: Any, start: Any) -> Any:
    """floats[start : start + 16]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(
            builder.bitcast(_item(context, builder, signature, args), _FLOATS.as_pointer()), align=4
        )

    return _VECTOR(floats, types.int64), emit


@python_form(load)
def _interpret_load(floats: Array, start: int) -> Array:
    return np.asarray(floats)[start : start + LANES].reshape(LANES).copy()


@intrinsic
def store(_: Any, floats: Any, start: Any, vector: Any) -> Any:
    """floats[start : start + 16] = vector"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(
            args[2], builder.bitcast(_item(context, builder, signature, args), _FLOATS.as_pointer()), 4
        )

    return types.none(floats, types.int64, _VECTOR), emit


@python_form(store)
def _interpret_store(floats: Array, start: int, vector: Array) -> None:
    np.asarray(floats)[start : start + LANES] = vector


@intrinsic
def broadcast(_: Any, floats: Any, index: Any) -> Any:
    """floats[index], in every lane"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _in_every_lane(builder, builder.load(_item(context, builder, signature, args)))

    return _VECTOR(floats, types.int64), emit


@python_form(broadcast)
def _interpret_broadcast(floats: Array, index: int) -> Array:
    return np.full(LANES, np.asarray(floats)[index], np.float32)


@intrinsic
def zeros(_: Any) -> Any:
    """0 in every lane"""
    return _VECTOR(), _emitting(lambda builder: _FLOATS(None))


@python_form(zeros)
def _interpret_zeros() -> Array:
    return np.zeros(LANES, np.float32)


@intrinsic
def add(_: Any, first: Any, second: Any) -> Any:
    """first + second"""
    return _VECTOR(_VECTOR, _VECTOR), _emitting(ir.IRBuilder.fadd)


@python_form(add)
def _interpret_add(first: Array, second: Array) -> Array:
    return first + second


@intrinsic
def add_product(_: Any, start: Any, first: Any, second: Any) -> Any:
    """start + first * second, in one instruction where the processor has it"""

    def fused(builder: Any, start: Any, first: Any, second: Any) -> Any:
        signature = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(function, [first, second, start])

    return _VECTOR(_VECTOR, _VECTOR, _VECTOR), _emitting(fused)


@python_form(add_product)
def _interpret_add_product(start: Array, first: Array, second: Array) -> Array:
    return start + first * second


@intrinsic
def where_positive(_: Any, gate: Any, vector: Any) -> Any:
    """`vector`, with 0 in the lanes where `gate` is 0 or less. NaN opens the gate, so that it is noticed."""

    def gated(builder: Any, gate: Any, vector: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<=", gate, _FLOATS(None)), _FLOATS(None), vector)

    return _VECTOR(_VECTOR, _VECTOR), _emitting(gated)


@python_form(where_positive)
def _interpret_where_positive(gate: Array, vector: Array) -> Array:
    return np.where(gate <= 0, np.float32(0), vector)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, half upon half"""

    def summed(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            places = ir.VectorType(_PLACES.element, half)
            low, high = (places(list(range(start, start + half))) for start in (0, half))
            vector = builder.fadd(*(builder.shuffle_vector(vector, vector, part) for part in (low, high)))
        return builder.extract_element(vector, _PLACES.element(0))

    return types.float32(_VECTOR), _emitting(summed)


@python_form(total)
def _interpret_total(vector: Array) -> float:
    return float(vector.sum())
