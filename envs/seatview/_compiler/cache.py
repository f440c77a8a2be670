"""The compile cache: one file per driver, named after everything that its machine code depends on.

Numba's own cache watches only the file that defines a function, so it misses an edit to a rule that a
driver calls. Here the name of a file is a hash of the driver's code, of every kernel and constant that it
reaches, and of the compiler, the processor and the bounds-check setting. Files are written whole and
carry a checksum, so processes can share the folder, and any failure of the cache only costs time.
"""

import dis
import hashlib
import inspect
import logging
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba import config
from platformdirs import user_cache_path

from seatview._compiler.numba_internals import serialize
from seatview._compiler.reach import nested_code

_CHECKSUM_SIZE = hashlib.sha256().digest_size
_LIBRARIES = ("builtins", "math", "numba", "numpy")

_callers: list[FunctionType] = []  # of the function being hashed; Numba's compiler lock guards it


class Recursion(Exception):
    """The function that is its argument calls itself, directly or through other kernels."""


def cache_folder() -> Path:
    """Where compiled code is kept: `SEATVIEW_CACHE` if it is set, else the user's cache folder."""
    return Path(os.environ.get("SEATVIEW_CACHE") or user_cache_path("seatview"))


def fingerprint(function: Any, signature: tuple[Any, ...]) -> str:
    """A hash that changes whenever this kernel, given these argument types, would compile differently."""
    return _digest(_value_digest(function), repr(tuple(signature)), _compiler_digest())


@cache
def report_failure(problem: str) -> None:
    """Say once why each start is going to be slow."""
    logging.getLogger(__name__).warning("seatview compiles without its cache, which failed with %s.", problem)


class DiskCache:
    """The two methods that a Numba dispatcher calls on its cache. `jit` compiles without one that raises."""

    cache_path = None

    def __init__(self, function: Any) -> None:
        self.function = function

    def load_overload(self, signature: tuple[Any, ...], context: Any) -> Any:
        path = self._path(signature, context)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        try:
            return _rebuild(payload, context)
        except Exception as error:  # the file is then written anew
            report_failure(type(error).__name__)
            return None

    def save_overload(self, signature: tuple[Any, ...], result: Any) -> None:
        if result.library.has_dynamic_globals:  # it holds addresses that are valid in this process only
            return
        payload = serialize.dumps((_allocates(self.function), result._reduce()))
        path = self._path(signature, result.target_context)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.TemporaryDirectory(dir=path.parent) as folder:
                draft = Path(folder, path.name)
                draft.write_bytes(hashlib.sha256(payload).digest() + payload)
                draft.replace(path)

    def _path(self, signature: tuple[Any, ...], context: Any) -> Path:
        key = _digest(fingerprint(self.function, signature), repr(context.codegen().magic_tuple()))
        return cache_folder() / f"{self.function.py_func.__name__}-{key}.bin"


def _rebuild(payload: bytes, context: Any) -> Any:
    # Imported here, so that a Numba which has moved them costs only the cache.
    from numba.core.compiler import CompileResult
    from numba.core.runtime import rtsys

    allocates, reduced = pickle.loads(payload)
    if allocates:
        rtsys.initialize(context)
    return CompileResult._rebuild(context, *reduced)


@cache
def _allocates(compiled: Any) -> bool:
    """Whether it needs Numba's runtime, which takes time to start, and without which it would crash."""
    if compiled.targetoptions.get("_nrt", True):
        return True
    return any(_allocates(value) for value in _reached(compiled.py_func) if hasattr(value, "py_func"))


def _digest(*parts: str | bytes) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def _compiler_digest() -> str:
    versions = sys.version, np.__version__, numba.__version__, llvmlite.__version__
    settings = repr((config.BOUNDSCHECK, int(config.OPT), config.DEBUGINFO_DEFAULT))
    return _digest(*versions, settings, _module_digest(__name__))


@cache
def _function_digest(function: FunctionType) -> str:
    """The function's code, and every value that the code can name."""
    if function in _callers:
        raise Recursion(function)
    bodies = [
        _digest(code.co_code, *code.co_names, *code.co_freevars) for code in nested_code(function.__code__)
    ]
    _callers.append(function)
    try:
        values = [_value_digest(value) for value in _reached(function)]
    finally:
        _callers.pop()
    # Loading compiled code imports the modules that it came from, so a moved file must compile anew.
    return _digest(str(function.__module__), *bodies, *values)


def _reached(function: FunctionType) -> list[Any]:
    codes = list(nested_code(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    loaded = {op.argval for code in codes for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    values = [function.__globals__.get(name) for name in sorted(loaded)]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    members = [vars(module).get(name) for module in filter(_is_own_module, values) for name in names]
    values += [member for member in members if getattr(member, "py_func", None) is not function]
    values += [function.__defaults__]
    return values + [value for code in codes for value in code.co_consts if not inspect.iscode(value)]


def _is_own_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES


def _value_digest(value: Any) -> str:
    if hasattr(value, "py_func"):
        compiler = _module_digest(type(value).__module__)
        return _digest(_function_digest(value.py_func), repr(value.targetoptions), compiler)
    if isinstance(value, np.ndarray):
        return _digest(value.tobytes(), repr((value.dtype, value.shape)))
    if isinstance(value, tuple):
        return _digest(*map(_value_digest, value))
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type) and isinstance(getattr(value, "dtype", None), np.dtype):  # a record
        return repr(vars(value)["dtype"])
    if callable(value):  # a primitive, written in LLVM in its own module or in that of its instructions
        return _digest(value.__name__, _module_digest(getattr(value, "instructions", value).__module__))
    return repr(value)


@cache
def _module_digest(name: str) -> str:
    if name.partition(".")[0] in _LIBRARIES:
        return name
    return _digest(Path(inspect.getfile(sys.modules[name])).read_bytes())
