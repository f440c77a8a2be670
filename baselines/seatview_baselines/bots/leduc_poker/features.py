"""How to train for Leduc poker. Its observation is so small that a network needs no features."""

from seatview_baselines.networks.presets import MIXED, Preset

PRESET = Preset({**MIXED, "hidden": (64, 64), "magnet_rate": 0.1})
