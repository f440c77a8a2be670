"""Write 16 floats of an observation with one vector instruction. For compiled code only.

Neither function checks a bound: `codec` makes sure that there is room for all 16.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANES = 16

_WORDS = ir.VectorType(ir.IntType(16), LANES)
_INTS = ir.VectorType(ir.IntType(32), LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _splat(builder: Any, value: Any) -> Any:
    """A 64-bit integer in each of 16 lanes of 32 bits."""
    first = builder.insert_element(_INTS(None), builder.trunc(value, _INTS.element), _INTS.element(0))
    return builder.shuffle_vector(first, _INTS(None), _INTS(None))


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, index: Any, vector: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


@intrinsic
def write_bits(_: Any, out: Any, start: Any, bits: Any) -> Any:
    """out[start + k] = bit k of bits"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        masked = builder.and_(_splat(builder, args[2]), _INTS([1 << lane for lane in range(LANES)]))
        floats = builder.select(builder.icmp_signed("!=", masked, _INTS(None)), _FLOATS(1.0), _FLOATS(0.0))
        builder.store(floats, _pointer(context, builder, out, args[0], args[1], _FLOATS), align=4)

    return types.none(out, types.int64, types.int64), emit


@intrinsic
def write_scaled(_: Any, out: Any, start: Any, words: Any, source: Any, least: Any, span: Any) -> Any:
    """out[start + k] = (words[source + k] - least) / span"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values = builder.load(_pointer(context, builder, words, args[2], args[3], _WORDS), align=2)
        above = builder.sub(builder.sext(values, _INTS), _splat(builder, args[4]))
        # A true division rounds alike on every machine, and never gives more than 1.
        scaled = builder.fdiv(
            builder.sitofp(above, _FLOATS), builder.sitofp(_splat(builder, args[5]), _FLOATS)
        )
        builder.store(scaled, _pointer(context, builder, out, args[0], args[1], _FLOATS), align=4)

    return types.none(out, types.int64, words, types.int64, types.int64, types.int64), emit
