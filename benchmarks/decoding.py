"""Decoding, `make_vec` and `evaluate` beside the release, by processor time.

Both versions must give the same seeded results, or the benchmark stops.
"""

import hashlib
import math
from collections.abc import Callable, Collection, Iterator
from functools import cache

import gymnasium
import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.release import Speedup, Versions, versions
from benchmarks.timing import Figure, Table, median_rate, rate

SERVED = "dominoes", "hokm"
ROUNDS = 10
SECONDS = 0.15
GAMES = 1024  # in a batch that is decoded, and in a vector
STEPS = 40  # of a vector
DEALS = 1024
TARGETS = {"decoding": 5, "vector": 3}  # times the release's rate

Work = Callable[[], tuple[int, bytes]]
"""Returns how much it has done, and a trace of the result."""


def decoding(name: str) -> Work:
    """Positions from every stage of random play, shuffled so that the processor cannot foresee them."""
    batch, rng = seatview.batch(name, 64, seed=0), np.random.default_rng(0)
    batch.reset()
    met = np.concatenate([batch.step(batch.random_actions()).observation for _ in range(256)])
    batches = rng.permutation(met)[: 4 * GAMES].reshape(4, GAMES, -1)
    views = batch.game.read_views(batches[0])
    trace = repr([views[field].tolist() for field in batch.game.layout.fields]).encode()
    return lambda: (sum(len(batch.game.read_views(each)) for each in batches), trace)


def vector(name: str) -> Work:
    """The caller plays its first legal action, which it finds in the time that is measured."""
    envs = gymnasium.make_vec(f"seatview/{seatview.load(name).id}", GAMES, opponent="heuristic")
    _, info = envs.reset(seed=0)

    def work() -> tuple[int, bytes]:
        nonlocal info
        for _ in range(STEPS):
            observations, _, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        return STEPS * GAMES, observations[:64].tobytes()

    return work


def arena(name: str) -> Work:
    game = seatview.load(name)
    bot, other = baselines.load("heuristic", game), baselines.load("heuristic", game)
    return lambda: (DEALS, repr(baselines.evaluate(game, bot, other, deals=DEALS, seed=0).points).encode())


@cache
def _warm(kind: str, name: str) -> tuple[Work, str]:
    work: Work = globals()[kind](name)
    return work, hashlib.sha256(work()[1]).hexdigest()


def measure(kind: str, name: str) -> tuple[float, str]:
    """One round under either version: the rate, and a hash of the first result."""
    work, trace = _warm(kind, name)
    return rate(lambda: work()[0], SECONDS), trace


def released_games() -> list[str]:
    return list(seatview.game_names())


def _rows(both: Versions, names: list[str]) -> Iterator[list[str | Figure]]:
    measures = [("Observations decoded", "decoding", name) for name in names]
    measures += [
        (title, kind, name)
        for title, kind in [
            (f"`make_vec` steps, {GAMES:,} games", "vector"),
            ("`evaluate` deals", "arena"),
        ]
        for name in SERVED
        if name in names
    ]
    for title, kind, name in measures:
        results = both.alternate("benchmarks.decoding:measure", kind, name, rounds=ROUNDS)
        if len({trace for side in results for _, trace in side}) > 1:
            raise SystemExit(f"{title}, {name}: the two versions do not give the same result.")
        now, then = ([rate for rate, _ in side] for side in results)
        speedup = Speedup.of(now, then, TARGETS.get(kind, -math.inf))
        yield [name, title, median_rate(now), median_rate(then), speedup, speedup.target * (kind in TARGETS)]


def table(games: Collection[str]) -> Table:
    """For those of the games that the release has."""
    with versions() as both:
        released = both.release.call("benchmarks.decoding:released_games")
        names = [name for name in games if name in released]
        return Table(("Game", "Measure", "A second", "In 0.1.0", "Ratio", "Target"), list(_rows(both, names)))
