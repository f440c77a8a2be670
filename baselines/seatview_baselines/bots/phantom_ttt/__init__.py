"""The bots of phantom tic-tac-toe."""

from seatview_baselines.bots._phantom import BASELINES

__all__ = ["BASELINES"]
