"""Sets of up to 63 things, held as integers. Each function works in Python and in kernels alike.

Union, intersection and difference are `a | b`, `a & b` and `a & ~b`; the empty set is 0.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

F = TypeVar("F", bound=Callable[..., Any])

_ONE = ir.Constant(ir.IntType(64), 1)
_ZERO = ir.Constant(ir.IntType(64), 0)
_EMPTY_IS_DEFINED = ir.Constant(ir.IntType(1), 0)


def _compiles_to(result: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Give a function of one or two integers a few instructions of its own in compiled code."""

    def register(function: F) -> F:
        @type_callable(function)
        def _typer(_: Any) -> Any:
            return lambda first, second=None: result if isinstance(first, types.Integer) else None

        @lower_builtin(function, *[types.Integer] * function.__code__.co_argcount)
        def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            typed = zip(args, signature.args, strict=True)
            return emit(builder, *(context.cast(builder, arg, kind, types.int64) for arg, kind in typed))

        return function

    return register


def _emit_bit(builder: Any, item: Any) -> Any:
    return builder.shl(_ONE, builder.and_(item, ir.Constant(item.type, 63)))


@_compiles_to(types.int64, _emit_bit)
def bit(item: int) -> int:
    """The set of this one item."""
    return 1 << int(item)


@_compiles_to(types.int64, lambda builder, count: builder.sub(_emit_bit(builder, count), _ONE))
def first_few(count: int) -> int:
    """The set of the items 0 to `count - 1`."""
    return bit(count) - 1


@_compiles_to(
    types.boolean, lambda b, bits, item: b.icmp_signed("!=", b.and_(bits, _emit_bit(b, item)), _ZERO)
)
def has(bits: int, item: int) -> bool:
    """Whether the item is in the set."""
    return bool(int(bits) & bit(item))


@_compiles_to(types.int64, lambda b, bits, item: b.and_(bits, b.not_(_emit_bit(b, item))))
def without(bits: int, item: int) -> int:
    """The set less this item."""
    return int(bits) & ~bit(item)


@_compiles_to(types.int64, lambda builder, bits: builder.ctpop(bits))
def count(bits: int) -> int:
    """How many items the set holds."""
    return int(bits).bit_count()


@_compiles_to(types.int64, lambda builder, bits: builder.cttz(bits, _EMPTY_IS_DEFINED))
def lowest(bits: int) -> int:
    """The lowest item of a set that is not empty."""
    return highest(bits & -bits)


@_compiles_to(types.int64, lambda b, bits: b.sub(ir.Constant(bits.type, 63), b.ctlz(bits, _EMPTY_IS_DEFINED)))
def highest(bits: int) -> int:
    """The highest item of a set, or -1 if it is empty."""
    return int(bits).bit_length() - 1


class _Members(types.SimpleIteratorType):
    """The type of `members(...)` in compiled code: a pointer to the items still to come."""

    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.IntType(64).as_pointer())


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.load(args[0])
    result.set_valid(builder.icmp_signed("!=", left, _ZERO))
    result.yield_(builder.cttz(left, _EMPTY_IS_DEFINED))
    builder.store(builder.and_(left, builder.sub(left, _ONE)), args[0])


@_compiles_to(_Members(), cgutils.alloca_once_value)
def members(bits: int) -> Iterator[int]:
    """The items of the set, lowest first: `for tile in members(hand)`."""
    return (item for item in range(highest(bits) + 1) if has(bits, item))


def set_of(items: Iterable[int]) -> int:
    """The set of these items. For Python only."""
    return sum({bit(item) for item in items})
