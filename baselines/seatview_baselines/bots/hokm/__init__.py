"""Bots for Hokm."""

from seatview_baselines.bot import Baselines, BotSpec, Solver
from seatview_baselines.bots.hokm import expert, heuristic, retrace, search

BASELINES = Baselines(
    bots={
        "heuristic": BotSpec(
            "Counts cards and voids, draws trumps when long, and wins cheaply.",
            heuristic.choose,
            heuristic.Params,
        ),
    },
    solver=Solver(search.is_small, search.solve),
    shortlist=search.shortlist,
    expert=expert.EXPERT,
    retrace=retrace.retrace,
    search_defaults={
        "pimc": {"samples": 1500, "drop": 2.5},
        "ismcts": {"simulations": 1000},
        "search": {"budget": 15_000, "moves": 3, "floor": 0.01, "doubt": 0.05, "step": 1000},
    },
)
