from benchmarks.plan import Matchup, Plan

GAME = "leduc_poker"

PLAN = Plan(
    peer="leduc_poker",
    speed_target=15,
    matchups=[
        Matchup(GAME, "heuristic", "heuristic(bluff=0)", 200_000),
        Matchup(GAME, "pimc", "ismcts", 2000),
    ],
    deals=50_000,
    fewer_deals={"pimc": 5000, "ismcts": 2000},
)
