"""The bots of goofspiel, and its features for networks."""

from seatview._support.moved import keep_old_names
from seatview_baselines.bots.goofspiel.players import BASELINES

__all__ = ["BASELINES"]

keep_old_names(__name__)
