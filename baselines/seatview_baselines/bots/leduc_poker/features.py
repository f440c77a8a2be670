"""How to train for Leduc poker. Its observation is so small that a network needs no features."""

from seatview_baselines.networks.presets import Preset

PRESET = Preset(
    {
        "hidden": (64, 64),
        "learning_rate": 3e-3,
        "gae_lambda": 0.3,  # the cards make outcomes noisy, so it leans on the value estimate
        "entropy": 0.045,
        "entropy_end": 0.025,
        "magnet": 0.25,
        "magnet_rate": 0.002,  # a magnet damps the circling only if it trails by about a whole turn
        "average": 0.7,
    }
)
