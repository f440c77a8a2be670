"""The bots of Texas hold'em, and its features for networks."""

from seatview_baselines.bot import Baselines
from seatview_baselines.bots.holdem.expert import EXPERT
from seatview_baselines.bots.holdem.players import BOTS
from seatview_baselines.bots.holdem.retrace import retrace

BASELINES = Baselines(
    bots=BOTS,
    search_defaults={
        "pimc": {"samples": 300},
        "ismcts": {"simulations": 1000},
        # A small step, since a greedy reply to the expert's own mix would never bluff.
        "search": {"budget": 4000, "step": 1.0, "margin": 2.0},
    },
    expert=EXPERT,
    retrace=retrace,
)
