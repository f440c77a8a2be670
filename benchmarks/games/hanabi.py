"""Hanabi's match-ups, and what `search` gains."""

import time

import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Matchup, Plan

DEALS = 200


def gain_of_search() -> list[str]:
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


PLAN = Plan(
    peer="hanabi",
    speed_target=40,
    cross_tables=[
        CrossTable(
            "hanabi",
            ("expert", "heuristic", "cautious", "pimc", "ismcts", "random"),
            2000,
            {"pimc": 40, "ismcts": 40},
        )
    ],
    headlines=[
        Matchup(f"hanabi(seats={seats})", bot, bot, 300)
        for seats in (3, 4, 5)
        for bot in ("expert", "heuristic", "cautious")
    ],
    experiments=[
        Experiment(
            "What `search` gains",
            "Each plays with a copy of itself, on the same deals of about 65 moves.",
            ("Deals", "`search`", "`expert`", "Gain", "Seconds a deal"),
            lambda: [gain_of_search()],
        ),
    ],
)
