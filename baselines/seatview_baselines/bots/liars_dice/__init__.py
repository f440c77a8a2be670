"""The bots of liar's dice, and its features for networks."""

from seatview._support.moved import keep_old_names
from seatview_baselines.bots.liars_dice.levels import BASELINES

__all__ = ["BASELINES"]

keep_old_names(__name__)
