"""Hokm's expert."""

from pathlib import Path

from seatview_baselines.bots.hokm.expert import LINES, tricks_ahead
from seatview_baselines.experts.stakes import STAKES
from seatview_training.experts.stages import train_stage

_SETTINGS = {"features": 2, "hidden": (48, 32), "move_hidden": (64, 64), "num_envs": 256, "minibatch": 1024}
_DEALS, _DEALS_FOR_POINTS = 270_000, 20_000


def make(folder: Path, effort: float) -> None:
    """At first every trick counts, even in a deal that is decided. The network for points starts last."""
    win, points = (folder / stake for stake in STAKES)
    settings = _SETTINGS | {"entropy": 0.25, "entropy_end": 0.015, "learning_rate": 3e-3}
    train_stage("hokm", LINES, win, _DEALS * effort, shaping=(tricks_ahead, 0.8), **settings)
    settings = _SETTINGS | {"entropy": 0.04, "entropy_end": 0.015, "learning_rate": 3e-4}
    train_stage(
        "hokm(reward=points)", LINES, points, _DEALS_FOR_POINTS * effort, win, (tricks_ahead, 0.1), **settings
    )
