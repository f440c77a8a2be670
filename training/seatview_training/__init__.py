"""Self-play training, and the policies that it makes. The only package that needs torch."""

from seatview._support.moved import keep_old_names
from seatview.errors import MissingExtra
from seatview_baselines.networks.learned import missing_for_training

if missing := missing_for_training():
    raise MissingExtra(
        f"Training and torch modules need {', '.join(missing)}. "
        'Install seatview with its train extra: run pip install ".[train]" in its folder, '
        f"or anywhere pip install {' '.join(missing)}"
    )

from seatview_baselines.networks.presets import Preset
from seatview_training.config.presets import preset
from seatview_training.config.settings import Settings, read_settings
from seatview_training.networks.checkpoint import load_policy
from seatview_training.networks.policy import NetworkPolicy
from seatview_training.ppo import train
from seatview_training.run_folder.callbacks import Update
from seatview_training.studies.result import Study
from seatview_training.studies.study import study

__all__ = [
    "NetworkPolicy",
    "Preset",
    "Settings",
    "Study",
    "Update",
    "load_policy",
    "preset",
    "read_settings",
    "study",
    "train",
]


keep_old_names(__name__)
