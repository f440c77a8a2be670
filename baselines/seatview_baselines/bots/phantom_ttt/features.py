"""Training on phantom tic-tac-toe. The observation is small enough to need no features."""

from seatview_baselines.bots._phantom import PRESET

__all__ = ["PRESET"]
