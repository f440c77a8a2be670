"""The bots of Leduc poker, and its settings for training."""

from dataclasses import replace

from seatview_baselines.bot import Expert
from seatview_baselines.bots.leduc_poker import players
from seatview_baselines.bots.leduc_poker.retrace import retrace
from seatview_baselines.experts.lookup import CAUTIOUS_SEARCH, SolvedPolicy

__all__ = ["BASELINES"]

BASELINES = replace(
    players.BASELINES,
    expert=Expert("An equilibrium, from a solver's table.", SolvedPolicy),
    retrace=retrace,
    search_defaults={"search": CAUTIOUS_SEARCH},
)
