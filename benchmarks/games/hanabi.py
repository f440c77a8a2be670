"""Hanabi's plan. `python -m benchmarks.games.hanabi` prints what `search` gains, for its page."""

import time

import seatview_baselines as baselines
from benchmarks.plan import CrossTable, Matchup, Plan, machine, print_table
from benchmarks.strength import SEED

PLAN = Plan(
    peer="hanabi",
    speed_target=40,
    matchups=[],  # nobody wins here
    cross_tables=[
        CrossTable(
            "hanabi",
            ("expert", "heuristic", "cautious", "pimc", "ismcts", "random"),
            2000,
            {"pimc": 3, "ismcts": 3},
        )
    ],
    headlines=[
        Matchup(f"hanabi(seats={seats})", bot, bot, 300)
        for seats in (3, 4, 5)
        for bot in ("expert", "heuristic", "cautious")
    ],
)

HEADER = ("Deals", "`search` (95%)", "`expert` (95%)", "Gain (95%)", "Seconds a deal")
DEALS = 200


def gain_of_search() -> list[str]:
    """Each plays with a copy of itself, on the same deals."""
    baselines.compare("hanabi", "search", "expert", deals=1)  # compiles
    began = time.process_time()
    result = baselines.compare("hanabi", "search", "expert", deals=DEALS, seed=SEED)
    assert isinstance(result, baselines.CooperativeComparison)
    return [
        f"{DEALS:,}",
        "{:.2f} ({:.2f} to {:.2f})".format(result.a_points, *result.a_points_ci),
        "{:.2f} ({:.2f} to {:.2f})".format(result.b_points, *result.b_points_ci),
        "{:+.2f} ({:+.2f} to {:+.2f})".format(result.points.mean, *result.points.ci),
        f"{(time.process_time() - began) / DEALS:.2f}",
    ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    print_table(HEADER, [gain_of_search()])
