"""With SEATVIEW_INTERPRET=1, kernels run as plain Python and give the same results."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from seatview.registry import BUILT_IN
from tests.compiler.transcripts import transcript

ROOT = Path(__file__).parents[2]
GAME = """
import seatview
from seatview.core import kernel
from seatview.games.goofspiel import SPEC
import dataclasses

original = SPEC.step

@kernel
def step(state, action):
    bid = action
    if action == 99:
        bid = 1
    original(state, bid)

env = seatview.env(dataclasses.replace(SPEC, step=step))
env.reset(seed=0)
env.step(5)
print("stepped")
"""


@pytest.fixture
def interpreted(python, tmp_path):
    def run(*arguments, switch="SEATVIEW_INTERPRET"):
        path = os.pathsep.join([str(ROOT), *sys.path])
        printed = python(*arguments, SEATVIEW_CACHE=str(tmp_path / "cache"), PYTHONPATH=path, **{switch: "1"})
        assert not (tmp_path / "cache").exists()  # so nothing was compiled
        return printed

    return run


@pytest.mark.parametrize("name", [*BUILT_IN, "arithmetic", "searches", "batch"])
def test_the_results_are_those_of_compiled_code(interpreted, name):
    result = json.loads(interpreted("-W", "error::RuntimeWarning", "-m", "tests.compiler.transcripts", name))
    assert result == json.loads(transcript(name))
    assert name not in BUILT_IN or result["golden"]


def test_numbas_own_switch_means_the_same(interpreted, tmp_path):
    (tmp_path / "mine.py").write_text(GAME.replace("bid = action", "bid = action; print(state.rules.cards)"))
    assert interpreted("mine.py", switch="NUMBA_DISABLE_JIT").split() == ["13", "stepped"]


def test_a_trace_function_sees_which_lines_of_a_kernel_ran(interpreted, tmp_path):
    (tmp_path / "mine.py").write_text(GAME)
    script = """
import runpy, sys
lines = set()
def trace(frame, event, _):
    if frame.f_code.co_filename == "mine.py" and frame.f_code.co_name == "step":
        lines.add(frame.f_lineno)
        return trace
sys.settrace(trace)
runpy.run_path("mine.py")
print(*sorted(lines))
"""
    ran = [GAME.splitlines()[int(line) - 1].strip() for line in interpreted("-c", script).split()[1:]]
    assert ran[-3:] == ["bid = action", "if action == 99:", "original(state, bid)"]


def test_pdb_stops_in_a_kernel_and_can_read_and_change_the_state(tmp_path):
    (tmp_path / "mine.py").write_text(GAME.replace("bid = action", "breakpoint(); bid = action"))
    typed = "p 'action', action\n!state.deals = 65537\np state\np state.tomove\nc\n"
    environment = os.environ | {"SEATVIEW_INTERPRET": "1", "PYTHONBREAKPOINT": ""}
    done = subprocess.run(
        [sys.executable, "mine.py"],
        cwd=tmp_path,
        env=environment,
        input=typed,
        capture_output=True,
        text=True,
    )
    for expected in ")step()", "('action', 5)", "deals=1, to_move=0", "Did you mean to_move?", "stepped":
        assert expected in done.stdout
