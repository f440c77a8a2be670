"""Exact methods on a game's whole tree, in sequence form."""
