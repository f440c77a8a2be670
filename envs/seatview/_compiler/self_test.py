"""A small driver that uses each way in which the kernels lean on Numba's internals.

It is kept in the compile cache like any other, so it compiles once for each version of Numba.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from seatview._compiler.bit_instructions import MEMBERS
from seatview._compiler.memory_instructions import copy, local, local_array, words
from seatview._compiler.numba_internals import unsupported
from seatview._compiler.record import Array, Record, Small


class _Sample(Record):
    items: Small


@MEMBERS.replaces
def _members(bits: int) -> Any:
    """It exists in compiled code only."""


def self_test(kernel: Callable[[Any], Any], driver: Callable[[Any], Any]) -> None:
    """Raise UnsupportedNumba unless these decorators give code that compiles and computes the right thing."""

    def total(items: int) -> int:
        result = 0
        for item in _members(items):
            result += item
        return result

    def probe(samples: Array) -> int:
        sample, totals = local(_Sample), local_array(np.int64, 1)
        copy(sample, samples[0])
        totals[0] = compiled_total(words(sample)[0])
        return totals[0]

    try:
        compiled_total = kernel(total)
        result = driver(probe)(np.array([(0b101010,)], _Sample.dtype))
        if result != 1 + 3 + 5:
            raise ArithmeticError(f"a kernel computes {result} for 1 + 3 + 5")
    except MemoryError:
        raise
    except Exception as error:
        raise unsupported(error) from error
