from benchmarks.plan import Matchup, Plan

PLAN = Plan(
    peer="goofspiel",
    matchups=[
        Matchup("duel", "heuristic", "random", 20_000),
    ],
)
