"""The shipped agents against their yardsticks: `python -m benchmarks.learned [GAME...]`."""

import sys

import seatview
import seatview_baselines as baselines
from benchmarks.plan import Matchup, machine, plans, print_table
from benchmarks.strength import SEED
from seatview_baselines.learned import shipped
from seatview_training.checkpoint import read_description

HEADER = ("Game", "`--steps`", "Size", "Plays", "Opponent", "Deals", "Win share (95%)")


def row(matchup: Matchup) -> list[str]:
    game = seatview.load(matchup.game)
    folder = shipped(game.id)[game]
    description, size = read_description(folder), sum(file.stat().st_size for file in folder.iterdir())
    result = baselines.evaluate(game, matchup.policy, matchup.opponent, matchup.deals, SEED)
    return [
        f"`{game}`",
        f"{description['training']['settings']['steps']:,}",
        f"{size / 1000:.0f} kB",
        "likeliest" if description["greedy"] else "sampled",
        f"`{matchup.opponent}`",
        f"{matchup.deals:,}",
        "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci),
    ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    print_table(HEADER, (row(matchup) for plan in plans(sys.argv[1:]).values() for matchup in plan.learned))
