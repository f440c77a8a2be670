from benchmarks.plan import Matchup, Plan

PLAN = Plan(
    peer="python_block_dominoes",
    speed_target=250,
    learned=[
        Matchup("dominoes", "learned", "classic_pimc", 20_000),
        Matchup("dominoes", "learned", "classic_pimc(ties=per_sample)", 5000),
        Matchup("dominoes", "learned", "pimc", 2000),
    ],
    matchups=[
        Matchup("dominoes", "classic_pimc", "random", 20_000),
        Matchup("dominoes", "classic_pimc", "heaviest", 20_000),
        Matchup("dominoes", "classic_pimc", "heuristic", 20_000),
        Matchup("dominoes", "classic_pimc(memory=True)", "classic_pimc", 20_000),
        Matchup("dominoes", "classic_pimc(ties=per_sample)", "classic_pimc", 10_000),
        Matchup("dominoes", "pimc", "classic_pimc", 10_000),
        Matchup("dominoes", "pimc", "classic_pimc(ties=per_sample)", 5000),
        Matchup("dominoes", "ismcts", "classic_pimc", 2000),
        Matchup("dominoes(seats=4)", "pimc", "heuristic", 1000),
        Matchup("dominoes(draw=True)", "pimc", "heuristic", 1000),
    ],
    deals=20_000,
    fewer_deals={"classic_pimc": 2000, "pimc": 300, "ismcts": 400, "learned": 5000},
)
