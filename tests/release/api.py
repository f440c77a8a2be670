"""Writes down the release's names and signatures, and finds what has since been lost of them.

A module is a dict of its public names. Each has None if it is a plain value, its parameters as text if it is
a function, and a dict of members if it is a class, with the constructor under "()" and the bases under "<".
Only the writing looks at files: the check reaches everything by import and attribute, as a program does.
"""

import ast
import dis
import importlib
import inspect
import pkgutil
import re
from enum import Enum
from inspect import Parameter, Signature
from itertools import pairwise
from pathlib import Path

PACKAGES = "seatview", "seatview_baselines", "seatview_training"
PROTOCOLS = "__bool__", "__call__", "__enter__", "__exit__", "__getitem__", "__iter__", "__len__"
CALL, BASES = "()", "<"
_POSITIONAL = Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD
_VARIADIC = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD


def snapshot():
    modules = {}
    for package in PACKAGES:
        walked = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
        for path in [package, *(each.name for each in walked if not each.name.endswith("__main__"))]:
            module = importlib.import_module(path)
            modules[path] = {name: describe(getattr(module, name)) for name in _defined_in(module)}
    return modules


def _defined_in(module):
    names = list(getattr(module, "__all__", ()))
    for statement in ast.parse(Path(module.__file__).read_text("utf-8")).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif not isinstance(statement, ast.For):
            stores = [node for node in ast.walk(statement) if isinstance(getattr(node, "ctx", 0), ast.Store)]
            names += [node.id for node in stores if isinstance(node, ast.Name) and node.id in vars(module)]
    return sorted({name for name in names if not name.startswith("_")})


def describe(value):
    if not inspect.isclass(value):
        return _parameters(_signature(value))
    own = {*vars(value), *_attributes(value)}
    members = {
        name: _parameters(_method_signature(value, name))
        for name in sorted(own)
        if not name.startswith("_") or name in PROTOCOLS
    }
    bases = [f"{base.__module__}:{base.__name__}" for base in value.__bases__]
    bases = [base for base in bases if not re.match(r"typing:|builtins:object|.*:_", base)]
    return {CALL: _parameters(_signature(value)), **({BASES: " ".join(bases)} if bases else {}), **members}


def _attributes(cls):
    """Those that instances get: declared fields, and what the class's own methods set on `self`."""
    names = set(inspect.get_annotations(cls))
    for method in filter(inspect.isfunction, vars(cls).values()):
        ops = [op for op in dis.get_instructions(inspect.unwrap(method)) if op.opname != "EXTENDED_ARG"]
        for load, store in pairwise(ops):
            # Newer Pythons load two names at once.
            owner = load.argval[-1] if isinstance(load.argval, tuple) and load.argval else load.argval
            if store.opname == "STORE_ATTR" and owner == "self":
                names.add(store.argval)
    return names


def _signature(value):
    try:
        return inspect.signature(getattr(value, "py_func", value))
    except (TypeError, ValueError):
        return None


def _method_signature(cls, name):
    """As an instance's caller sees it."""
    member = inspect.getattr_static(cls, name, None)
    if inspect.isfunction(member):
        return _signature(member.__get__(object()))
    return _signature(getattr(cls, name)) if isinstance(member, classmethod | staticmethod) else None


def _parameters(signature):
    if signature is None:
        return None
    bare = [
        Parameter(each.name, each.kind, default=each.empty if each.default is each.empty else 0)
        for each in signature.parameters.values()
    ]
    return str(Signature(bare)).replace("=0", "=")


def losses(path, value, released):
    """What `value` no longer offers of its released description, a line for each."""
    if isinstance(released, str):
        yield from _refused(path, released, _signature(value))
    elif released is not None:
        yield from _class_losses(path, value, released)


def module_losses(path, released):
    module = importlib.import_module(path)
    for name, description in released.items():
        if hasattr(module, name):
            yield from losses(f"{path}.{name}", getattr(module, name), description)
        else:
            yield f"{path}.{name} is gone"


def _class_losses(path, cls, released):
    if not inspect.isclass(cls):
        yield f"{path} is no longer a class"
        return
    attributes = set().union(*map(_attributes, cls.__mro__))
    for name, description in released.items():
        if name == CALL:
            if not issubclass(cls, Enum):  # whose signature is Python's own, and changes with it
                yield from losses(path, cls, description)
        elif name == BASES:
            bases = [base for base in description.split() if not issubclass(cls, pkgutil.resolve_name(base))]
            yield from (f"{path} is no longer a {base}" for base in bases)
        elif name not in attributes and not any(name in vars(base) for base in cls.__mro__):
            yield f"{path}.{name} is gone"
        elif description:
            yield from _refused(f"{path}.{name}", description, _method_signature(cls, name))


def _refused(path, released, signature):
    """Try the shortest and the longest call, by position and by keyword. Each argument is its own name."""
    if re.fullmatch(r"\(\*\w+, \*\*\w+\)", released):  # a type alias, or it handed on all that it was given
        return
    if signature is None:
        yield f"{path} can no longer be called"
        return
    parameters = inspect.signature(eval(f"lambda {released[1:-1].replace('=', '=0')}: 0")).parameters.values()
    named = [each for each in parameters if each.kind not in _VARIADIC]
    if not named and len(parameters) == len(_VARIADIC):  # it only passed its arguments on
        return
    required = [each for each in named if each.default is each.empty]
    rest = ["*"] * 20 * any(each.kind is Parameter.VAR_POSITIONAL for each in parameters)
    for given, kinds, more in [
        (required, _POSITIONAL, []),
        (required, _POSITIONAL[:1], []),
        (named, _POSITIONAL, rest),
        (named, _POSITIONAL[:1], []),
    ]:
        args = [each.name for each in given if each.kind in kinds]
        try:
            bound = signature.bind(*args, *more, **{each.name: each.name for each in given[len(args) :]})
        except TypeError as error:
            yield f"{path}{released} is now {_parameters(signature)}: {error}"
            return
        keywords = [each.name for each in given if each.kind is not Parameter.POSITIONAL_ONLY]
        if moved := [value for name, value in bound.arguments.items() if value in keywords and value != name]:
            yield f"{path}{released} is now {_parameters(signature)}: {moved[0]} has moved"
            return


def flags_in(help_text):
    """Those that head a row, such as `--seed` and `GAME --game`, and not those in a description."""
    heads = re.findall(r"^\W*?(?:[A-Z-]+ )?((?:--?[a-z][a-z-]*,? )+)", help_text, re.MULTILINE)
    return sorted(re.findall(r"--[a-z-]+", "".join(heads)))
