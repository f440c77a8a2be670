"""What the functions of `bits` are in a kernel, where an integer has 64 bits: in LLVM, and interpreted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from seatview._compiler.interpreter import python_form
from seatview._compiler.machine_values import signed, unsigned
from seatview._compiler.numba_internals import RefType, cgutils, iternext_impl

F = TypeVar("F", bound=Callable[..., Any])

_ONE = ir.Constant(ir.IntType(64), 1)
_ZERO = ir.Constant(ir.IntType(64), 0)
_EMPTY_IS_DEFINED = ir.Constant(ir.IntType(1), 0)


@dataclass(frozen=True)
class Instructions:
    """A few instructions on one or two integers."""

    result: Any
    emit: Callable[..., Any]
    interpret: Callable[..., Any]

    def replaces(self, function: F) -> F:
        """Make kernels run these in place of the function, which Python goes on calling."""
        count = function.__code__.co_argcount

        @type_callable(function)
        def _typer(_: Any) -> Any:
            def result(first: Any, second: Any = None) -> Any:
                given = [first] if second is None else [first, second]
                fits = len(given) == count and all(isinstance(kind, types.Integer) for kind in given)
                return self.result if fits else None

            return result

        @lower_builtin(function, *[types.Integer] * count)
        def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            typed = zip(args, signature.args, strict=True)
            return self.emit(builder, *(context.cast(builder, arg, kind, types.int64) for arg, kind in typed))

        python_form(function)(self.interpret)
        vars(function)["instructions"] = self  # so that the compile cache notices an edit to this module
        return function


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


def _emit_bit(builder: Any, item: Any) -> Any:
    return builder.shl(_ONE, builder.and_(item, ir.Constant(item.type, 63)))


def _bit(item: int) -> int:
    return signed(1 << (int(item) & 63))


def _lowest(bits: int) -> int:
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


def _members(bits: int) -> Iterator[int]:
    left = unsigned(bits)
    while left:
        yield _lowest(left)
        left &= left - 1


BIT = Instructions(types.int64, _emit_bit, _bit)
FIRST_FEW = Instructions(
    types.int64, lambda b, count: b.sub(_emit_bit(b, count), _ONE), lambda count: signed(_bit(count) - 1)
)
HAS = Instructions(
    types.boolean,
    lambda b, bits, item: b.icmp_signed("!=", b.and_(bits, _emit_bit(b, item)), _ZERO),
    lambda bits, item: signed(bits) & _bit(item) != 0,
)
WITHOUT = Instructions(
    types.int64,
    lambda b, bits, item: b.and_(bits, b.not_(_emit_bit(b, item))),
    lambda bits, item: signed(bits) & ~_bit(item),
)
COUNT = Instructions(types.int64, lambda b, bits: b.ctpop(bits), lambda bits: unsigned(bits).bit_count())
LOWEST = Instructions(types.int64, lambda b, bits: b.cttz(bits, _EMPTY_IS_DEFINED), _lowest)
HIGHEST = Instructions(
    types.int64,
    lambda b, bits: b.sub(ir.Constant(bits.type, 63), b.ctlz(bits, _EMPTY_IS_DEFINED)),
    lambda bits: unsigned(bits).bit_length() - 1,
)
MEMBERS = Instructions(_Members(), cgutils.alloca_once_value, _members)
