"""Whether the presets learn in matches and in variants: `python -m benchmarks.presets [GAME...]`.

Each row is one run with the game's preset and the default seed, scored on deals that it never met.
"""

import sys
import tempfile
import time
from collections.abc import Iterator

import seatview
import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from benchmarks.strength import SEED
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_training import preset, train

# The steps of training, and the deals or matches of each score.
RUNS = {
    "dominoes(match=True)": (3_000_000, 2000),
    "dominoes(seats=4)": (3_000_000, 5000),
    "dominoes(draw=True)": (3_000_000, 5000),
    "liars_dice(match=True)": (2_000_000, 2000),
    "liars_dice(seats=4, ones=perudo, match=True)": (2_000_000, 1000),
    "gin_rummy(match=True)": (3_000_000, 500),
    "hokm(match=True)": (4_000_000, 500),
    "contract_rummy(match=True)": (4_000_000, 200),
    "contract_rummy(seats=5, round=7)": (3_000_000, 300),
    "hanabi(seats=4)": (2_000_000, 500),
}


def score(game: Game, agent: Policy, other: Policy | str, deals: int) -> str:
    result = baselines.evaluate(game, agent, other, deals, SEED)
    if game.rules.reward == "points":
        return "{:+.2f} ({:+.2f} to {:+.2f}) points".format(result.points, *result.points_ci)
    return "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci)


def rows(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        game, (steps, deals) = seatview.load(name), RUNS[name]
        with tempfile.TemporaryDirectory() as out:
            train(game, f"{out}/compile", preset(game, steps=1, scores=0), progress=False)
            began = time.process_time()
            agent = train(game, f"{out}/run", preset(game, steps=steps, scores=0), progress=False)
            seconds = time.process_time() - began
        other = "heuristic" if game.num_sides > 1 else agent
        par = f"{1 / game.num_sides:.0%}" if game.rules.reward == "win" else ""
        yield [
            f"`{name}`",
            f"{steps:,}",
            f"{seconds:.0f}",
            f"{deals:,}",
            score(game, agent, other, deals),
            par,
        ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}. Against `heuristic`, or in a cooperative game in self-play.")
    heading = "Game", "Steps", "Processor seconds", "Deals", "Result (95%)", "Par"
    print_table(heading, rows([name for name in RUNS if name.startswith(tuple(sys.argv[1:]) or "")]))
