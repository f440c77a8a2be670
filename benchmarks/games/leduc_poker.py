from benchmarks.plan import CrossTable, Exploit, Matchup, Plan

GAME = "leduc_poker"

PLAN = Plan(
    peer="leduc_poker",
    speed_target=15,
    others=[
        Matchup(GAME, "heuristic", "heuristic(bluff=0)", 200_000),
    ],
    cross_tables=[
        CrossTable(GAME, ("expert", "heuristic", "pimc", "ismcts", "random"), 100_000, {"ismcts": 5000})
    ],
    headlines=[
        Matchup(f"{GAME}(reward=win)", "expert", "heuristic", 100_000),
        Matchup(GAME, "search", "pimc", 150),
    ],
    exploits=[Exploit(GAME, policy) for policy in ("expert", "heuristic", "random")],
)
