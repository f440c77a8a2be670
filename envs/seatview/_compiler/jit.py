"""The two kinds of compiled function: kernels, which hold the logic, and drivers, which Python calls."""

import uuid
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType
from typing import Any, NoReturn, TypeVar, cast

from numba import config, types

from seatview._compiler.cache import DiskCache, Recursion, fingerprint, report_failure
from seatview._compiler.interpreter import INTERPRETING, InterpretedDriver, InterpretedKernel
from seatview._compiler.mistakes import kernel_error, recursion_error, typing_error
from seatview._compiler.numba_internals import (
    CPUDispatcher,
    ForceLiteralArg,
    global_compiler_lock,
    make_concrete_template,
    unsupported,
)
from seatview._compiler.self_test import self_test
from seatview.errors import KernelError

F = TypeVar("F", bound=Callable[..., Any])

_SHARED = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_NO_MISTAKES = ForceLiteralArg, KernelError, MemoryError  # or none that is still to be explained


class _Compiled(CPUDispatcher):
    def compile(self, sig: tuple[Any, ...]) -> Any:
        # Numba names machine code after a counter that restarts in each process. Two games' closures,
        # cached by two processes, could then share a name, and the linker would run one for the other.
        with global_compiler_lock:
            if tuple(sig) not in self.overloads:
                self.py_func.__qualname__ = f"{self.py_func.__name__}_{self._label(sig)}"
            return super().compile(sig)

    def _label(self, sig: tuple[Any, ...]) -> str:
        try:
            return fingerprint(self, sig)
        except Recursion as recursion:
            raise recursion_error(recursion.args[0]) from None
        except Exception:  # the cache fails in the same way, so this code is never stored
            return uuid.uuid4().hex


class _Kernel(_Compiled):
    def compile(self, sig: tuple[Any, ...]) -> Any:
        try:
            return super().compile(sig)
        except _NO_MISTAKES:
            raise
        except Exception as error:
            raise typing_error(self.py_func, error) from error

    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> tuple[Any, ...]:
        # Every integer travels as int64, so a kernel compiles once, whatever fields its callers pass.
        pysig, args = self._compiler.fold_argument_types(args, kws)
        args = tuple(map(_widen, args))
        self.compile(args)
        name = self.py_func.__name__
        return make_concrete_template(name, name, [self.overloads[args].signature]), pysig, args, {}

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{self.py_func.__name__} is a kernel: call it from a kernel or a driver.")


class _Cached(_Compiled):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._no_cache: Any = getattr(self, "_cache", None)
        self._cache: Any = DiskCache(self)

    def compile(self, sig: tuple[Any, ...]) -> Any:
        with global_compiler_lock:
            try:
                return super().compile(sig)
            except Exception as error:
                problem = type(error).__name__
            # If this works, the cache was at fault. If not, the kernels are, and the error says how.
            disk_cache, self._cache = self._cache, self._no_cache
            try:
                entry_point = super().compile(sig)
            finally:
                self._cache = disk_cache
            report_failure(problem)
            return entry_point


class _Driver(_Cached):
    def _compile_for_args(self, *args: Any, **kwargs: Any) -> Any:
        _check_numba()
        try:
            return super()._compile_for_args(*args, **kwargs)
        except _NO_MISTAKES:
            raise
        except Exception as error:
            raise kernel_error(self.py_func, error) from (error if config.FULL_TRACEBACKS else None)


@cache
def _check_numba() -> None:
    self_test(kernel, partial(_Cached, targetoptions={**_SHARED, "_nrt": False}))


def _widen(numba_type: Any) -> Any:
    plain = types.unliteral(numba_type)
    return types.int64 if isinstance(plain, types.Integer) and plain != types.uint64 else plain


def _declare(
    function: F, compiled: type[_Compiled], interpreted: type[InterpretedKernel], **options: Any
) -> F:
    if not isinstance(function, FunctionType):
        raise KernelError(f"A kernel is made of a plain function, once, not of {function!r}.")
    if INTERPRETING:
        return cast(F, interpreted(function))
    try:
        return cast(F, compiled(function, targetoptions={**_SHARED, **options}))
    except Exception as error:
        raise unsupported(error) from error


def _kernel(function: F, **options: Any) -> F:
    return _declare(function, _Kernel, InterpretedKernel, no_cpython_wrapper=True, **options)


def _driver(function: F, **options: Any) -> F:
    return _declare(function, _Driver, InterpretedDriver, **options)


def kernel(function: F) -> F:
    """Compile a function for other compiled code to call. It cannot allocate: see `local`.

    Args:
        function: Plain Python, in the subset that Numba compiles.
    """
    return _kernel(function, _nrt=False)


def allocating_kernel(function: F) -> F:
    """A kernel that may create NumPy arrays. Only allocating kernels and drivers may call it.

    Args:
        function: As for `kernel`.
    """
    return _kernel(function, _nrt=True)


def inline_kernel(function: F) -> F:
    """A kernel that is pasted into its caller, and so may return a `local` record.

    Args:
        function: As for `kernel`.
    """
    return _kernel(function, _nrt=False, inline="always")


def driver(function: F) -> F:
    """Compile a function for Python to call, on first use, and keep it in the compile cache.

    Args:
        function: As for `kernel`. Python passes it numbers and NumPy arrays.
    """
    return _driver(function, _nrt=False)


def allocating_driver(function: F) -> F:
    """A driver that may create NumPy arrays, or call kernels that do.

    Args:
        function: As for `driver`.
    """
    return _driver(function, _nrt=True)
