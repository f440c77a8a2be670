"""The baseline `expert`. Its code is in `bots/<game>/`, and what its recipe has made is in a folder here."""

from seatview_baselines.experts.shipped import ExpertPolicy, load_expert

__all__ = ["ExpertPolicy", "load_expert"]
