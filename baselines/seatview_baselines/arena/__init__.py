"""Duplicate play between policies, and the statistics of its results."""
