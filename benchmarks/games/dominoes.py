from benchmarks.plan import CrossTable, Exploit, Matchup, Plan

GAME, MATCH = "dominoes", "dominoes(match=True)"
FAST = "expert", "learned", "heuristic", "heaviest", "random"
RESPONSE = {"steps": 1_500_000, "deals": 10_000, "settings": {"features": 2}}

PLAN = Plan(
    peer="python_block_dominoes",
    speed_target=250,
    others=[
        Matchup("dominoes", "classic_pimc(memory=True)", "classic_pimc", 20_000),
        Matchup("dominoes", "classic_pimc(ties=per_sample)", "classic_pimc", 10_000),
        Matchup("dominoes", "learned", "classic_pimc(ties=per_sample)", 5000),
        Matchup("dominoes", "pimc", "classic_pimc(ties=per_sample)", 1500),
        Matchup("dominoes(seats=4)", "pimc", "heuristic", 1000),
        Matchup("dominoes(draw=True)", "pimc", "heuristic", 1000),
    ],
    cross_tables=[
        CrossTable(
            GAME,
            ("expert", "learned", "pimc", "ismcts", "classic_pimc", "heuristic", "heaviest", "random"),
            10_000,
            {"pimc": 1500, "ismcts": 1500},
        )
    ],
    headlines=[
        Matchup(GAME, "search", "expert", 500),
        Matchup(GAME, "search", "pimc", 300),
        *(Matchup(MATCH, "expert", opponent, 1000) for opponent in FAST[1:]),
        Matchup(MATCH, "expert", "classic_pimc", 200),
        Matchup("dominoes(draw=True)", "expert", "heuristic", 10_000),
        Matchup("dominoes(seats=4)", "expert", "heuristic", 10_000),
        Matchup("dominoes(draw=True, match=True)", "expert", "heuristic", 1000),
        Matchup("dominoes(seats=4, match=True)", "expert", "heuristic", 1000),
    ],
    exploits=[
        *(Exploit(GAME, policy, RESPONSE) for policy in FAST),
        Exploit(GAME, "classic_pimc", RESPONSE | {"steps": 500_000, "deals": 3000}),
    ],
)
