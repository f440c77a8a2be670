"""PPO and mirror descent in the phantom games: `python -m benchmarks.phantom_training [SEED...]`.

Each run has 10 million steps, the budget of the IIG-RL-Benchmark, and is scored by exact exploitability.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview_training import preset, train

GAMES, STEPS = ("phantom_ttt", "dark_hex"), 10_000_000
METHODS: dict[str, dict[str, Any]] = {"PPO": {"magnet": 0}, "Magnetic mirror descent": {}}


def rows(seeds: list[int]) -> Iterator[list[str]]:
    for seed in seeds:
        for game in GAMES:
            for method, changes in METHODS.items():
                settings, began = (
                    preset(game, steps=STEPS, seed=seed, scores=0, **changes),
                    time.process_time(),
                )
                with tempfile.TemporaryDirectory() as out:
                    agent = train(game, out, settings, progress=False)
                seconds, exact = time.process_time() - began, baselines.exploitability(game, agent)
                yield [f"`{game}`", method, str(seed), f"{exact.exploitability:.3f}", f"{seconds:.0f}"]


if __name__ == "__main__":
    print(machine())
    heading = "Game", "Method", "Seed", "Exploitability", "Processor seconds of training"
    print_table(heading, rows(list(map(int, sys.argv[1:] or "012"))))
