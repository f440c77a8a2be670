"""Hanabi's plan. `python -m benchmarks.games.hanabi` prints the scores of its page."""

import seatview_baselines as baselines
from benchmarks.plan import Plan, machine, print_table
from benchmarks.strength import SEED

PLAN = Plan(
    peer="hanabi",
    speed_target=40,
    matchups=[],  # nobody wins here
    deals=2000,
    fewer_deals={"pimc": 10, "ismcts": 10},
)

HEADER = ("Seats", "Policy", "Partners", "Deals", "Score (95%)", "Perfect", "Lost")
TEAMS = [
    *((seats, bot, bot) for bot in ("heuristic", "cautious") for seats in range(2, 6)),
    (2, "heuristic", "cautious"),
]
DEALS = 4000


def row(seats: int, policy: str, partner: str) -> list[str]:
    result = baselines.evaluate(f"hanabi(seats={seats})", policy, partner, DEALS, SEED)
    assert isinstance(result, baselines.CooperativeResult)
    return [
        *(str(seats), f"`{policy}`", f"`{partner}`", f"{DEALS:,}"),
        "{:.2f} ({:.2f} to {:.2f})".format(result.points, *result.points_ci),
        *(f"{result.perfect_share:.1%}", f"{result.lost_share:.1%}"),
    ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    print_table(HEADER, (row(*team) for team in TEAMS))
