"""Why a kernel does not compile, in its author's terms. Any other error keeps its first line."""

import builtins
import difflib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

import numba

from seatview._compiler.record import Record

_ALLOCATES = re.compile(
    r"NRT required|NRT is disabled|_ol_array_allocate|Only accept returning of array passed"
)
_NO_ALLOCATING = (
    "A kernel cannot allocate, as a new array, list or string, whole-array arithmetic and a copy between "
    "slices do. Write the loop, or use local or local_array."
)
_PREAMBLE = re.compile(r"\x1b\[[\d;]*m|Failed in \w+ mode pipeline \(step: [^)]*\)")
_RECORD = re.compile(r"(?:unaligned )?Record\(\w+\[.*?;\d+;(?:True|False)\)(?!;offset)")
_OPERATORS = {"getitem": "indexing", "setitem": "storing an item", "static_setitem": "storing an item"}
_STATEMENTS = {"IMPORT_NAME": "import", "STORE_GLOBAL": "assignment to a global"}


def named_values(function: FunctionType) -> dict[str, Any]:
    """The globals and the enclosing variables that a function can name."""
    values = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    return values


def reason_for(function: FunctionType, error: Exception) -> str:
    """A sentence or two on an error that arose in this function's own code."""
    text, values = _with_plain_types(_PREAMBLE.sub("", str(error)).strip()), named_values(function)
    if isinstance(error, KeyError) and (record := _record_in_hand(error)):
        return _no_member(record, error.args[0])
    if found := re.search(r"NameError: name '(\w+)' is not defined", text):
        known = [*values, *function.__code__.co_varnames, *vars(builtins)]
        return f"{found[1]} is not defined.{_guess(found[1], known)}"
    if found := re.search(r"Variable '(\w+)' is not defined", text):
        return f"{found[1]} is used before it has a value."
    if found := re.search(r"module '([\w.]+)' has no attribute '(\w+)'", text):
        return f"{found[1]} has no {found[2]}.{_guess(found[2], dir(sys.modules.get(found[1])))}"
    if found := re.search(r"(?:Untyped global name|assigned to variable) '(\w+)'", text):
        return _unusable(found[1], values.get(found[1], vars(builtins).get(found[1])))
    if found := re.search(r"Cannot bind .* to signature '(.*)' due to \"TypeError: (.*?)\"", text):
        parameters = re.sub(r": ('[^']*'|[^,()]*)", "", found[1].partition(" -> ")[0])
        return f"The call does not fit the parameters {parameters}: {found[2]}."
    if found := re.search(r"Cannot cast (.+?) to (.+?):", text):
        return f"This needs {found[2]}, not {found[1]}."
    if "numpy_take" in text and "native lowering" in str(error):  # Numba's way to cast an array to a number
        return "This needs a number, not an array."
    if _ALLOCATES.search(text):
        return _NO_ALLOCATING
    if found := re.search(r"Cannot unify (.+) and (.+?) for '([^.']+)", text):
        subject = found[3] if found[3].isidentifier() else "This value"
        return f"{subject} is {found[1]} on one path and {found[2]} on another."
    if found := re.search(r"Can't unify return type from the following types: (.*)", text):
        return f"It returns different types: {found[1]}."
    if "The use of yield in a closure" in text:
        return "A kernel cannot use a generator expression. Write the loop."
    if found := re.search(r"unsupported opcode \((\w+)\)", text):
        return f"A kernel cannot use {_STATEMENTS.get(found[1], f'this syntax ({found[1]})')}."
    if found := re.search(r"No implementation of function .*\s+>>> (\S+?)\((.*)\)", text):
        detail = re.search(r"RequireLiteralValue: (.*)", text)
        return detail[1] if detail else f"{_OPERATORS.get(found[1], found[1])} does not work on ({found[2]})."
    if found := re.search(r"Invalid use of getiter with parameters \((.*)\)", text):
        return f"A loop cannot run over {found[1]}."
    if found := re.search(r"Unknown attribute '(\w+)' of type (.*)", text):
        return f"{found[2]} has no member {found[1]}."
    first_line = text.partition("\n")[0].partition(". Raised from")[0].rstrip(". ")
    return f"Numba cannot compile this: {first_line or type(error).__name__}."


def _guess(name: str, known: Iterable[str]) -> str:
    by_lower_case = {other.lower(): other for other in known if other != name}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[close[0]]}?" if close else ""


def _no_member(record: Any, name: str) -> str:
    title = _with_plain_types(str(record))
    if name == "__call__":
        return f"A kernel makes a record with local({title})."
    guess = _guess(name, record.fields) or f" Its members are: {', '.join(record.fields)}."
    return f"{title} has no member {name}.{guess}"


def _unusable(name: str, value: Any) -> str:
    if value is breakpoint:
        return "Compiled code cannot stop here. Set SEATVIEW_INTERPRET=1 to run kernels as Python."
    if isinstance(value, FunctionType):
        return f"{name} is a plain Python function. A kernel can call it once it has @kernel."
    if callable(value):
        return f"A kernel cannot call {name}."
    kind = type(value).__name__
    return f"A kernel cannot read the {kind} {name}. A constant is a number, a tuple or a NumPy array."


def _record_in_hand(error: Exception) -> Any:
    """The record type in the frame that raised the error."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    variables = trace.tb_frame.f_locals.values() if trace else ()
    return next((value for value in variables if isinstance(value, numba.types.Record)), None)


def _record_classes(base: type[Record] = Record) -> Iterator[type[Record]]:
    for record in base.__subclasses__():
        yield record
        yield from _record_classes(record)


def _with_plain_types(text: str) -> str:
    """Numba spells a record out member by member, and marks how it came by each number."""
    if "Record(" in text:
        names = {str(numba.from_dtype(record.dtype)): record.__name__ for record in _record_classes()}
        for spelling in sorted(names, key=len, reverse=True):
            text = text.replace(spelling, names[spelling])
    text = re.sub(r"Literal\[(\w+)\]\([^()]*\)", r"\1", _RECORD.sub("record", text))
    text = re.sub(r"nestedarray\((\w+), \([\d, ]*\)\)|array\((\w+), \dd, \w\)", r"array of \1\2", text)
    return re.sub(r"\bnone\b", "None", text).replace("unicode_type", "str")
