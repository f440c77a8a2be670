"""Copies of compiled functions that check every index, and so does each kernel that they call."""

from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

from numba import config

from seatview._compiler.reach import names_in

F = TypeVar("F", bound=Callable[..., Any])

_LIBRARIES = ("math", "numba", "numpy")
_copies: dict[Any, Any] = {}


def with_bounds_checks(compiled: F) -> F:
    """The kernel or driver, such that an index out of range raises IndexError."""
    return compiled if config.BOUNDSCHECK else cast(F, _checked(compiled, set()))


def _checked(value: Any, names: set[str]) -> Any:
    """`names` are those that the code which reaches this value can ask of it."""
    if isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES:
        module = ModuleType(value.__name__)
        vars(module).update(vars(value))
        for name in names & vars(value).keys():
            setattr(module, name, _checked(getattr(value, name), names - {name}))
        return module
    if not hasattr(value, "overloads"):  # no Numba dispatcher
        return value
    if value not in _copies:
        original = value.py_func
        scope, cells = dict(original.__globals__), tuple(CellType() for _ in original.__closure__ or ())
        function = FunctionType(original.__code__, scope, original.__name__, original.__defaults__, cells)
        _copies[value] = type(value)(function, targetoptions={**value.targetoptions, "boundscheck": True})
        used = names_in(original.__code__)
        scope.update({name: _checked(scope[name], used) for name in used & scope.keys()})
        for cell, source in zip(cells, original.__closure__ or (), strict=True):
            cell.cell_contents = _checked(source.cell_contents, used)
    return _copies[value]
