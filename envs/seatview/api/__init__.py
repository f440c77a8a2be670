"""The ways in: PettingZoo, the Gymnasium seat in floats or text, the self-play batch, SB3 and OpenSpiel."""

from seatview._support.moved import keep_old_names

keep_old_names(__name__)
