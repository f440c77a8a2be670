"""The speed of training, beside release 0.1.0 and on two threads.

A time is that of a whole call of `train` without periodic scores, after a first call that imports and
compiles. The release runs `timed` from this file, so what it lacks is imported only where it is needed.
"""

import statistics
import tempfile
import time
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import torch

import seatview
import seatview_baselines as baselines
from benchmarks.release import Speedup, versions
from benchmarks.timing import Figure, Table, median_rate
from seatview_training import preset, train

STEPS = {"dominoes": 2_000_000, "hokm": 1_500_000, "gin_rummy": 1_500_000}
TARGETS = {"dominoes": 2.5, "hokm": 2.5, "gin_rummy": 2}  # times the release's rate
TWO_THREADS_TARGET = 1.6
SEEDS, DEALS, SCORE_SEED = (0, 1, 2), 4000, 1000
_PASSES = 3  # of a network's size in a step of learning: forward, and back to the inputs and the weights


def timed(game: str, steps: int, seed: int, threads: int = 1, deals: int = 0) -> dict[str, float]:
    """Steps for each processor second and each second of the clock, and a win share against `heuristic`."""
    settings = preset(game, steps=steps, seed=seed, threads=threads, scores=0)
    with tempfile.TemporaryDirectory() as out:
        processor, clock = time.process_time(), time.perf_counter()
        agent = train(game, out, settings, progress=False)
        rates = {
            "rate": steps / (time.process_time() - processor),
            "wall": steps / (time.perf_counter() - clock),
        }
    return (
        rates | {"share": baselines.evaluate(game, agent, "heuristic", deals, SCORE_SEED).win_share}
        if deals
        else rates
    )


def multiply_adds_per_second() -> float:
    """The best that torch's matrix product reaches on one core."""
    torch.set_num_threads(1)
    matrix, best = torch.ones(512, 512), float("inf")
    for _ in range(20):
        began = time.process_time()
        for _ in range(5):
            matrix @ matrix
        best = min(best, time.process_time() - began)
    return 5 * 512**3 / best


def multiply_adds_per_step(name: str) -> float:
    """What the preset's network must compute, in play and in learning, for one move of a batch."""
    from seatview_training.assembly import assemble
    from seatview_training.processes import Processes

    game = seatview.load(name)
    settings, rng = preset(game), np.random.default_rng(0)
    learner, games = assemble(game, settings, Processes(torch.device("cpu")))
    choices = []
    for _ in range(4):
        played = games.collect(rng, cloning=settings.clone is not None)
        choices += played.masks[played.usable].sum(dim=1).tolist()
    total = 0
    for layer, weight in learner.actor.named_parameters():
        rows = sum(choices) if layer.startswith(("move", "logit.")) else len(choices)
        passes = _PASSES - (layer in ("layers.0.weight", "move.weight"))  # nothing goes back to the features
        total += (weight.ndim == 2) * weight.numel() * rows * (1 + settings.epochs * passes)
    return total / (4 * settings.num_envs * settings.rollout)


def _beside_the_release(games: list[str]) -> Iterator[list[str | Figure]]:
    def column(runs: list[dict[str, float]], key: str) -> list[float]:
        return [run[key] for run in runs]

    function = "benchmarks.training_speed:timed"
    with versions() as both:
        for game in games:
            runs: tuple[list[Any], list[Any]] = [], []
            for version in both:
                version.call(function, game, 50_000, 0)
            for seed in SEEDS:
                for side in seed % 2, 1 - seed % 2:
                    runs[side].append(both[side].call(function, game, STEPS[game], seed, 1, DEALS))
            rates = [column(each, "rate") for each in runs]
            limit = multiply_adds_per_second() / multiply_adds_per_step(game)
            yield [
                game,
                f"{STEPS[game]:,}",
                *map(median_rate, rates),
                speedup := Speedup.of(rates[0], rates[1], TARGETS[game]),
                speedup.target,
                f"{statistics.geometric_mean(rates[0]) / limit:.0%}",
                *(", ".join(f"{share:.1%}" for share in column(each, "share")) for each in runs),
            ]


def _on_two_threads(games: list[str]) -> Iterator[list[str | Figure]]:
    for game in games:
        timed(game, 50_000, 0, 2)
        rates: dict[int, list[float]] = {1: [], 2: []}
        for seed in SEEDS:
            for threads in 1 + seed % 2, 2 - seed % 2:
                rates[threads].append(timed(game, 2 * STEPS[game], seed, threads)["wall"])
        speedup = Speedup.of(rates[2], rates[1], TWO_THREADS_TARGET)
        yield [game, f"{2 * STEPS[game]:,}", *map(median_rate, rates.values()), speedup, speedup.target]


def release_table(games: Collection[str]) -> Table:
    rates = "Steps/s", "In 0.1.0", "Ratio", "Target", "Share of the limit"
    rows = _beside_the_release([game for game in STEPS if game in games])
    return Table(("Game", "Steps", *rates, "Win share by seed", "In 0.1.0"), list(rows))


def threads_table(games: Collection[str]) -> Table:
    rows = _on_two_threads([game for game in STEPS if game in games])
    return Table(("Game", "Steps", "One thread, steps/s", "Two", "Ratio", "Target"), list(rows))
