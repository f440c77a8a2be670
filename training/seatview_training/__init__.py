"""Self-play training, and the policies that it makes. The only package that needs torch."""

from seatview.errors import MissingExtra
from seatview_baselines.learned import missing_for_training

if missing := missing_for_training():
    raise MissingExtra(
        f"Training, checkpoints and learned need {', '.join(missing)}. "
        'Install seatview with its train extra: run pip install ".[train]" in its folder, '
        f"or anywhere pip install {' '.join(missing)}"
    )

from seatview_training.checkpoint import load_policy
from seatview_training.policy import NetworkPolicy
from seatview_training.ppo import train
from seatview_training.presets import preset
from seatview_training.settings import Settings, read_settings

__all__ = ["NetworkPolicy", "Settings", "load_policy", "preset", "read_settings", "train"]
