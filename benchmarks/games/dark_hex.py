from benchmarks.plan import Matchup, Plan

ABRUPT = "dark_hex(abrupt=True)"

PLAN = Plan(
    peer="dark_hex",
    speed_target=30,
    learned=[],
    matchups=[
        Matchup(ABRUPT, "heuristic", "random", 20_000),
        Matchup(ABRUPT, "pimc", "heuristic", 500),
        Matchup(ABRUPT, "ismcts", "heuristic", 200),
    ],
    deals=20_000,
    fewer_deals={"pimc": 500, "ismcts": 200},
)
