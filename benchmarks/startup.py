"""Seconds from starting Python to a game's first step, and to the end of `seatview --help`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping

from benchmarks.plan import Plan
from benchmarks.timing import Figure, Table

FIRST_STEP = """
import sys, seatview
env = seatview.env(sys.argv[1])
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""
ROUNDS = 3
HELP_ROUNDS = 7
COLD_TARGET, WARM_TARGET, HELP_TARGET = 15, 2, 0.5


def seconds(*arguments: str, **variables: str) -> float:
    began = time.perf_counter()
    command = sys.executable, *arguments
    subprocess.run(command, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def cold_and_warm(game: str) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        return [seconds("-c", FIRST_STEP, game, SEATVIEW_CACHE=cache) for _ in range(2)]


def row(game: str) -> list[str | Figure]:
    colds, warms = zip(*(cold_and_warm(game) for _ in range(ROUNDS)), strict=True)
    cold, warm = Figure(colds, "{:.1f} s", most=COLD_TARGET), Figure(warms, "{:.1f} s", most=WARM_TARGET)
    return [game, cold, cold.target, warm, warm.target]


def first_step_table(games: Mapping[str, Plan]) -> Table:
    return Table(("Game", "Empty compile cache", "Target", "Warm cache", "Target"), list(map(row, games)))


def help_table(games: Mapping[str, Plan]) -> Table:
    taken = Figure(
        [seconds("-m", "seatview", "--help") for _ in range(HELP_ROUNDS)], "{:.2f} s", most=HELP_TARGET
    )
    return Table(("Command", "Time", "Target"), [["`seatview --help`", taken, taken.target]])
