"""How to train for Leduc poker. Its observation is so small that a network needs no features."""

from seatview_baselines.networks.presets import Preset

PRESET = Preset(
    {
        "hidden": (64, 64),
        "learning_rate": 5e-3,
        "gae_lambda": 0.5,  # the cards make outcomes noisy, so it leans on the value estimate
        "entropy": 0.2,
        "entropy_end": 0.05,
        "magnet": 0.1,
        "magnet_rate": 0.1,
    }
)
