"""The table of moved names. tests/release checks that it misses nothing of the release."""

import importlib
import pkgutil

import pytest

from seatview._support.moved import MODULES, NAMES


def test_an_old_path_is_the_very_module_of_the_new_one():
    moved = {old: new for old, new in MODULES.items() if new and not old.startswith("seatview_training")}
    assert [old for old, new in moved.items() if importlib.import_module(old).__name__ != new] == []


def test_an_old_module_is_an_attribute_of_its_package_before_it_is_imported(python):
    script = "import seatview.core; print(seatview.core.game.Game.__module__, seatview.console.__name__)"
    assert python("-c", script) == "seatview.engine.game seatview._support.console"


def test_a_renamed_class_is_the_class():
    from seatview.core.team import Team

    assert Team is pkgutil.resolve_name(NAMES["seatview._compiler.thread_pool"]["Team"])


def test_what_never_existed_is_still_missing():
    with pytest.raises(ImportError):
        from seatview.core import gam  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("seatview.terminal.session_")
