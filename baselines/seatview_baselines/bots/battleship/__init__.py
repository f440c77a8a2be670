"""The bots of battleship, and its features for networks."""

from seatview._support.moved import keep_old_names
from seatview_baselines.bots.battleship.levels import BASELINES

__all__ = ["BASELINES"]

keep_old_names(__name__)
