"""Depth-limited best responses in five-dice liar's dice: `python -m benchmarks.best_response [POLICY...]`."""

import sys
import time

import seatview
import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview_baselines.exploit.results import SearchBound

GAME = "liars_dice"
DEPTHS = {"random": (1,), "learned": (1, 2)}
DEALS, SEED = 20_000, 0


def row(name: str, depth: int) -> list[str]:
    game = seatview.load(GAME)
    policy = baselines.load(name, game)
    start = time.process_time()
    bound = baselines.exploitability(game, policy, depth=depth)
    seconds = time.process_time() - start
    assert isinstance(bound, SearchBound)
    played = baselines.evaluate(game, bound.response, policy, DEALS, SEED)
    low, high = played.win_share_ci
    return [
        f"`{name}`",
        str(depth),
        f"{bound.exploitability:.4f}",
        f"{bound.win_share:.2%}",
        f"{played.win_share:.1%} ({low:.1%} to {high:.1%})",
        f"{seconds:.0f}",
    ]


if __name__ == "__main__":
    print(f"{machine()}. Played on {DEALS:,} deals, seed {SEED}.")
    baselines.exploitability("liars_dice(dice=1)", "random", depth=1)  # keeps compiling out of the times
    rows = (row(name, depth) for name in sys.argv[1:] or DEPTHS for depth in DEPTHS.get(name, (1, 2)))
    print_table(("Policy", "Depth", "Lower bound", "Win share", "When played (95%)", "Seconds"), rows)
