"""The API reference is generated from docstrings, so a public name without one is a gap in the manual."""

import dataclasses
import importlib
import inspect
import re
import typing
from pathlib import Path

import pytest

from seatview import core

PACKAGES = ["seatview", "seatview.core", "seatview.audit", "seatview.language"]
PAGES = Path(__file__).parents[1] / "docs" / "api"


def public_names(package):
    module = importlib.import_module(package)
    return {name: getattr(module, name) for name in module.__all__}


def is_function_or_class(thing):
    """Kernels count as functions. An alias such as `Position` can be called too, but is neither."""
    return callable(thing) and typing.get_origin(thing) is None


def is_intrinsic(thing):
    return type(thing) is type(core.local)


def arguments(function):
    """An intrinsic's signature begins with Numba's typing context, which no caller gives."""
    return list(inspect.signature(function).parameters)[is_intrinsic(function) :]


def own_docstring(thing):
    """Not that of a base class, nor the signature that a dataclass or a named tuple makes up."""
    text = (thing.__doc__ or "").strip()
    is_made_up = inspect.isclass(thing) and text.startswith(f"{thing.__name__}(")
    return "" if is_made_up else text


def without_docstring(things):
    return [
        name for name, thing in things.items() if is_function_or_class(thing) and not own_docstring(thing)
    ]


def undocumented_arguments(things):
    return [
        f"{name}({argument})"
        for name, thing in things.items()
        if is_function_or_class(thing) and not inspect.isclass(thing)
        for argument in arguments(thing)
        if not re.search(rf"^ +\**{argument}: \S", own_docstring(thing), re.MULTILINE)
    ]


@pytest.mark.parametrize("package", [*PACKAGES, "seatview_baselines", "seatview_training"])
def test_every_public_function_and_class_has_a_docstring_of_its_own(package):
    if package == "seatview_training":
        pytest.importorskip("torch")
    assert without_docstring(public_names(package)) == []


@pytest.mark.parametrize("package", PACKAGES)
def test_every_argument_of_a_public_function_has_a_line(package):
    assert undocumented_arguments(public_names(package)) == []


@pytest.mark.parametrize("package", PACKAGES)
def test_the_pages_name_what_sphinx_does_not_find_in_a_package(package):
    """It passes over constants, aliases and intrinsics that a package imports from its modules."""
    pages = "\n".join(page.read_text(encoding="utf-8") for page in PAGES.glob("*.rst"))
    listed = re.findall(r"^\.\. auto(?:data|function):: [\w.]+\.(\w+)(?:\(.*\))?$", pages, re.MULTILINE)
    passed_over = {
        name
        for name, thing in public_names(package).items()
        if not is_function_or_class(thing) or is_intrinsic(thing)
    }
    assert passed_over - set(listed) == set()


def test_the_checks_can_fail():
    class Heir(core.BaseState):
        pass

    @dataclasses.dataclass
    class Plain:
        field: int

    class Pair(typing.NamedTuple):
        field: int

    def bare(one): ...

    def half(one, *others):
        """Its summary names the others.

        Args:
            one: It has a line.
        """

    things = {"Heir": Heir, "Plain": Plain, "Pair": Pair, "bare": bare, "kernel": core.kernel(bare)}
    assert without_docstring(things | {"half": half, "Alias": list[int], "NUMBER": 1}) == list(things)
    assert undocumented_arguments({"bare": bare, "half": half}) == ["bare(one)", "half(others)"]
