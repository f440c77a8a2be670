"""The bots of liar's dice, and its features for networks."""

from dataclasses import replace

from seatview._support.moved import keep_old_names
from seatview_baselines.bots.liars_dice import levels
from seatview_baselines.bots.liars_dice.expert import EXPERT
from seatview_baselines.bots.liars_dice.retrace import retrace
from seatview_baselines.experts.lookup import CAUTIOUS_SEARCH

__all__ = ["BASELINES"]

BASELINES = replace(
    levels.BASELINES,
    expert=EXPERT,
    retrace=retrace,
    search_defaults={**levels.BASELINES.search_defaults, "search": CAUTIOUS_SEARCH},
)

keep_old_names(__name__)
