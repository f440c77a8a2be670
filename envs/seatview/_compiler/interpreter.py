"""Kernels as plain Python, under `SEATVIEW_INTERPRET=1`, for `pdb`, `print` and coverage.

A kernel's own code runs unchanged. Only the values that it can name are exchanged, on its first call,
which is also when Numba would fix them: tables for `machine_values`, and primitives for their Python forms.
"""

import os
import pickle
from collections.abc import Callable
from functools import cached_property, update_wrapper
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np

from seatview._compiler.machine_values import map_tuple, stored_as, to_kernel, to_python
from seatview._compiler.numba_internals import serialize

F = TypeVar("F", bound=Callable[..., Any])

_OFF = "", "0", "false", "no", "off"
INTERPRETING = os.environ.get("SEATVIEW_INTERPRET", "").strip().lower() not in _OFF or bool(
    numba.config.DISABLE_JIT
)

_python_forms: dict[tuple[str, str], Callable[..., Any]] = {}


def python_form(primitive: Any) -> Callable[[F], F]:
    """Name the function that interpreted kernels call in place of one that is written in LLVM."""

    def register(function: F) -> F:
        _python_forms[primitive.__module__, primitive.__name__] = function  # a pickled copy has these too
        return function

    return register


class InterpretedKernel:
    """It takes NumPy's arrays and records too, so that a test or a debugger can call it."""

    def __init__(self, function: Any) -> None:
        update_wrapper(self, function, updated=())
        self.py_func = function
        self.__code__ = function.__code__  # for `break step` in pdb

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*map(to_kernel, args), **{key: to_kernel(kwargs[key]) for key in kwargs})

    @cached_property
    def _function(self) -> FunctionType:
        source = self.py_func
        names = {name: _exchanged(value) for name, value in source.__globals__.copy().items()}
        names["__builtins__"] = source.__builtins__
        cells = tuple(CellType(_exchanged(cell.cell_contents)) for cell in source.__closure__ or ())
        return FunctionType(source.__code__, names, source.__name__, _exchanged(source.__defaults__), cells)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (type(self), serialize.dumps(self.py_func))  # by value, as a compiled kernel travels


def _reopen(kind: type[InterpretedKernel], function: bytes) -> InterpretedKernel:
    return kind(pickle.loads(function))


class InterpretedDriver(InterpretedKernel):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with np.errstate(all="ignore"):
            return to_python(super().__call__(*args, **kwargs))


def _exchanged(value: Any) -> Any:
    """What a kernel finds under a name that has this value."""
    if isinstance(value, ModuleType):
        return _Module(value)
    if isinstance(value, tuple):
        return map_tuple(_exchanged, value)
    if isinstance(value, type):
        return _Cast(value) if value in _NUMBER_TYPES else value
    if isinstance(value, numba.types.Number | numba.types.Boolean):
        return _Cast(np.dtype(str(value)).type)
    if numba.extending.is_jitted(value):  # an author's own @njit helper
        return InterpretedKernel(value.py_func)
    if isinstance(value, np.ndarray):
        value = value.view()
        value.flags.writeable = False  # compiled code cannot write to a table either
    elif callable(value):
        module, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
        if isinstance(value, np.ufunc) or module.partition(".")[0] == np.__name__:
            return _numpy_function(value)
        return _python_forms.get((module, name), value)
    return to_kernel(value)


def _numpy_function(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: to_kernel(function(*to_python(args), **kwargs))


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = value = _exchanged(getattr(self._module, name))
        return value


_NUMBER_TYPES = [np.dtype(code).type for code in np.typecodes["AllInteger"] + "?fd"]


class _Cast:
    """In place of a type such as `np.uint16`, which would refuse a negative number and not wrap it."""

    def __init__(self, kind: type) -> None:
        self.dtype = np.dtype(kind)

    def __call__(self, value: Any) -> Any:
        return to_kernel(self.dtype.type(stored_as(self.dtype, value)))
