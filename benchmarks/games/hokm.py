from benchmarks.plan import Matchup, Plan

PLAN = Plan(
    peer="spades",
    speed_target=15,
    learned=[Matchup("hokm", "learned", "heuristic", 10_000)],
    matchups=[
        Matchup("hokm", "heuristic(memory=False)", "random", 20_000),
        Matchup("hokm", "heuristic", "heuristic(memory=False)", 20_000),
        Matchup("hokm(match=True)", "heuristic", "heuristic(memory=False)", 2000),
        Matchup("hokm", "heuristic(cover=True)", "heuristic", 20_000),
        Matchup("hokm", "pimc", "heuristic(cover=True)", 400),
        Matchup("hokm", "pimc", "heuristic", 400),
        Matchup("hokm", "ismcts", "heuristic", 150),
    ],
    deals=20_000,
    fewer_deals={"pimc": 40, "ismcts": 40, "learned": 2000},
)
