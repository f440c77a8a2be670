"""Self-play training, and the policies that it makes. The only package that needs torch."""

from importlib.util import find_spec

from seatview.errors import MissingExtra

if missing := [
    name for name in ("torch", "safetensors", "tensorboard", "matplotlib", "tomli_w") if not find_spec(name)
]:
    raise MissingExtra(
        f"Training and checkpoints need {', '.join(missing)}. "
        'Install seatview with its train extra: run pip install ".[train]" in its folder.'
    )

from seatview_training.checkpoint import load_policy
from seatview_training.policy import NetworkPolicy
from seatview_training.ppo import train
from seatview_training.presets import preset
from seatview_training.settings import Settings, read_settings

__all__ = ["NetworkPolicy", "Settings", "load_policy", "preset", "read_settings", "train"]
