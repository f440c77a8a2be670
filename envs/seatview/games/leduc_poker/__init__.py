"""Leduc poker, version 0."""

from seatview.games.leduc_poker.game import SPEC

__all__ = ["SPEC"]
