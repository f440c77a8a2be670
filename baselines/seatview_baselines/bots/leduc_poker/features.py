"""How to train for Leduc poker. Its observation is so small that a network needs no features."""

from seatview_baselines.networks.presets import Preset

PRESET = Preset(
    {
        "hidden": (64, 64),
        "learning_rate": 3e-3,
        "gae_lambda": 0.3,  # the cards make outcomes noisy, so it leans on the value estimate
        "entropy": 0.2,
        "entropy_end": 0.0,
        "magnet": 0.15,
        "magnet_rate": 0.005,
        "average": 0.4,
        # Without a few stray opponents it forgets how to answer the moves that it has stopped making.
        "opponents": {"self": 97, "random": 3},
    }
)
