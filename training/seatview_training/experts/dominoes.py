"""The expert of dominoes."""

from pathlib import Path
from typing import Any

from seatview.core import Array
from seatview.engine.game import load_game
from seatview_baselines.bots.dominoes.expert import LINES, variant_of
from seatview_baselines.experts.lines import reward
from seatview_baselines.experts.objectives import OBJECTIVES
from seatview_training.experts.stages import train_stage

_NETWORK = {"features": 2, "hidden": (32, 32), "move_hidden": (64, 64)}
_DEALS = {"dominoes": 1_500_000, "dominoes(draw=True)": 600_000, "dominoes(seats=4)": 600_000}
_FOR_POINTS = 0.25  # of as many deals again


def make(folder: Path, effort: float) -> None:
    """The network for the win starts from that of the variant before, and that for points from its own."""
    start = None
    for name, deals in _DEALS.items():
        game = load_game(name)
        win, points = (folder / variant_of(game) / objective for objective in OBJECTIVES)
        settings: dict[str, Any] = _NETWORK | {"entropy": 0.1, "entropy_end": 0.015}
        train_stage(game, LINES, win, deals * effort, start, (_points_ahead, 0.04), **settings)
        settings = _NETWORK | {"entropy": 0.6, "entropy_end": 0.2, "learning_rate": 1.5e-3}
        game, start = load_game(game, reward="points"), win
        train_stage(game, LINES, points, deals * effort * _FOR_POINTS, start, shaping=None, **settings)


def _points_ahead(ends: Array) -> Array:
    return reward(ends, ends, by_points=True)
