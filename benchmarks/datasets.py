"""How fast `collect` writes a heuristic's play.

A rate is by processor time, on one thread, for the whole call. Each round has a seed of its own.
"""

import tempfile
import time
from collections.abc import Collection
from pathlib import Path

import seatview
import seatview_baselines as baselines
from benchmarks.timing import Figure, Table

TARGET = 200_000  # decisions a second
ROUNDS = 5
DECISIONS = 100_000  # in a round, about
TRIAL = 64  # deals that compile, and tell how long a deal is


def measure(name: str, file: Path) -> tuple[Figure, float]:
    """Decisions a second, and the file's bytes for each."""
    game, rates = seatview.load(name), []
    deals = TRIAL * DECISIONS // baselines.collect(game, "heuristic", TRIAL, file).decisions
    for seed in range(ROUNDS):
        began = time.process_time()
        decisions = baselines.collect(game, "heuristic", deals, file, seed).decisions
        rates.append(decisions / (time.process_time() - began))
    return Figure(rates, "{:,.0f}", least=TARGET), file.stat().st_size / decisions


def table(games: Collection[str]) -> Table:
    rows: list[list[str | Figure]] = []
    with tempfile.TemporaryDirectory() as folder:
        for name in games:
            rate, size = measure(name, Path(folder, "data.parquet"))
            rows.append([name, rate, rate.target, f"{size:.0f}"])
    return Table(("Game", "Decisions a second", "Target", "Bytes a decision"), rows)
