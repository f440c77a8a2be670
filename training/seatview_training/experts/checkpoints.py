"""Training a network that an expert keeps."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from seatview.engine.game import GameLike
from seatview_training.config.presets import preset
from seatview_training.networks.checkpoint import DESCRIPTION, WEIGHTS
from seatview_training.ppo import train


def train_checkpoint(game: GameLike, folder: Path, steps: float, **changes: Any) -> None:
    """Train with the game's preset and these changes, and keep only the checkpoint, in `folder`."""
    settings = preset(game, **{"steps": max(round(steps), 1), "scores": 0, "save_every": 300} | changes)
    with TemporaryDirectory(prefix="seatview-") as run:
        train(game, run, settings)
        folder.mkdir(parents=True, exist_ok=True)
        for name in DESCRIPTION, WEIGHTS:
            shutil.copyfile(Path(run, name), folder / name)
