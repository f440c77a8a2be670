"""The shipped agents against the baselines: `python -m benchmarks.learned [GAME...]`."""

import sys

import seatview_baselines as baselines
from benchmarks.plan import Matchup, machine, plans, print_table
from benchmarks.strength import SEED, figures


def row(matchup: Matchup) -> list[str]:
    result = baselines.evaluate(matchup.game, matchup.policy, matchup.opponent, matchup.deals, SEED)
    return [f"`{matchup.game}`", f"`{matchup.opponent}`", f"{matchup.deals:,}", figures(result)[0]]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    matchups = [matchup for plan in plans(sys.argv[1:]).values() for matchup in plan.learned]
    print_table(("Game", "Opponent", "Deals", "Win share (95%)"), map(row, matchups))
