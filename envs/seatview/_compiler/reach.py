"""What the code of a kernel names, and that of the kernels that it calls."""

import dis
from collections.abc import Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it names."""
    return {name for part in nested_code(code) for name in part.co_names}


def attributes_read(kernels: Iterable[Any], trusted: tuple[str, ...]) -> set[str]:
    """Those that these kernels read, or any that they reach outside the `trusted` packages."""
    found: set[str] = set()
    waiting, seen = list(kernels), set()
    while waiting:
        function = getattr(waiting.pop(), "py_func", None)
        if function is None or function in seen or str(function.__module__).startswith(trusted):
            continue
        seen.add(function)
        for part in nested_code(function.__code__):
            found |= {step.argval for step in dis.get_instructions(part) if step.opname == "LOAD_ATTR"}
        names = names_in(function.__code__)
        values = [function.__globals__.get(name) for name in names]
        values += [cell.cell_contents for cell in function.__closure__ or ()]
        modules = [value for value in values if isinstance(value, ModuleType)]
        waiting += values + [vars(module).get(name) for module in modules for name in names]
    return found


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of each function or comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)
