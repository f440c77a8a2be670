"""The ways in: PettingZoo, the Gymnasium seat in floats or text, the self-play batch, SB3 and OpenSpiel."""
