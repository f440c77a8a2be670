"""Ask for memory before it is needed. This works in kernels only."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from seatview._compiler.interpreter import python_form
from seatview._compiler.numba_internals import cgutils
from seatview._compiler.record import Array

_CACHE_LINE = 64
_BYTE, _FLAG = ir.IntType(8), ir.IntType(32)
_TO_WRITE, _KEEP_NEAR, _DATA = _FLAG(1), _FLAG(3), _FLAG(1)


@intrinsic
def prefetch(_: Any, array: Any, row: Any, size: Any) -> Any:
    """Start loading the first `size` bytes of a row. It is a hint, and safe beyond the array's end."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        struct = context.make_array(array)(context, builder, args[0])
        start = builder.mul(args[1], builder.extract_value(struct.strides, 0))
        first = builder.gep(builder.bitcast(struct.data, _BYTE.as_pointer()), [start])
        kind = ir.FunctionType(ir.VoidType(), [first.type, _FLAG, _FLAG, _FLAG])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        zero, step = start.type(0), start.type(_CACHE_LINE)
        with cgutils.for_range_slice(builder, zero, args[2], step) as (offset, _):
            builder.call(hint, [builder.gep(first, [offset]), _TO_WRITE, _KEEP_NEAR, _DATA])

    return types.none(array, types.int64, types.int64), emit


@python_form(prefetch)
def _interpret_prefetch(array: Array, row: int, size: int) -> None:
    """A hint changes no result."""
