"""The bots of Texas hold'em, and its features for networks."""

from seatview_baselines.bots.holdem.players import BASELINES

__all__ = ["BASELINES"]
