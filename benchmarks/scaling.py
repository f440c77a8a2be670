"""What ten times the games, steps or deals cost, in time and in memory."""

import gc
import random
import time
import tracemalloc
from collections.abc import Callable, Mapping
from functools import partial

import seatview
import seatview_baselines as baselines
from benchmarks.plan import Plan
from benchmarks.speed import GAMES, aec_episode, batch_steps
from benchmarks.timing import Figure, Table, Work, race, ratios

ROUNDS = 3
TIME_TARGET = 12  # ten times, with room for the noise of a clock
BYTES_A_STEP = 1  # less than any object that a step could leave behind
BYTES_A_DEAL = 64  # eight numbers
BATCH_STEPS, AEC_STEPS, DEALS = 200 * GAMES, 3000, 10_000

Job = Callable[[int], int]
"""Does at least this many units of work, and says how many."""


def repeat(work: Work, least: int) -> int:
    steps = 0
    while steps < least:
        steps += work()
    return steps


def _seconds_a_unit(job: Job, size: int) -> float:
    began = time.process_time()
    units = job(size)
    return (time.process_time() - began) / units


def tenfold_time(job: Job, size: int) -> Figure:
    job(size)
    rounds = [10 * _seconds_a_unit(job, 10 * size) / _seconds_a_unit(job, size) for _ in range(ROUNDS)]
    return Figure(rounds, "{:.1f}x", most=TIME_TARGET)


def _peak_bytes(job: Job, size: int) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        job(size)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def bytes_a_unit(job: Job, size: int, most: float) -> Figure:
    """How much higher memory peaks in a job of ten times the size, for each further unit."""
    small, large = _peak_bytes(job, size), _peak_bytes(job, 10 * size)
    return Figure([max(large - small, 0) / (9 * size)], "{:.1f} B", most=most)


def tenfold_games(game: str) -> Figure:
    few, many = race(batch_steps(game), batch_steps(game, 10 * GAMES), rounds=ROUNDS)
    return Figure([10 * ratio for ratio in ratios(few, many)], "{:.1f}x", most=TIME_TARGET)


def steps_table(games: Mapping[str, Plan]) -> Table:
    random.seed(0)
    rows: list[list[str | Figure]] = []
    for game in games:
        jobs = (
            (partial(repeat, batch_steps(game)), BATCH_STEPS),
            (partial(repeat, aec_episode(seatview.env(game))), AEC_STEPS),
        )
        times = [tenfold_games(game), *(tenfold_time(*job) for job in jobs)]
        memory = [bytes_a_unit(*job, most=BYTES_A_STEP) for job in jobs]
        rows.append([game, *times, times[0].target, *memory, memory[0].target])
    header = "Time, games", "Time, batch steps", "Time, AEC steps", "Target"
    return Table(("Game", *header, "Memory a batch step", "Memory an AEC step", "Target"), rows)


def deals_table(games: Mapping[str, Plan]) -> Table:
    """The arena is the same for every game, so a game of short deals shows its own costs best."""

    def evaluate(deals: int) -> int:
        return baselines.evaluate("liars_dice", "random", "random", deals).deals

    taken, memory = tenfold_time(evaluate, DEALS), bytes_a_unit(evaluate, 3 * DEALS, BYTES_A_DEAL)
    rows: list[list[str | Figure]] = [["`evaluate`", taken, taken.target, memory, memory.target]]
    return Table(("Call", "Time, deals", "Target", "Memory a deal", "Target"), rows)
