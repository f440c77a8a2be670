"""The expert of phantom tic-tac-toe."""

from pathlib import Path

from seatview_training.experts._phantom import make_tables


def make(folder: Path, effort: float) -> None:
    make_tables("phantom_ttt", folder, effort)
