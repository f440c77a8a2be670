"""Decoding, `make_vec` and `evaluate` beside the release: `python -m benchmarks.decoding [GAME ...]`.

A rate is by processor time. A speedup is the geometric mean over rounds in which the two versions take
turns, with its 95% t interval. Both versions must give the same seeded results, or the benchmark stops.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import gymnasium
import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.release import Speedup, Versions, versions
from benchmarks.timing import median_rate, rate

SERVED = "dominoes", "hokm"
ROUNDS = 10
SECONDS = 0.15
GAMES = 1024  # in a batch that is decoded, and in a vector
STEPS = 40  # of a vector
DEALS = 1024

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


def vector(name: str, seed: Any = 0, games: int = GAMES) -> Work:
    """The caller plays its first legal action, which it finds in the time that is measured."""
    envs = gymnasium.make_vec(f"seatview/{seatview.load(name).id}", games, opponent="heuristic")
    _, info = envs.reset(seed=seed)

    def work() -> tuple[int, bytes]:
        nonlocal info
        for _ in range(STEPS):
            observations, _, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        return STEPS * games, observations[:64].tobytes()

    return work


def small_vector(name: str) -> Work:
    return vector(name, games=256)


def listed_vector(name: str) -> Work:
    return vector(name, list(range(GAMES)))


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


def _rows(both: Versions, names: list[str]) -> Iterator[tuple[str, ...]]:
    measures = [("Observations decoded", "decoding", name) for name in names]
    measures += [
        (title, kind, name)
        for title, kind in [
            (f"`make_vec` steps, {GAMES:,} games", "vector"),
            ("`make_vec` steps, 256 games", "small_vector"),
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
        yield title, name, median_rate(now), median_rate(then), str(Speedup.of(now, then))


def _list_of_seeds(name: str) -> Speedup:
    """Beside one seed in this version, since the release let such games share their streams."""
    rounds = [[measure(kind, name)[0] for kind in ("listed_vector", "vector")] for _ in range(ROUNDS)]
    return Speedup.of(*zip(*rounds, strict=True))


def main(names: list[str]) -> None:
    with versions() as both:
        released = both.release.call("benchmarks.decoding:released_games")
        if unknown := set(names) - set(released):
            raise SystemExit(f"The release has no {min(unknown)}. It has {', '.join(released)}.")
        print("| Measure | Game | A second | Release | Speedup |\n|---|---|---|---|---|")
        for row in _rows(both, names or released):
            print("|", " | ".join(row), "|", flush=True)
    for name in SERVED:
        if name in (names or released):
            print(f"In {name}, a list of seeds has {_list_of_seeds(name)} of the speed of one seed.")


if __name__ == "__main__":
    main(sys.argv[1:])
