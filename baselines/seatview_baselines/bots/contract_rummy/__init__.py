"""Bots for contract rummy."""

from seatview_baselines.bot import Baselines, BotSpec
from seatview_baselines.bots.contract_rummy import expert, heuristic, retrace, search

BASELINES = Baselines(
    bots={
        "heuristic": BotSpec(
            "Collects for the goal, buys twice, goes down at once, and keeps what others could use.",
            heuristic.choose,
            heuristic.Params,
        )
    },
    shortlist=search.shortlist,
    infer=search.infer,
    search_defaults={
        "pimc": {"samples": 400, "objective": "points", "drop": 2.5},
        "ismcts": {"simulations": 150, "objective": "points"},
        "search": {"budget": 8000, "samples": 2000, "floor": 0.05, "step": 1000, "guesses": 1},
    },
    expert=expert.EXPERT,
    retrace=retrace.retrace,
)
