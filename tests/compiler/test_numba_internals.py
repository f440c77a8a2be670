"""Faults planted in Numba, as a new release might bring them. The cache gives way; the rest says why."""

import sys

import numba
import pytest

from seatview._compiler import cache, jit
from seatview.core import driver, kernel
from seatview.errors import UnsupportedNumba


def broken(*args, **kwargs):
    raise RuntimeError("planted")


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    jit._check_numba()
    cache.report_failure.cache_clear()
    monkeypatch.setenv("SEATVIEW_CACHE", str(tmp_path))


def doubled():
    """What a new driver makes of 21, and whether it came from the cache."""
    twice = kernel(lambda value: 2 * value)
    run = driver(lambda value: twice(value))
    return run(21), bool(run.stats.cache_hits)


FAULTS = {
    "unpickling": lambda plant: plant.setattr(cache, "pickle", None),
    "rebuilding": lambda plant: plant.setattr("numba.core.compiler.CompileResult._rebuild", broken),
    "a moved module": lambda plant: plant.setitem(sys.modules, "numba.core.runtime", None),
    "naming the file": lambda plant: plant.setattr("numba.core.codegen.CPUCodegen.magic_tuple", broken),
    "the fingerprint": lambda plant: plant.setattr(cache, "_compiler_digest", broken),
    "other arguments": lambda plant: plant.setattr(cache.DiskCache, "load_overload", lambda self: None),
    "a new method": lambda plant: plant.delattr(cache.DiskCache, "load_overload"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_to_load_falls_back_to_compiling(monkeypatch, caplog, fault):
    assert [doubled(), doubled(), caplog.messages] == [(42, False), (42, True), []]
    with monkeypatch.context() as plant:
        FAULTS[fault](plant)
        assert [doubled(), doubled()] == [(42, False)] * 2
    assert ["compiles without its cache" in message for message in caplog.messages] == [True]
    assert doubled() == (42, True)


def test_a_failure_to_save_loses_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr("numba.core.compiler.CompileResult._reduce", broken)
    assert (doubled(), list(tmp_path.iterdir())) == ((42, False), [])


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        ("seatview._compiler.jit.make_concrete_template", broken),
        ("seatview._compiler.memory_instructions.populate_array", broken),
        ("numba.core.cgutils.raw_memcpy", lambda *args: None),  # it compiles, and computes the wrong thing
    ],
)
def test_the_first_use_reports_a_changed_internal(monkeypatch, target, fault):
    jit._check_numba.cache_clear()
    monkeypatch.setattr(target, fault)
    with pytest.raises(UnsupportedNumba, match=f"with Numba {numba.__version__}.*pip install") as caught:
        doubled()
    assert "\n" not in str(caught.value)


def test_the_command_line_reports_an_internal_that_is_gone(python):
    script = """
import sys, numba.np.arrayobj, seatview.cli
del numba.np.arrayobj.populate_array
sys.stderr = sys.stdout
assert seatview.cli.main(["show", "goofspiel"]) == 2
"""
    (line,) = python("-c", script).splitlines()
    assert "populate_array" in line
    assert "pip install" in line
