"""Bots for games in which two seats choose at once: they reason about the payoff matrix of the turn."""
