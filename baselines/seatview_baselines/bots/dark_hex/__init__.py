"""The bots of dark hex."""

from seatview_baselines.bots._phantom import BASELINES

__all__ = ["BASELINES"]
