"""Duplicate play between policies, and the statistics of its results."""

from seatview._support.moved import keep_old_names

keep_old_names(__name__)
