from benchmarks.plan import Matchup, Plan

HIDDEN = "goofspiel(bids=hidden)"

PLAN = Plan(
    peer="goofspiel(num_cards=13)",
    speed_target=20,
    learned=[
        Matchup("goofspiel", "learned", "heuristic", 10_000),
        Matchup("goofspiel", "learned", "nash", 1000),
    ],
    matchups=[
        Matchup("goofspiel", "heuristic(overbid=0)", "random", 10_000),
        Matchup("goofspiel", "heuristic", "heuristic(overbid=0)", 10_000),
        Matchup(HIDDEN, "pimc", "heuristic", 200),
        Matchup(HIDDEN, "ismcts", "heuristic", 200),
    ],
    deals=10_000,
    fewer_deals={"maximin": 500, "yomi": 150, "nash": 500, "pimc": 200, "ismcts": 50, "learned": 2000},
)
