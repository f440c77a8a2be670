"""Before NumPy 2, an array of whole numbers on Windows has 32 bits unless a value or a dtype asks for more.

Run as a script, this prints the tables of every module as such a NumPy would build them.
"""

import builtins
import hashlib
import importlib
import importlib.util
import json
import os
import pkgutil
from pathlib import Path
from types import ModuleType

import numpy as np

PACKAGES = [
    "seatview",
    "seatview_baselines",
    *["seatview_training"] * bool(importlib.util.find_spec("torch")),
]
MAKERS = "arange", "array", "asarray", "full", "indices", "repeat", "tile", "where", "zeros", "ones", "empty"


def narrowed(make):
    def narrow(*args, **kwargs):
        made, given = make(*args, **kwargs), [*args, *kwargs.values()]
        wide = any(each is np.int64 or getattr(each, "dtype", None) == np.int64 for each in given)
        if isinstance(made, np.ndarray) and made.dtype == np.int64 and not wide:
            small = made.astype(np.int32)
            return small if np.array_equal(small, made) else made
        return made

    return narrow


def windows_numpy():
    module = ModuleType("numpy")
    vars(module).update(vars(np), **{name: narrowed(getattr(np, name)) for name in MAKERS})
    return module


def tables():
    """A digest of each array and whole number that a module holds, but for the id of this process."""
    found = {}
    for package in PACKAGES:
        for each in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            if each.name.endswith("__main__") or each.name.endswith("sb3"):
                continue
            for name, value in vars(importlib.import_module(each.name)).items():
                if name.isupper() and isinstance(value, np.ndarray | np.integer | int):
                    values = np.asarray(value)
                    if values.dtype.kind in "biu" and values.tolist() != os.getpid():
                        found[f"{each.name}.{name}"] = hashlib.sha256(values.astype(np.int64)).hexdigest()
    return found


def test_the_stand_in_overflows_as_windows_does():
    windows = windows_numpy()
    assert (1 << windows.arange(52))[40] != 2**40
    assert (1 << windows.arange(52, dtype=np.int64))[40] == windows.array([2**40])[0] == 2**40


def test_every_table_is_the_same_with_a_default_int_of_32_bits(python):
    here, there = tables(), json.loads(python(Path(__file__)))
    assert len(here) > 100
    assert [name for name in here if here[name] != there[name]] == []


if __name__ == "__main__":
    stand_in, plain_import = windows_numpy(), builtins.__import__

    def import_stand_in(name, importer=None, *args, **kwargs):
        ours = (importer or {}).get("__name__", "").partition(".")[0] in PACKAGES
        return stand_in if ours and name == "numpy" else plain_import(name, importer, *args, **kwargs)

    builtins.__import__ = import_stand_in
    print(json.dumps(tables()))
