"""The expert of Leduc poker."""

from pathlib import Path

from seatview_training.experts._solved import make_solutions


def make(folder: Path, effort: float) -> None:
    make_solutions("leduc_poker", folder, effort)
