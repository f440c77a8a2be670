"""One batch on two threads, beside two independent processes that have half of its games each."""

import multiprocessing
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import lru_cache

import numpy as np

import seatview
from benchmarks.plan import Plan
from benchmarks.speed import batch_steps
from benchmarks.timing import ROUNDS, Figure, Table, median_rate, rate, ratios

GAMES = 8192
TARGET = 0.85
_COMPARED_STEPS = 100

_kept_steps = lru_cache(maxsize=1)(batch_steps)


def _rate_of_half(game: str, seed: int) -> float:
    """In a process of its own, which keeps its batch from round to round."""
    return rate(_kept_steps(game, GAMES // 2, seed=seed), clock=time.perf_counter)


def same_results(game: str) -> bool:
    """Whether two threads fill every array of every step as one thread does."""
    batches = [seatview.batch(game, GAMES, seed=0, threads=threads) for threads in (1, 2)]
    outs = [batch.reset() for batch in batches]
    for _ in range(_COMPARED_STEPS):
        for batch, out in zip(batches, outs, strict=True):
            batch.step(batch.random_actions(), out=out)
        if not all(map(np.array_equal, *outs)):
            return False
    return True


def row(game: str, processes: list[ProcessPoolExecutor]) -> list[str | Figure]:
    def both_halves() -> float:
        jobs = [process.submit(_rate_of_half, game, seed) for seed, process in enumerate(processes)]
        return sum(job.result() for job in jobs)

    if not same_results(game):
        raise SystemExit(f"In {game}, two threads give other results than one.")
    threaded = batch_steps(game, GAMES, threads=2)
    both_halves()  # they build their batches, and so do not yet run side by side
    rounds = [(rate(threaded, clock=time.perf_counter), both_halves()) for _ in range(ROUNDS)]
    together, apart = zip(*rounds, strict=True)
    share = Figure(ratios(together, apart), "{:.0%}", least=TARGET)
    return [game, median_rate(together), median_rate(apart), share, share.target]


def table(games: Mapping[str, Plan]) -> Table:
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        processes = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in range(2)]
        rows = [row(game, processes) for game in games]
    return Table(("Game", "Two threads, steps/s", "Two processes, steps/s", "Share", "Target"), rows)
