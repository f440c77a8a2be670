"""The compile cache, always from fresh processes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from seatview.core import driver, kernel

MAIN = """
import sys
import numpy as np
from seatview.core import driver
from rule import worth

@driver
def score(values, index):
    return worth(values[index])

try:
    print(score(np.arange(10)[:3], int(sys.argv[1])), "warm" if score.stats.cache_hits else "cold")
except IndexError:
    print("overrun")
"""
RULE = """
from seatview.core import kernel
from bonus import BONUS

@kernel
def worth(value):
    return value * {factor} + BONUS
"""


@pytest.fixture
def run(python, tmp_path):
    def run(factor=2, bonus=0, index=2, cache=tmp_path / "cache", **environment):
        (tmp_path / "main.py").write_text(MAIN)
        (tmp_path / "rule.py").write_text(RULE.format(factor=factor))
        (tmp_path / "bonus.py").write_text(f"BONUS = {bonus}")
        return python("-B", "main.py", index, SEATVIEW_CACHE=str(cache), **environment)

    return run


def test_a_kernels_file_can_be_renamed(run, python, tmp_path):
    assert run() == "4 cold"
    (tmp_path / "rule.py").rename(tmp_path / "moved.py")
    (tmp_path / "main.py").write_text(MAIN.replace("from rule", "from moved"))
    assert python("-B", "main.py", 2, SEATVIEW_CACHE=str(tmp_path / "cache")) == "4 cold"


def test_an_edit_to_any_kernel_or_constant_is_noticed(run):
    assert [run(), run(), run(factor=3), run(bonus=1), run()] == [
        "4 cold",
        "4 warm",
        "6 cold",
        "5 cold",
        "4 warm",
    ]


def test_unchecked_code_is_not_reused_when_bounds_are_to_be_checked(run):
    assert [run(index=5, NUMBA_BOUNDSCHECK="0"), run(index=5)] == ["10 cold", "overrun"]


def test_a_damaged_or_unwritable_cache_only_costs_time(run, tmp_path):
    run()
    (stored,) = (tmp_path / "cache").glob("score-*")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    stored.write_bytes(content)
    assert [run(), run(), run(cache=tmp_path / "main.py" / "cache")] == ["4 cold", "4 warm", "4 cold"]


def test_processes_can_compile_into_one_cache_at_once(run, python, tmp_path):
    run()
    shared = tmp_path / "shared"
    with ThreadPoolExecutor(3) as pool:
        answers = pool.map(lambda _: python("-B", "main.py", 2, SEATVIEW_CACHE=str(shared))[0], range(3))
    assert (list(answers), len(list(shared.iterdir())), run(cache=shared)) == (["4"] * 3, 2, "4 warm")


def test_a_driver_that_reaches_an_allocating_kernel_loads_without_crashing(python, tmp_path):
    (tmp_path / "main.py").write_text(MAIN)
    (tmp_path / "rule.py").write_text(
        "import numpy as np\nfrom seatview._compiler.jit import allocating_kernel\n"
        "worth = allocating_kernel(lambda value: len(np.empty(value)))"
    )
    answers = [python("main.py", 2, SEATVIEW_CACHE=str(tmp_path / "cache")) for _ in range(2)]
    assert answers == ["2 cold", "2 warm"]


def test_a_second_process_plays_and_searches_without_compiling(python):
    script = """
import numba.core.compiler, sys
if sys.argv[1] == "warm":
    numba.core.compiler.compile_extra = None
import seatview_baselines
print(seatview_baselines.evaluate("dominoes", "pimc(samples=2)", "classic_pimc(samples=2)", deals=8))
assert "torch" not in sys.modules
"""
    assert python("-c", script, "any") == python("-c", script, "warm")


@kernel
def item(values, index):
    return values[index]


def test_bounds_checks_are_on_in_these_tests():
    with pytest.raises(IndexError):
        driver(lambda values: item(values, 3))(np.arange(10)[:3])


def test_a_kernel_says_that_python_cannot_call_it():
    with pytest.raises(TypeError, match="item is a kernel"):
        item(np.arange(3), 0)
