from benchmarks.plan import CrossTable, Exploit, Matchup, Plan

GAME = "phantom_ttt"
ABRUPT = "phantom_ttt(abrupt=True)"

PLAN = Plan(
    peer="phantom_ttt",
    speed_target=30,
    others=[
        Matchup(ABRUPT, "heuristic", "random", 20_000),
        Matchup(ABRUPT, "pimc", "heuristic", 500),
        Matchup(ABRUPT, "ismcts", "heuristic", 200),
    ],
    cross_tables=[
        CrossTable(
            GAME, ("expert", "heuristic", "pimc", "ismcts", "random"), 20_000, {"pimc": 1000, "ismcts": 500}
        )
    ],
    headlines=[Matchup(ABRUPT, "expert", "heuristic", 20_000), Matchup(GAME, "search", "pimc", 250)],
    exploits=[Exploit(GAME, policy) for policy in ("expert", "heuristic", "random")],
)
