"""The two kinds of compiled function: kernels, which hold the logic, and drivers, which Python calls."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar, cast

from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing import make_concrete_template

from seatview.core.cache import DiskCache, fingerprint

F = TypeVar("F", bound=Callable[..., Any])

_SHARED = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Compiled(CPUDispatcher):
    def compile(self, sig: tuple[Any, ...]) -> Any:
        # Numba names machine code after a counter that restarts in each process. Two games' closures,
        # cached by two processes, could then share a name, and the linker would run one for the other.
        with global_compiler_lock:
            if tuple(sig) not in self.overloads:
                self.py_func.__qualname__ = f"{self.py_func.__name__}_{fingerprint(self.py_func, sig)}"
            return super().compile(sig)


class _Kernel(_Compiled):
    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> tuple[Any, ...]:
        # Every integer travels as int64, so a kernel compiles once, whatever fields its callers pass.
        pysig, args = self._compiler.fold_argument_types(args, kws)
        args = tuple(map(_widen, args))
        self.compile(args)
        name = self.py_func.__name__
        return make_concrete_template(name, name, [self.overloads[args].signature]), pysig, args, {}

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{self.py_func.__name__} is a kernel: call it from a kernel or a driver.")


def _widen(numba_type: Any) -> Any:
    plain = types.unliteral(numba_type)
    return types.int64 if isinstance(plain, types.Integer) and plain != types.uint64 else plain


def _kernel(function: F, **options: Any) -> F:
    return cast(F, _Kernel(function, targetoptions={**_SHARED, "no_cpython_wrapper": True, **options}))


def _driver(function: F, **options: Any) -> F:
    compiled = _Compiled(function, targetoptions={**_SHARED, **options})
    compiled._cache = DiskCache(function)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function for other compiled code to call. It cannot allocate: see `memory.local`."""
    return _kernel(function, _nrt=False)


def allocating_kernel(function: F) -> F:
    """A kernel that may create NumPy arrays. Only allocating kernels and drivers may call it."""
    return _kernel(function, _nrt=True)


def inline_kernel(function: F) -> F:
    """A kernel that is pasted into its caller, and so may return a `memory.local` record."""
    return _kernel(function, _nrt=False, inline="always")


def driver(function: F) -> F:
    """Compile a function for Python to call, on first use, and keep it in the compile cache."""
    return _driver(function, _nrt=False)


def allocating_driver(function: F) -> F:
    """A driver that may create NumPy arrays, or call kernels that do."""
    return _driver(function, _nrt=True)
