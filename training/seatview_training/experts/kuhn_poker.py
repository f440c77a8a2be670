"""The expert of Kuhn poker."""

from pathlib import Path

from seatview_training.experts._solved import make_solutions


def make(folder: Path, effort: float) -> None:
    make_solutions("kuhn_poker", folder, effort)
