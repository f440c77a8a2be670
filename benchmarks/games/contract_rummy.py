"""Contract rummy's match-ups, and experiments on one decision of `heuristic` at a time."""

import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Exploit, Matchup, Plan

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


# The option, its two values, and the number of matches.
THIRD_BUY = (
    ("third_buy", "goal", "never", 2400),
    ("third_buy", "group", "never", 2400),
    ("third_buy", "group", "goal", 2400),
)
DECISIONS = {
    MATCH: (
        ("delay_to_buy", "True", "False", 1200),
        *THIRD_BUY,
        ("pickup_evidence", "strong", "none", 2400),
        ("pickup_evidence", "weak", "none", 2400),
    ),
    BUYING_AHEAD: THIRD_BUY,
}


def compared(game: str, option: str, one: str, other: str, matches: int) -> list[str]:
    """What `seatview compare` reports for two versions of the bot, with B in the third seat too."""
    a, b = (f"heuristic({option}={value})" for value in (one, other))
    result = baselines.compare(game, a, b, deals=matches, seed=SEED)
    return [
        f"`{game}`",
        f"`{a}`",
        f"`{b}`",
        f"{matches:,}",
        "{:+.1f} ({:+.1f} to {:+.1f})".format(result.points.mean, *result.points.ci),
        "{:+.1%} ({:+.1%} to {:+.1%})".format(result.wins.mean, *result.wins.ci),
    ]


PLAN = Plan(
    peer="gin_rummy",
    speed_target=20,
    others=[
        Matchup(MATCH, "heuristic", "random", 100),
    ],
    cross_tables=[
        CrossTable(
            GAME, ("expert", "pimc", "ismcts", *FAST), 1500, {"pimc": 100, "ismcts": 50, "random": 200}
        )
    ],
    headlines=[
        Matchup(MATCH, "expert", "heuristic", 500),
        *(Matchup(MATCH, "expert", name, 100) for name in ("learned", "random")),
        *(Matchup(f"{GAME}({rules})", "expert", "heuristic", 600) for rules in VARIANTS),
        Matchup(GAME, "search", "expert", 100),
        Matchup(GAME, "search", "pimc", 60),
    ],
    exploits=[Exploit(GAME, name, {"steps": 400_000, "deals": 300}) for name in ("expert", *FAST)],
    experiments=[
        Experiment(
            "One decision at a time",
            "What `seatview compare GAME A B` reports. A takes each seat in turn, and B the other two.",
            ("Game", "A", "B", "Matches", "Points, A less B", "Win share, A less B"),
            lambda: (compared(game, *row) for game, rows in DECISIONS.items() for row in rows),
        ),
    ],
)
