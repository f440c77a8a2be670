"""Counters that threads share, as items of an int64 array. These work in kernels only.

A thread that reads a count also sees all that was written before the additions that make it up.
"""

import threading
from typing import Any

from numba import types
from numba.extending import intrinsic

from seatview._compiler.interpreter import python_form
from seatview._compiler.record import Array

_adding = threading.Lock()


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


@intrinsic
def fetch_and_add(_: Any, counters: Any, index: Any, amount: Any) -> Any:
    """counters[index] += amount, in one piece. It gives the count from before."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _item(context, builder, signature, args), args[2], "acq_rel")

    return types.int64(counters, types.int64, types.int64), emit


@python_form(fetch_and_add)
def _interpret_fetch_and_add(counters: Array, index: int, amount: int) -> int:
    with _adding:
        counters[index] += amount
        return counters[index] - amount


@intrinsic
def fetch(_: Any, counters: Any, index: Any) -> Any:
    """counters[index], read afresh each time."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_item(context, builder, signature, args), "acquire", 8)

    return types.int64(counters, types.int64), emit


@python_form(fetch)
def _interpret_fetch(counters: Array, index: int) -> int:
    return counters[index]
