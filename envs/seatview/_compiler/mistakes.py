"""Numba's account of a kernel that does not compile, reduced to one line of its author's source."""

import dis
import linecache
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from seatview._compiler.mistake_reasons import named_values, reason_for
from seatview._compiler.numba_internals import TypingError
from seatview.errors import KernelError

_LIBRARY = __name__.partition(".")[0]  # the baselines' and the trainer's packages begin with this too
_PLACE_IN_TEXT = re.compile(r'(?:\bat|Raised from) ([^\n"]+?) \((\d+)\)|File "([^"\n]+)", line (\d+)')
_TICKET = re.compile(r"\[mistake (\d+)\]")


@dataclass(frozen=True)
class _Place:
    file: str
    line: int
    in_library: bool

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()


@dataclass(frozen=True)
class _Mistake:
    reason: str
    place: _Place
    kernel: str

    def __str__(self) -> str:
        source = f" `{self.place.text}`:" if self.place.text else ""
        return f"{self.place.file}:{self.place.line}: in {self.kernel}:{source} {self.reason}"


# Numba hands only the text of a callee's error on to its caller, so the text holds an index into this.
_mistakes: list[_Mistake] = []


def typing_error(function: FunctionType, error: Exception) -> Exception:
    """A kernel's failure as its caller gets it. That is not final: Numba may try again with other types."""
    _mistakes.append(_diagnose(function, error))
    return TypingError(f"{_mistakes[-1]} [mistake {len(_mistakes) - 1}]")


def kernel_error(function: FunctionType, error: Exception) -> KernelError:
    """A driver's failure as Python gets it."""
    return KernelError(str(_diagnose(function, error)))


def recursion_error(function: FunctionType) -> KernelError:
    """For a kernel that calls itself."""
    reason = "A kernel cannot call itself, even through others. Keep a stack in a local_array."
    return KernelError(str(_Mistake(reason, *_heading(function))))


def _diagnose(function: FunctionType, error: Exception) -> _Mistake:
    place = _place_of(function, error)
    if ticket := _TICKET.search(str(error)):
        inner = _mistakes[int(ticket[1])]
        if place.in_library or not inner.place.in_library:
            return inner
        # The library's own kernels are sound, so the author has passed one of them the wrong thing.
        reason = f"These arguments do not suit {inner.kernel}, at `{inner.place.text}`: {inner.reason}"
        return _Mistake(reason, place, function.__name__)
    reason = reason_for(function, error)
    if place.in_library and (hook := _hook_at(function, place)):
        if isinstance(hook, FunctionType):
            return _Mistake("Compiled code calls this function, so it needs @kernel.", *_heading(hook))
        if "Cannot bind" not in str(error):
            reason = f"It does not return what its caller needs: {reason}"
        return _Mistake(f"{reason} It is called at `{place.text}`.", *_heading(hook.py_func))
    return _Mistake(reason, place, function.__name__)


def _in_library(function: Any) -> bool:
    return str(function.__module__).startswith(_LIBRARY)


def _hook_at(function: FunctionType, place: _Place) -> Any:
    """The author's function that this line of the library calls, if it calls one."""
    values = named_values(function)
    called = [values.get(name) for name in re.findall(r"(\w+)\(", place.text)]
    hooks = [hook for hook in called if isinstance(getattr(hook, "py_func", hook), FunctionType)]
    own = [hook for hook in hooks if not _in_library(getattr(hook, "py_func", hook))]
    return min(own, key=lambda hook: hasattr(hook, "py_func"), default=None)


def _heading(function: FunctionType) -> tuple[_Place, str]:
    """The line of the `def`, which comes after any decorators, and the function's name."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    skipped = next((index for index, line in enumerate(lines) if re.search(r"\b(def|lambda)\b", line)), 0)
    return _Place(code.co_filename, code.co_firstlineno + skipped, _in_library(function)), function.__name__


def _place_of(function: FunctionType, error: Exception) -> _Place:
    own_file, values = function.__code__.co_filename, named_values(function)
    heading = _heading(function)[0]
    for file, line in _locations(error):
        if file == own_file:
            return _Place(file, line, heading.in_library)
        # Another file is that of an inline kernel. In place of a line of the library, show the call.
        for use in dis.get_instructions(function):
            inlined = getattr(values.get(str(use.argval)), "py_func", None)
            if inlined and inlined.__code__.co_filename == file and use.positions and use.positions.lineno:
                call = _Place(own_file, use.positions.lineno, heading.in_library)
                return call if _in_library(inlined) else _Place(file, line, False)
    return heading


def _locations(error: Exception) -> Iterator[tuple[str, int]]:
    """Where Numba says that it was. For some errors, such as an unknown member, only its frames know."""
    known: list[Any] = []
    trace = error.__traceback__
    while trace:
        variables, trace = trace.tb_frame.f_locals, trace.tb_next
        known += [
            variables.get("loc"),
            *(getattr(variables.get(name), "loc", None) for name in ("self", "stmt")),
        ]
    stated: Any = getattr(error, "loc", None)
    if hasattr(stated, "filename"):
        yield stated.filename, stated.line
    for found in _PLACE_IN_TEXT.finditer(str(error)):
        yield os.path.abspath(found[1] or found[3]), int(found[2] or found[4])
        yield found[1] or found[3], int(found[2] or found[4])
    yield from ((loc.filename, loc.line) for loc in reversed(known) if hasattr(loc, "filename"))
