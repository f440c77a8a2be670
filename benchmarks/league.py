"""What a league gains: `python -m benchmarks.league [SEED...]`.

It trains with the preset at equal steps, in a game that is small enough, and measures exact exploitability.
"""

import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview_training import preset, train

GAME, STEPS = "goofspiel(cards=4)", 4_000_000
METHODS: dict[str, dict[str, Any]] = {
    f"{name}{', with `league=0.8`' if league else ''}": {"opponents": opponents, "league": league}
    for name, opponents in (("Against `heuristic`", "heuristic"), ("Self-play", "self"))
    for league in (0, 0.8)
}


def exploitability(seed: int, changes: dict[str, Any]) -> float:
    with tempfile.TemporaryDirectory() as out:
        agent = train(
            GAME,
            out,
            preset(GAME, steps=STEPS, seed=seed, scores=0, **changes),
            progress=False,
        )
    return baselines.exploitability(GAME, agent).exploitability


def rows(seeds: list[int]) -> Iterator[list[str]]:
    for method, changes in METHODS.items():
        yield [method, ", ".join(f"{exploitability(seed, changes):.3f}" for seed in seeds)]


if __name__ == "__main__":
    print(f"{machine()}. {GAME}, {STEPS:,} steps.")
    print_table(("Training", "Exploitability by seed"), rows(list(map(int, sys.argv[1:] or "012"))))
