from benchmarks.plan import CrossTable, Exploit, Matchup, Plan

GAME = "hokm"
FAST = "expert", "learned", "heuristic", "random"
RESPONSE = {"steps": 1_500_000, "deals": 5000, "settings": {"features": 2}}

PLAN = Plan(
    peer="spades",
    speed_target=15,
    others=[
        Matchup("hokm", "heuristic(memory=False)", "random", 20_000),
        Matchup("hokm", "heuristic", "heuristic(memory=False)", 20_000),
        Matchup("hokm(match=True)", "heuristic", "heuristic(memory=False)", 2000),
        Matchup("hokm", "heuristic(cover=True)", "heuristic", 20_000),
    ],
    cross_tables=[
        CrossTable(
            GAME,
            ("expert", "learned", "pimc", "ismcts", "heuristic", "random"),
            10_000,
            {"pimc": 200, "ismcts": 150},
        )
    ],
    headlines=[
        Matchup(GAME, "search", "expert", 300),
        Matchup(GAME, "search", "pimc", 200),
        *(Matchup("hokm(match=True)", "expert", opponent, 500) for opponent in FAST[1:]),
    ],
    exploits=[Exploit(GAME, policy, RESPONSE) for policy in FAST],
)
