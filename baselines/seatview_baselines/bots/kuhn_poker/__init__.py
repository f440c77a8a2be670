"""The bots of Kuhn poker, and its settings for training."""

from seatview_baselines.bots.kuhn_poker.players import BASELINES

__all__ = ["BASELINES"]
