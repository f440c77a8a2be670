from benchmarks.plan import CrossTable, Exploit, Matchup, Plan
from benchmarks.prediction import estimates, layer_tables

HIDDEN = "goofspiel(bids=hidden)"
FAST = "learned", "nash", "maximin", "heuristic", "random"
FEWER_DEALS = {"yomi": 500, "pimc": 400, "ismcts": 120}
VARIANTS = "reward=points", "prizes=descending", "cards=8"

PLAN = Plan(
    peer="goofspiel(num_cards=13)",
    speed_target=20,
    others=[
        Matchup("goofspiel", "heuristic(overbid=0)", "random", 10_000),
        Matchup("goofspiel", "heuristic", "heuristic(overbid=0)", 10_000),
        Matchup(HIDDEN, "pimc", "heuristic", 200),
        Matchup(HIDDEN, "ismcts", "heuristic", 200),
    ],
    cross_tables=[
        CrossTable("goofspiel", ("expert", *FAST[:-1], *FEWER_DEALS, "random"), 1000, FEWER_DEALS),
        *layer_tables("goofspiel", 1000, FEWER_DEALS, 150),
    ],
    headlines=[
        *(Matchup("goofspiel(match=True)", "expert", name, 2000) for name in FAST),
        Matchup("goofspiel(match=True)", "expert", "yomi", 200),
        *(Matchup(f"goofspiel({options})", "expert", "heuristic", 2000) for options in VARIANTS),
        Matchup("goofspiel", "search", "pimc", 500),
    ],
    exploits=[
        Exploit("goofspiel", "expert", {"steps": 10_000_000}),
        *(Exploit("goofspiel", name, {"steps": 300_000, "deals": 1000}) for name in FAST),
    ],
    experiments=[estimates("goofspiel")],
)
