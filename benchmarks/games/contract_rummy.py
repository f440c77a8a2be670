"""Contract rummy's match-ups.

For the experiments on one decision of `heuristic` at a time: `python -m benchmarks.games.contract_rummy`.
"""

import time

import seatview_baselines as baselines
from benchmarks.plan import CrossTable, Exploit, Matchup, Plan, machine, print_table
from benchmarks.strength import SEED

GAME, MATCH = "contract_rummy", "contract_rummy(match=True)"
BUYING_AHEAD = "contract_rummy(buy_ahead=True, match=True)"
FAST = "learned", "heuristic", "random"
VARIANTS = (
    *(f"round={number}" for number in range(2, 8)),
    "seats=4",
    "seats=5",
    "reward=points",
    "buy_ahead=True",
)

PLAN = Plan(
    peer="gin_rummy",
    speed_target=20,
    learned=[Matchup(GAME, "learned", "heuristic", 3000)],
    matchups=[
        Matchup(MATCH, "heuristic", "random", 100),
        Matchup(GAME, "pimc", "heuristic", 500),
    ],
    cross_tables=[
        CrossTable(GAME, ("expert", "pimc", "ismcts", *FAST), 1500, {"pimc": 10, "ismcts": 10, "random": 200})
    ],
    headlines=[
        Matchup(MATCH, "expert", "heuristic", 500),
        *(Matchup(MATCH, "expert", name, 30) for name in ("learned", "random")),
        *(Matchup(f"{GAME}({rules})", "expert", "heuristic", 600) for rules in VARIANTS),
        Matchup(GAME, "search", "expert", 100),
        Matchup(GAME, "search", "pimc", 10),
    ],
    exploits=[Exploit(GAME, name, {"steps": 400_000, "deals": 300}) for name in ("expert", *FAST)],
)

# The option, its two values, and the number of matches.
THIRD_BUY = (
    ("third_buy", "goal", "never", 2400),
    ("third_buy", "group", "never", 2400),
    ("third_buy", "group", "goal", 2400),
)
EXPERIMENTS = {
    MATCH: (
        ("delay_to_buy", "True", "False", 1200),
        *THIRD_BUY,
        ("pickup_evidence", "strong", "none", 2400),
        ("pickup_evidence", "weak", "none", 2400),
    ),
    BUYING_AHEAD: THIRD_BUY,
}


def experiment(game: str, option: str, one: str, other: str, matches: int) -> list[str]:
    """What `seatview compare` reports for two versions of the bot, with B in the third seat too."""
    a, b = (f"heuristic({option}={value})" for value in (one, other))
    began, worked = time.perf_counter(), time.process_time()
    result = baselines.compare(game, a, b, deals=matches, seed=SEED)
    return [
        f"`{a}`",
        f"`{b}`",
        f"{matches:,}",
        "{:+.1f} ({:+.1f} to {:+.1f})".format(result.points.mean, *result.points.ci),
        "{:+.1%} ({:+.1%} to {:+.1%})".format(result.wins.mean, *result.wins.ci),
        f"{time.perf_counter() - began:.0f} ({time.process_time() - worked:.0f})",
    ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    baselines.evaluate(MATCH, "heuristic", "heuristic", deals=1)  # compiles
    header = ("A", "B", "Matches", "Points, A less B (95%)", "Win share, A less B (95%)", "Seconds (CPU)")
    for game, rows in EXPERIMENTS.items():
        print(f"\n{game}\n")
        print_table(header, (experiment(game, *row) for row in rows))
