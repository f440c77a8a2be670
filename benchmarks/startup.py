"""Seconds from starting Python to the first step: `python -m benchmarks.startup [GAME...]`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.plan import machine, plans, print_table

FIRST_STEP = """
import sys, seatview
env = seatview.env(sys.argv[1])
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""
ROUNDS = 3


def cold_and_warm(game: str) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as cache:
        times = []
        for _ in range(2):
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", FIRST_STEP, game],
                env=os.environ | {"SEATVIEW_CACHE": cache},
                check=True,
            )
            times.append(time.perf_counter() - began)
    return tuple(times)


def row(game: str) -> list[str]:
    columns = zip(*(cold_and_warm(game) for _ in range(ROUNDS)), strict=True)
    return [
        game,
        *(f"{statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})" for times in columns),
    ]


if __name__ == "__main__":
    print(f"{machine()}. Medians of {ROUNDS} rounds, with the range.")
    print_table(("Game", "Empty compile cache", "Warm cache"), map(row, plans(sys.argv[1:])))
