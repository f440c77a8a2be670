"""Every private part of Numba that kernels need, so that a release which moves one gives a clear error.

The parts that only the compile cache needs are in `cache`, which can do without them.
"""

import numba

from seatview.errors import UnsupportedNumba

TESTED = "0.66", "0.67", "0.68"


def unsupported(problem: Exception) -> UnsupportedNumba:
    """The error for a Numba that does not work as the tested ones do."""
    cause = f"{type(problem).__name__}: {str(problem).strip().partition(chr(10))[0]}"
    return UnsupportedNumba(
        f"seatview does not work with Numba {numba.__version__}, in which an internal part has changed "
        f"({cause}). It is tested with {', '.join(TESTED)}. Upgrade seatview, or run: "
        f'pip install "numba=={TESTED[-1]}.*"'
    )


try:
    from numba.core import cgutils, serialize
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.errors import ForceLiteralArg, NumbaError, RequireLiteralValue, TypingError
    from numba.core.imputils import RefType, iternext_impl
    from numba.core.registry import CPUDispatcher
    from numba.core.typing import make_concrete_template
    from numba.np.arrayobj import populate_array

    # `jit` overrides these. Under another name they would never be called, and nothing else would tell.
    _OVERRIDDEN = CPUDispatcher.compile, CPUDispatcher.get_call_template, CPUDispatcher._compile_for_args
except (ImportError, AttributeError) as error:
    raise unsupported(error) from error

__all__ = [
    "CPUDispatcher",
    "ForceLiteralArg",
    "NumbaError",
    "RefType",
    "RequireLiteralValue",
    "TypingError",
    "cgutils",
    "global_compiler_lock",
    "iternext_impl",
    "make_concrete_template",
    "populate_array",
    "serialize",
    "unsupported",
]
