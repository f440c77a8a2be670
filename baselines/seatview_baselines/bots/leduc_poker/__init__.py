"""The bots of Leduc poker, and its settings for training."""

from seatview_baselines.bots.leduc_poker.players import BASELINES

__all__ = ["BASELINES"]
